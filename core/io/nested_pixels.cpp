#include "core/io/nested_pixels.h"

#include <algorithm>
#include <cmath>

#include "core/io/fields.h"
#include "core/io/image_plane.h"

namespace sounder::io {

bool are_nested(const FieldInfo& a, const FieldInfo& b) {
  const auto nest = [&](Role role) {
    const AxisPtr own = a.grid.find(role);
    const AxisPtr other = b.grid.find(role);
    // Axes of two different inputs, whose names have different prefixes, never count as nested:
    // they must be regridded explicitly.
    const auto owner = [](const Axis& axis) {
      return axis.name.substr(0, axis.name.find('.') + 1);
    };
    if (!own || !other || !stated_spacing(*own) || !stated_spacing(*other) ||
        owner(*own) != owner(*other))
      return false;
    const auto [few, many] = std::minmax(own->size, other->size);
    const double slack = 0.01 * std::abs(own->edge(own->size) - own->edge(0)) / many;
    return few < many && many % few == 0 && std::abs(own->edge(0) - other->edge(0)) < slack &&
           std::abs(own->edge(own->size) - other->edge(other->size)) < slack;
  };
  const MapPlacement* map = a.geometry.projection.get();
  return map != nullptr && b.geometry.projection && map->crs == b.geometry.projection->crs &&
         nest(Role::x) && nest(Role::y);
}

FieldPtr on_pixels_of(FieldPtr field, const FieldInfo& other) {
  const FieldPtr given = field;
  for (const Role role : {Role::y, Role::x}) {
    const AxisPtr from = field->grid().find(role);
    const AxisPtr to = other.grid.find(role);
    if (!from) continue;
    field = picked(field, field->grid().position(from->name).value(), to, Digest::of("nested"),
                   [from, to](Index i) { return (2 * i + 1) * from->size / (2 * to->size); });
  }
  if (field == given) return field;
  FieldInfo info = field->info();
  info.geometry = other.geometry;
  info.geometry = geometry_on(info);
  return redescribed(field, std::move(info));
}

}  // namespace sounder::io
