#pragma once

#include "core/data/field.h"

namespace sounder::io {

/// Longitudes and latitudes of some of an image's pixels, each a field of rows and columns.
struct PositionSamples {
  FieldPtr longitude;
  FieldPtr latitude;
  /// Sample (i, j) is of the pixel in column `first.x + i step.x` and row `first.y + j step.y`.
  Point first;
  Point step{1, 1};
};

/// Gives `geometry` the positions of all pixels of `plane`, its rows and columns. They are
/// interpolated on the sphere when read, and their names end in `suffix`.
void place_by_samples(Geometry& geometry, const Grid& plane, const PositionSamples& samples,
                      const std::string& suffix);

}  // namespace sounder::io
