#pragma once

// The grounds that `Ground::of` chooses from. Each lives in a file of its own.

#include "core/geo/ground.h"

namespace sounder {

/// Columns are meridians and rows parallels, whose degrees the two axes hold.
GroundPtr rectilinear_ground(FieldInfo info, AxisPtr meridians, AxisPtr parallels);
/// The axes lie on a map.
GroundPtr projected_ground(FieldInfo info);
/// Each cell has a longitude and a latitude of its own.
GroundPtr curvilinear_ground(FieldInfo info);
/// The cells are the polygons that the geometry lists.
GroundPtr mesh_ground(FieldInfo info);

/// The exact areas between the meridians and parallels of two axes that stand for those of `plane`.
std::vector<Factor> area_between_meridians(const Grid& plane, const Axis& meridians,
                                           const Axis& parallels);

}  // namespace sounder
