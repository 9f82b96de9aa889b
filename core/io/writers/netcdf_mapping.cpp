#include "core/io/writers/netcdf_mapping.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "core/io/encoding.h"
#include "core/io/gdal/loader.h"
#include "core/io/writers/grid_mapping.h"
#include "core/io/writers/raster_layout.h"

namespace sounder::io {

std::vector<Attribute> mapping_attributes(const Georeference& georeference, const Output& output) {
  std::vector<Attribute> mapping = georeference.grid_mapping;
  std::erase_if(mapping, [](const Attribute& a) {
    return a.name.starts_with('_') || a.name == "GeoTransform";
  });
  std::string wkt = georeference.wkt;
  if (const std::string definition = crs_definition(georeference, 1);
      mapping.empty() && !definition.empty()) {
    if (const auto crs = find_crs(definition)) {
      mapping = cf_grid_mapping(crs->info());
      wkt = crs->info().wkt;
    }
  }
  if (!wkt.empty()) mapping.push_back({"crs_wkt", wkt});
  if (const auto t = pixel_transform(output)) {
    const auto& [x, dx, rx, y, ry, dy] = *t;
    mapping.push_back({"GeoTransform", fmt::format("{} {} {} {} {} {}", x, dx, rx, y, ry, dy)});
  }
  if (wkt.empty() && georeference.grid_mapping.empty() && !georeference.map_info.empty()) {
    mapping.push_back({"envi_map_info", georeference.map_info});
    mapping.push_back({"envi_projection_info", georeference.projection_info});
  }
  return mapping;
}

std::string add_mapping_variable(NetcdfFile& file, const std::vector<Attribute>& mapping) {
  std::string name = file.claim_name("crs");
  const int variable = file.add_variable(name, NetcdfFile::Type::i32, {});
  for (const auto& [key, text] : mapping) {
    std::vector<double> numbers;
    for (const std::string_view piece : split(text, ','))
      numbers.push_back(parse_number(piece).value_or(NAN));
    if (numbers.empty() ||
        std::any_of(numbers.begin(), numbers.end(), [](double v) { return std::isnan(v); })) {
      file.set_text(variable, key, text);
    } else {
      file.set_numbers(variable, key, NetcdfFile::Type::f64, numbers);
    }
  }
  const double nothing = 0;
  file.put(variable, {}, Precision::f64, &nothing);
  return name;
}

}  // namespace sounder::io
