#pragma once

#include "core/io/netcdf/file.h"

namespace sounder::netcdf {

/// Reads the small variables that describe axes. Between them they may have only so many values,
/// since a NetCDF-4 file of a few bytes can declare any number.
class CoordinateReader {
 public:
  CoordinateReader(const File& file, io::Notices& notices) : file_(file), notices_(notices) {}

  /// Unpacked in double. None if any is missing or they are too many.
  std::vector<double> values(const Variable& variable);

  /// Gives `axis`, which has its name, size and role, the values, bounds, units and dates of
  /// `variable`. If the values can't be used, it keeps its indices, with a notice.
  void fill(Axis& axis, const Variable& variable, std::vector<double> values);

 private:
  /// The two ends of each cell, in either order; or none.
  std::vector<double> cell_ends(const Axis& axis, const Variable& variable);
  void label_times(Axis& axis, const std::vector<double>& ends);

  const File& file_;
  io::Notices& notices_;
  Index budget_ = Index{1} << 24;
};

}  // namespace sounder::netcdf
