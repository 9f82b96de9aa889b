// Landsat 4 to 9, Collection 2, levels 1 and 2, by the USGS's product guides.

#include <fmt/core.h>
#include <pugixml.hpp>

#include <algorithm>
#include <array>
#include <numbers>
#include <regex>
#include <span>

#include "core/io/encoding.h"
#include "core/io/products/flag_tables.h"
#include "core/io/products/product.h"

namespace sounder::products {
namespace {

struct Passband {
  int band;
  /// In nm.
  double low;
  double high;
};

constexpr std::array<Passband, 8> kOliBands{{{1, 435, 451},
                                             {2, 452, 512},
                                             {3, 533, 590},
                                             {4, 636, 673},
                                             {5, 851, 879},
                                             {6, 1566, 1651},
                                             {7, 2107, 2294},
                                             {9, 1363, 1384}}};
/// The bands of TM. Those of ETM+ differ by up to 10 nm at one end.
constexpr std::array<Passband, 6> kTmBands{
    {{1, 450, 520}, {2, 520, 600}, {3, 630, 690}, {4, 760, 900}, {5, 1550, 1750}, {7, 2080, 2350}}};

/// The further layers of level 2, whose scales only the guide gives.
struct FurtherLayer {
  std::string_view name;
  const char* long_name;
  const char* units;
  double scale;
};
constexpr std::array<FurtherLayer, 9> kFurtherLayers{{
    {"ST_TRAD", "thermal radiance", "W m-2 sr-1 um-1", 1e-3},
    {"ST_URAD", "upwelled radiance", "W m-2 sr-1 um-1", 1e-3},
    {"ST_DRAD", "downwelled radiance", "W m-2 sr-1 um-1", 1e-3},
    {"ST_ATRAN", "atmospheric transmittance", "1", 1e-4},
    {"ST_EMIS", "emissivity", "1", 1e-4},
    {"ST_EMSD", "standard deviation of the emissivity", "1", 1e-4},
    {"ST_CDIST", "distance to cloud", "km", 1e-2},
    {"ST_QA", "uncertainty of the surface temperature", "K", 1e-2},
    {"SR_ATMOS_OPACITY", "atmospheric opacity", "1", 1e-3},
}};

std::string upper(std::string text) {
  for (char& letter : text)
    letter = letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 32) : letter;
  return text;
}

std::optional<LayerName> landsat_name(const std::string& file) {
  static const std::regex pattern(
      R"((L[COTE]0[4-9]_L[12][A-Z]{2}_\d{6}_\d{8}_\d{8}_02_(?:T1|T2|RT))_)"
      R"((S[RT]_B\d+|B\d+(?:_VCID_\d)?|QA_PIXEL|QA_RADSAT|SR_QA_AEROSOL|SR_CLOUD_QA|SR_ATMOS_OPACITY|ST_[A-Z]+)\.TIFF?)");
  const std::string name = upper(file);
  std::smatch parts;
  if (!name.starts_with('L') || !std::regex_match(name, parts, pattern)) return std::nullopt;
  return LayerName{parts[1], parts[2]};
}

bool may_describe_landsat(const std::string& file) {
  return upper(file).ends_with("MTL.TXT") || upper(file).ends_with("MTL.XML");
}

/// Level 2 repeats the names of level 1's items in other groups, so each is "GROUP/NAME".
Items parse_landsat(std::string_view text) {
  Items items;
  if (text.substr(0, 400).find("LANDSAT_METADATA_FILE") == std::string_view::npos) return items;
  if (trim(text).starts_with('<')) {
    pugi::xml_document document;
    if (!document.load_buffer(text.data(), text.size()))
      throw DataError("it is cut short, or isn't XML");
    for (const pugi::xml_node group : document.document_element()) {
      for (const pugi::xml_node item : group)
        items[fmt::format("{}/{}", group.name(), item.name())] = item.child_value();
    }
  } else {
    std::string_view group;
    for (std::string_view rest = text; !rest.empty();) {
      const std::vector<std::string_view> sides = split(io::take_line(rest), '=');
      if (sides.size() != 2) continue;
      if (sides[0] == "GROUP") group = sides[1];
      std::string& value = items[fmt::format("{}/{}", group, sides[0])] = sides[1];
      std::erase(value, '"');
    }
  }
  items["scene"] = upper(items["PRODUCT_CONTENTS/LANDSAT_PRODUCT_ID"]);
  items["time"] = items["IMAGE_ATTRIBUTES/DATE_ACQUIRED"] + "T" +
                  items["IMAGE_ATTRIBUTES/SCENE_CENTER_TIME"].substr(0, 8);
  return items;
}

void set_reflectance(Layer& layer, const LayerName& name, const Items& items,
                     const std::string& band, io::Notices& notices) {
  const bool is_surface = name.layer.starts_with("SR_");
  const std::string group =
      is_surface ? "LEVEL2_SURFACE_REFLECTANCE_PARAMETERS/" : "LEVEL1_RADIOMETRIC_RESCALING/";
  if (items.empty() && !is_surface) {
    layer.long_name = "digital number";
    notices.emplace_back(
        "The scene's MTL file is absent, so the bands are stored numbers, and not reflectance.");
    return;
  }
  // Without metadata, level 2's scale and offset are used, which are the same throughout the
  // collection.
  layer.scale = items.empty() ? 2.75e-5 : number_of(items, group + "REFLECTANCE_MULT_BAND_" + band);
  layer.offset = items.empty() ? -0.2 : number_of(items, group + "REFLECTANCE_ADD_BAND_" + band);
  layer.long_name = is_surface ? "surface reflectance" : "reflectance at the top of the atmosphere";
  layer.units = "1";
  if (is_surface) return;
  const double sun =
      std::sin(number_of(items, "IMAGE_ATTRIBUTES/SUN_ELEVATION") * std::numbers::pi / 180);
  if (sun <= 0) throw DataError("the sun was below the horizon, so the scene has no reflectance");
  layer.scale /= sun;
  layer.offset /= sun;
}

std::optional<Layer> landsat_layer(const LayerName& name, const Items& items,
                                   io::Notices& notices) {
  const bool is_oli = name.scene[3] >= '8';
  Layer layer{name.layer};
  const std::string band = name.layer.substr(name.layer.find('B') + 1);
  for (const Passband& own : is_oli ? std::span<const Passband>(kOliBands) : kTmBands) {
    if (band != std::to_string(own.band) || name.layer.starts_with("ST_")) continue;
    layer = {.name = "B" + band,
             .fills = {0},
             .wavelength = (own.low + own.high) / 2,
             .width = own.high - own.low};
    set_reflectance(layer, name, items, band, notices);
    return layer;
  }
  if (name.layer.starts_with("ST_B")) {
    const std::string group = "LEVEL2_SURFACE_TEMPERATURE_PARAMETERS/TEMPERATURE_";
    return Layer{name.layer,
                 "surface temperature",
                 "K",
                 items.empty() ? 0.00341802 : number_of(items, group + "MULT_BAND_" + name.layer),
                 items.empty() ? 149 : number_of(items, group + "ADD_BAND_" + name.layer),
                 {0}};
  }
  if (const auto* own = std::ranges::find(kFurtherLayers, name.layer, &FurtherLayer::name);
      own != kFurtherLayers.end())
    return Layer{name.layer, own->long_name, own->units, own->scale, 0, {-9999}};
  if (name.layer.starts_with('B')) return Layer{name.layer, "digital number", "", 1, 0, {0}};
  layer.long_name = "quality flags";
  layer.attributes = landsat_flags(name.layer, is_oli);
  return layer;
}

}  // namespace

const Product landsat{landsat_name, may_describe_landsat, parse_landsat, landsat_layer};

}  // namespace sounder::products
