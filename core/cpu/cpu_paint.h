#pragma once

#include "core/kernel/shade.h"

namespace sounder::cpu {

/// Fills `image`. `under` is the image beneath, or null.
/// `under` may be null. `image` must be all 0.
void paint(const kernel::Shader& shader, const kernel::Rgba* under, kernel::Rgba* image);

}  // namespace sounder::cpu
