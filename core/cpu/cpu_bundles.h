#pragma once

#include "core/compute/drag/bundle_kernels.h"

namespace sounder::cpu {

std::unique_ptr<BundleKernels> make_bundle_kernels();

}  // namespace sounder::cpu
