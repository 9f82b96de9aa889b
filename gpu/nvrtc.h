#pragma once

#include <string>
#include <vector>

namespace sounder::gpu {

/// Loads NVRTC, if it isn't yet. Throws DeviceError.
void load_compiler();

/// Machine code for a compute capability such as 90, from source that may include the headers of
/// core/kernel and gpu/device. Needs no GPU. Throws DeviceError.
std::vector<char> compile(const std::string& source, int capability);

}  // namespace sounder::gpu
