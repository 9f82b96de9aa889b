#pragma once

#include "core/compute/backend.h"

namespace sounder::cpu {

/// Runs a pass on all cores. Each thread gathers partial results, which `finish` merges.
std::unique_ptr<Scan> make_scan(const Pass& pass);

}  // namespace sounder::cpu
