#pragma once

#include "core/io/cf/container.h"

namespace sounder::cf {

/// Reads the small variables that describe axes. Their total number of values is limited, since a
/// NetCDF-4 file of a few bytes can declare any number.
class CoordinateReader {
 public:
  explicit CoordinateReader(const Container& file) : file_(file) {}

  /// The variable's values, unpacked in double. Empty if any is missing or the limit is exceeded.
  std::vector<double> values(const Variable& variable);

  /// Gives `axis`, which has its name, size and role, the values, bounds, units and dates of
  /// `variable`. If the values can't be used, it keeps its indices, with a notice.
  void fill(Axis& axis, const Variable& variable, std::vector<double> values, io::Notices& notices);

 private:
  /// The two ends of each cell, in either order; or none.
  std::vector<double> cell_ends(const Axis& axis, const Variable& variable);

  const Container& file_;
  Index budget_ = Index{1} << 24;
};

}  // namespace sounder::cf
