#pragma once

#include <array>
#include <memory>

#include "core/data/types.h"

namespace sounder {

class Field;
using FieldPtr = std::shared_ptr<const Field>;

/// How two axes lie on a map.
struct MapPlacement {
  /// The coordinate reference system, as `find_crs` reads it.
  std::string crs;
  std::string x_axis;
  std::string y_axis;
  /// With t for `transform`, the point with the coordinates (x, y) on those axes lies at t[0] +
  /// t[1] x + t[2] y, t[3] + t[4] x + t[5] y, in the system's units. On an axis without values, x
  /// is the index.
  std::array<double, 6> transform{0, 1, 0, 0, 0, 1};
  /// Whether the longitudes and latitudes are computed from this placement, and not read from the
  /// file.
  bool gives_positions = true;

  Point on_map(Point at) const {
    const auto& t = transform;
    return {t[0] + t[1] * at.x + t[2] * at.y, t[3] + t[4] * at.x + t[5] * at.y};
  }
  /// The inverse of `on_map`.
  Point on_axes(Point at) const {
    const auto& t = transform;
    const Point from{at.x - t[0], at.y - t[3]};
    return {(t[5] * from.x - t[2] * from.y) / determinant(),
            (t[1] * from.y - t[4] * from.x) / determinant()};
  }
  double determinant() const { return transform[1] * transform[5] - transform[2] * transform[4]; }
  bool is_turned() const { return transform[2] != 0 || transform[4] != 0; }
};

/// Where a value lies in a model's cell, along x, y and z: 0 at the centre, -1 on the face before
/// the centre of the same index, and 1 on the face after it.
using Stagger = std::array<int, 3>;

/// What the files state of a field's cells, beyond its axes. Readers fill it in; everything else
/// asks `Ground` and `Vertical`, which alone interpret it. Each member may be null, and has no axes
/// but the field's.
struct Geometry {
  /// In degrees, where the x and y axes aren't longitude and latitude themselves.
  FieldPtr longitude;
  FieldPtr latitude;
  /// In metres below sea level, on levels that follow the terrain, and of points.
  FieldPtr depth;
  /// Measures, in the units that they state. The thickness is that of the wet part of a cell.
  FieldPtr area;
  FieldPtr volume;
  FieldPtr thickness;
  /// In degrees, with one more axis than the centres, last, that runs round each cell.
  FieldPtr corner_longitudes;
  FieldPtr corner_latitudes;
  std::shared_ptr<const MapPlacement> projection;
  Stagger stagger{};
  /// When points were observed, with CF's units and `calendar`, where no time axis tells.
  FieldPtr time;
};

/// The fields of a geometry, to loop over.
inline constexpr std::array kGeometryParts{&Geometry::longitude,
                                           &Geometry::latitude,
                                           &Geometry::depth,
                                           &Geometry::area,
                                           &Geometry::volume,
                                           &Geometry::thickness,
                                           &Geometry::corner_longitudes,
                                           &Geometry::corner_latitudes,
                                           &Geometry::time};

}  // namespace sounder
