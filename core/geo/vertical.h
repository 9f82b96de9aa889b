#pragma once

#include "core/geo/measure.h"

namespace sounder {

/// The vertical twin of `Ground`: how deep a field's cells lie, and how thick they are.
class Vertical {
 public:
  explicit Vertical(const FieldInfo& info);

  /// Null if the field has no levels.
  const AxisPtr& axis() const { return axis_; }
  /// Whether the levels' depths differ from column to column, so that `depth` isn't the axis.
  bool follows_terrain() const { return geometry_.depth != nullptr; }
  /// The depths of the cells' centres, in metres below sea level; null for pressure levels, and if
  /// the files don't give them.
  FieldPtr depth() const;
  /// The level at the surface of the sea or the ground.
  Index surface_level() const;

  /// In metres. Throws DataError if the files don't give it or anything to derive it from.
  Factor thickness() const;
  bool has_stated_volume() const { return geometry_.volume != nullptr; }
  /// In m³, if the files state it.
  std::optional<Factor> stated_volume() const;

 private:
  AxisPtr axis_;
  Geometry geometry_;
};

}  // namespace sounder
