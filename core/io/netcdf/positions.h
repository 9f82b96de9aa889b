#pragma once

#include "core/io/metadata.h"
#include "core/io/netcdf/names.h"

namespace sounder::netcdf {

/// Finds the longitudes and latitudes of fields whose axes aren't those themselves.
class Positions {
 public:
  Positions(const Dataset& dataset, const FieldIndex& fields, io::Notices& notices);

  /// Sets `info.geometry`'s longitude and latitude: both, in degrees, or neither.
  void locate(FieldInfo& info);

 private:
  using Pair = std::pair<FieldPtr, FieldPtr>;

  Pair named(const FieldInfo& info) const;
  Pair implied(const FieldInfo& info) const;
  Pair rotated(const FieldInfo& info);
  FieldPtr in_degrees(const FieldPtr& field);

  const Dataset& dataset_;
  const FieldIndex& fields_;
  io::Notices& notices_;
  /// The longitudes and latitudes that belong together, by their names and grids.
  std::vector<Pair> pairs_;
  /// Fields on one grid share what was computed for it, so that caches hold it once.
  std::map<std::string, Pair> rotated_;
  std::map<FieldPtr, FieldPtr> converted_;
};

}  // namespace sounder::netcdf
