#pragma once

#include "core/io/writers/cf_axes.h"

namespace sounder::io {

/// How an output's projection is stated in NetCDF.
struct CfMapping {
  /// The attributes of the grid mapping's variable; empty if the output has no projection.
  std::vector<Attribute> attributes;
  CfAxes::Map map = CfAxes::Map::none;
  /// Longitudes and latitudes would add nothing, and make the file five times larger.
  bool implies_positions = false;

  /// `own` may be null.
  static CfMapping of(const Output& output, const MapPlacement* own);
  /// Returns the variable's name. Attributes that read as numbers are stored as numbers.
  std::string add_to(ArrayFile& file) const;
};

}  // namespace sounder::io
