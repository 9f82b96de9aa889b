#pragma once

#include <limits>

#include "core/geo/map_types.h"
#include "core/state/layers.h"

namespace sounder {

/// What an overlay's file holds, in degrees.
struct OverlayShapes {
  /// A point. A profile has one for each of its depths.
  struct Spot {
    LonLat place;
    double value = std::numeric_limits<double>::quiet_NaN();
    /// In metres, if it has one.
    double depth = std::numeric_limits<double>::quiet_NaN();
  };

  std::vector<Spot> spots;
  /// Tracks, lines and the rings of polygons. Their longitudes don't jump.
  std::vector<GeoLine> lines;
  /// The units of the spots' values, if the file states them.
  std::string units;
};

/// Throws DataError or UsageError.
OverlayShapes read_overlay(const OverlayLayer& layer);

}  // namespace sounder
