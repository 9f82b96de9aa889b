#pragma once

#include "core/geo/projection.h"

namespace sounder {

/// The value of the attribute of that name, or "".
std::string_view attribute_value(const std::vector<Attribute>& attributes, std::string_view name);

/// How the x-y plane of a field lies on the Earth.
struct Footprint {
  /// The y axis and the x axis, in this order.
  Grid plane;
  /// Set if columns are meridians and rows are parallels; else the field's geometry places them.
  AxisPtr longitude;
  AxisPtr latitude;

  Index nx() const { return plane.axes[1]->size; }
  Index ny() const { return plane.axes[0]->size; }
};

/// May read coordinates. Throws DataError if the field isn't geographic.
Footprint footprint(const FieldInfo& info);

}  // namespace sounder
