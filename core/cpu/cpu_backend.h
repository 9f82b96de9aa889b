#pragma once

#include "core/compute/backend.h"

namespace sounder {

/// The back end that runs everywhere: Highway for vectors, oneTBB for cores.
std::shared_ptr<Backend> make_cpu_backend();

}  // namespace sounder
