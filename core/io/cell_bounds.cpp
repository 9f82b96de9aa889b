#include "core/io/cell_bounds.h"

#include <numbers>

#include "core/io/encoding.h"
#include "core/io/fields.h"
#include "core/io/metadata.h"

namespace sounder::io {

bool is_radians(std::string_view units) { return lower_alnum(units).starts_with("rad"); }

FieldPtr cell_bounds(const Dataset& dataset, const FieldInfo& centres) {
  const std::string_view name = attribute(centres.attributes, "bounds");
  FieldPtr bounds = name.empty() ? nullptr : dataset.find(name);
  if (!bounds || bounds->grid().rank() == 0 || is_radians(centres.units)) return bounds;
  FieldInfo info = bounds->info();
  // Bounds without units are in the units that the file states for their centres.
  if (!is_radians(info.units.empty() ? attribute(centres.attributes, "units")
                                     : std::string_view(info.units)))
    return bounds;
  info.units = centres.units;
  const Index corners = info.grid.axes.back()->size;
  const FieldPtr degrees =
      calibrated(bounds, info.grid.rank() - 1, std::vector<double>(corners, 180 / std::numbers::pi),
                 std::vector<double>(corners));
  return redescribed(degrees, std::move(info));
}

}  // namespace sounder::io
