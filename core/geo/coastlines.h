#pragma once

#include <functional>

#include "core/geo/projection.h"

namespace sounder {

struct Coastlines {
  std::vector<Polyline> lines;
  /// A sentence for the user if the shoreline files are absent or can't be read; else empty.
  std::string problem;
};

/// The shores of seas and large lakes within `window`, as detailed as a picture `width` pixels
/// wide can show. They come from GSHHG's files in `coastline_folder`; each is read on first use and
/// kept. Any thread.
Coastlines coastlines(const MapProjection& map, const MapWindow& window, int width);

/// Calls `visit` with the same shores as rings, which enclose the land by the even-odd rule.
/// `pixel` is in degrees. It returns a message like `Coastlines::problem`, or "".
std::string for_each_shore(double pixel, const std::function<void(const GeoLine&)>& visit);

}  // namespace sounder
