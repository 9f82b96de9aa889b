// Sentinel-2, levels 2A and 1C, by ESA's product specification.

#include <fmt/core.h>
#include <pugixml.hpp>

#include <algorithm>
#include <array>
#include <regex>

#include "core/io/products/flag_tables.h"
#include "core/io/products/product.h"

namespace sounder::products {
namespace {

struct SentinelBand {
  std::string_view name;
  /// The wavelength and the width on Sentinel-2A, in nm.
  double wavelength;
  double width;
};

/// In the order of the metadata's numbers for them.
constexpr std::array<SentinelBand, 13> kSentinelBands{{{"B01", 442.7, 21},
                                                       {"B02", 492.7, 65},
                                                       {"B03", 559.8, 35},
                                                       {"B04", 664.6, 30},
                                                       {"B05", 704.1, 14},
                                                       {"B06", 740.5, 14},
                                                       {"B07", 782.8, 19},
                                                       {"B08", 832.8, 105},
                                                       {"B8A", 864.7, 21},
                                                       {"B09", 945.1, 19},
                                                       {"B10", 1373.5, 29},
                                                       {"B11", 1613.7, 90},
                                                       {"B12", 2202.4, 174}}};

std::optional<LayerName> sentinel_name(const std::string& file) {
  static const std::regex pattern(
      R"((?:L2A_)?(T\d\d[A-Z]{3}_\d{8}T\d{6})_(B[01]\d|B8A|SCL|AOT|WVP)(?:_\d\dm)?\.(?:jp2|JP2|tiff?|TIFF?))");
  std::smatch parts;
  if (file.size() > 60 || !std::regex_match(file, parts, pattern)) return std::nullopt;
  return LayerName{parts[1], parts[2]};
}

bool may_describe_sentinel(const std::string& file) {
  return to_lower(file).find("mtd_msil") != std::string::npos && to_lower(file).ends_with(".xml");
}

/// Collects each XML element's text under its name, followed by its band's number if it has one.
struct ItemCollector final : pugi::xml_tree_walker {
  bool for_each(pugi::xml_node& node) override {
    if (node.type() != pugi::node_element) return true;
    const std::string band = std::string(node.attribute("band_id").value()) +
                             node.parent().parent().attribute("bandId").value();
    items.try_emplace(node.name() + band, trim(node.child_value()));
    return true;
  }

  Items items;
};

Items parse_sentinel(std::string_view text) {
  if (text.substr(0, 400).find("_User_Product") == std::string_view::npos) return {};
  pugi::xml_document document;
  if (!document.load_buffer(text.data(), text.size()))
    throw DataError("it is cut short, or isn't XML");
  ItemCollector collector;
  document.traverse(collector);
  Items& items = collector.items;
  // Only the base name of a listed file is used, so the metadata can't make the reader open other
  // paths.
  const std::string listed =
      items.contains("IMAGE_FILE") ? items["IMAGE_FILE"] : items["IMAGE_FILE_2A"];
  items["scene"] =
      sentinel_name(listed.substr(listed.rfind('/') + 1) + ".jp2").value_or(LayerName()).scene;
  items["time"] = items["PRODUCT_START_TIME"].substr(0, 19);
  return std::move(items);
}

/// The QUANTIFICATION_VALUE, which divides the stored numbers, for that kind of layer. Early
/// products have L2A_ before the item's name.
double quantum_of(const Items& items, const std::string& kind) {
  for (const char* start : {"", "L2A_"}) {
    const std::string key = start + kind + "_QUANTIFICATION_VALUE";
    if (items.contains(key) && number_of(items, key) > 0) return number_of(items, key);
  }
  if (kind != "BOA" || number_of(items, "QUANTIFICATION_VALUE") <= 0)
    throw DataError("its metadata have no number for " + kind + "_QUANTIFICATION_VALUE");
  return number_of(items, "QUANTIFICATION_VALUE");
}

Layer sentinel_band(std::size_t number, const Items& items, io::Notices& notices) {
  const SentinelBand& band = kSentinelBands.at(number);
  Layer layer{.name = std::string(band.name),
              .fills = {0, 65535},
              .wavelength = band.wavelength,
              .width = band.width};
  if (items.empty()) {
    layer.long_name = "digital number";
    notices.emplace_back(
        "MTD_MSIL2A.xml is absent, and only it tells whether the bands have an offset. So they are "
        "stored "
        "numbers, and not reflectance.");
    return layer;
  }
  const bool is_surface = !items.contains("QUANTIFICATION_VALUE");
  const std::string offset = fmt::format("{}_ADD_OFFSET{}", is_surface ? "BOA" : "RADIO", number);
  const auto baseline = items.find("PROCESSING_BASELINE");
  const bool has_offset =
      items.contains(offset) || (baseline != items.end() && parse_number(baseline->second) >= 4);
  layer.scale = 1 / quantum_of(items, "BOA");
  layer.offset = has_offset ? number_of(items, offset) / quantum_of(items, "BOA") : 0;
  layer.long_name = is_surface ? "surface reflectance" : "reflectance at the top of the atmosphere";
  layer.units = "1";
  if (const std::string centre = fmt::format("CENTRAL{}", number); items.contains(centre))
    layer.wavelength = number_of(items, centre);
  return layer;
}

std::optional<Layer> sentinel_layer(const LayerName& name, const Items& items,
                                    io::Notices& notices) {
  if (name.layer == "SCL")
    return Layer{
        .name = "SCL", .long_name = "scene class", .fills = {0}, .attributes = sentinel2_classes()};
  if (!name.layer.starts_with('B')) {
    const bool is_water = name.layer == "WVP";
    return Layer{name.layer,
                 is_water ? "water vapour" : "aerosol optical thickness",
                 is_water ? "cm" : "1",
                 1 / (items.empty() ? 1000 : quantum_of(items, name.layer)),
                 0,
                 {0}};
  }
  const auto* band = std::ranges::find(kSentinelBands, name.layer, &SentinelBand::name);
  if (band == kSentinelBands.end()) return std::nullopt;
  return sentinel_band(band - kSentinelBands.begin(), items, notices);
}

}  // namespace

const Product sentinel2{sentinel_name, may_describe_sentinel, parse_sentinel, sentinel_layer};

}  // namespace sounder::products
