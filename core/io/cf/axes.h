#pragma once

#include "core/io/cf/container.h"

namespace sounder::cf {

/// A dimension as an axis, and the variables that went into it.
struct BuiltAxis {
  AxisPtr axis;
  /// Either may be null.
  const Variable* coordinate = nullptr;
  const Variable* labels = nullptr;
  io::Notices notices;
};

/// One for each of the file's dimensions, with its role, coordinate, bounds and labels.
std::vector<BuiltAxis> build_axes(const Container& file);

}  // namespace sounder::cf
