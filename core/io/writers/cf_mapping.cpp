#include "core/io/writers/cf_mapping.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "core/geo/crs.h"
#include "core/io/cf/grid_mapping.h"
#include "core/io/image_plane.h"

namespace sounder::io {

CfMapping CfMapping::of(const Output& output, const MapPlacement* own) {
  const Grid& grid = output.info.grid;
  const auto x = own != nullptr ? grid.position(own->x_axis) : std::nullopt;
  const auto y = own != nullptr ? grid.position(own->y_axis) : std::nullopt;
  if (!x || !y) return {};
  const Transform& t = own->transform;
  if (grid.axes[*x]->values.empty() && grid.axes[*y]->values.empty()) {
    const Transform corner = compose(t, {static_cast<double>(output.box[*x].begin) - 0.5, 1, 0,
                                         static_cast<double>(output.box[*y].begin) - 0.5, 0, 1});
    CfMapping mapping{cf::grid_mapping_of(own->crs, 1), CfAxes::Map::by_transform};
    mapping.attributes.push_back({"GeoTransform", fmt::format("{}", fmt::join(corner, " "))});
    return mapping;
  }
  const auto crs = find_crs(own->crs);
  if (!crs || t != Transform{0, t[1], 0, 0, 0, t[1]}) return {};
  const CrsInfo& info = crs->info();
  return {cf::grid_mapping_of(own->crs, t[1]),
          info.is_rotated     ? CfAxes::Map::rotated
          : info.is_projected ? CfAxes::Map::projected
                              : CfAxes::Map::none,
          own->gives_positions && !info.is_rotated};
}

std::string CfMapping::add_to(ArrayFile& file) const {
  std::string name = file.claim_name("crs");
  const int variable = file.add_variable(name, ArrayFile::Type::i32, {});
  for (const auto& [key, text] : attributes) {
    std::vector<double> numbers;
    for (const std::string_view piece : split(text, ','))
      numbers.push_back(parse_number(piece).value_or(NAN));
    if (numbers.empty() || std::ranges::any_of(numbers, [](double v) { return std::isnan(v); })) {
      file.set_text(variable, key, text);
    } else {
      file.set_numbers(variable, key, ArrayFile::Type::f64, numbers);
    }
  }
  const double nothing = 0;
  file.put(variable, {}, Precision::f64, &nothing);
  return name;
}

}  // namespace sounder::io
