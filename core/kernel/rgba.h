#pragma once

#include "core/kernel/shared.h"

namespace sounder::kernel {

/// Red in the low byte and alpha in the high one. Images hold it premultiplied by alpha.
using Rgba = U32;

}  // namespace sounder::kernel
