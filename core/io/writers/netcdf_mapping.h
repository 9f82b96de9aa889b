#pragma once

#include "core/io/writers/netcdf_axes.h"

namespace sounder::io {

/// How an output's projection is stated in NetCDF.
struct NetcdfMapping {
  /// Of its variable; none if it has no projection.
  std::vector<Attribute> attributes;
  NetcdfAxes::Map map = NetcdfAxes::Map::none;
  /// Longitudes and latitudes would add nothing, and make the file five times larger.
  bool implies_positions = false;

  /// `own` may be null.
  static NetcdfMapping of(const Output& output, const MapPlacement* own);
  /// Returns the variable's name. Attributes that read as numbers are stored as numbers.
  std::string add_to(NetcdfFile& file) const;
};

}  // namespace sounder::io
