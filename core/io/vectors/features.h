#pragma once

#include <memory>

#include "core/geo/map_types.h"

namespace sounder::io {

/// One row of a vector file.
struct Feature {
  Polyline points;
  std::vector<Polyline> lines;
  /// The rings of each polygon, closed; the first is the outer one.
  std::vector<std::vector<Polyline>> polygons;
  /// The attributes' values as text, in the order of the layer's attributes.
  std::vector<std::string> values;
};

struct FeatureLayer {
  /// What the coordinates are in, as `find_crs` reads it. Empty: degrees east and north.
  std::string crs;
  std::vector<std::string> attributes;
  std::vector<Feature> features;
};

using FeatureLayers = std::vector<FeatureLayer>;

}  // namespace sounder::io
