#pragma once

#include "core/compute/engine.h"

namespace sounder {

/// The engine for `--backend`: "cpu"; "cuda", which must start; or "auto".
/// Throws DeviceError for "cuda" without a usable GPU.
Engine::Options engine_options(const std::string& backend, std::size_t memory_limit);

}  // namespace sounder
