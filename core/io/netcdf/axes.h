#pragma once

#include "core/io/netcdf/file.h"

namespace sounder::netcdf {

/// A dimension as an axis, and the variables that went into it.
struct BuiltAxis {
  AxisPtr axis;
  /// Either may be null.
  const Variable* coordinate = nullptr;
  const Variable* labels = nullptr;
};

/// One for each of the file's dimensions, with its role, coordinate, bounds and labels.
std::vector<BuiltAxis> build_axes(const File& file, io::Notices& notices);

}  // namespace sounder::netcdf
