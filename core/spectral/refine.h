#pragma once

#include "core/spectral/strips.h"

namespace sounder::spectral {

/// Groups of a cube's pixels, with a row for each one's mean.
struct Classes {
  std::vector<PixelList> pixels;
  Matrix means;
};

/// Groups may overlap, but none may be empty.
Task<Classes> average(const Strips& strips, std::vector<PixelList> pixels, PixelStorage keeping);

/// Moves each endmember to the mean of the pixels that are almost wholly of it, until they settle.
/// If materials are `variable`, an extreme pixel is no typical one, and less pure ones count too.
Task<Classes> refine(Strips strips, Classes classes, bool variable, PixelStorage keeping);

}  // namespace sounder::spectral
