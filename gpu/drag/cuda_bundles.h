#pragma once

#include "core/compute/drag/bundle_kernels.h"
#include "gpu/device.h"

namespace sounder::gpu {

std::unique_ptr<BundleKernels> make_bundle_kernels(DevicePtr device);

}  // namespace sounder::gpu
