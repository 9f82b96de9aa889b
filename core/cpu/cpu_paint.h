#pragma once

#include "core/kernel/shade.h"

namespace sounder::cpu {

/// Paints `image`, which must be all 0. `under` is the image beneath, or null.
void paint(const kernel::Shader& shader, const kernel::Rgba* under, kernel::Rgba* image);

}  // namespace sounder::cpu
