#pragma once

#include "core/data/dataset.h"

namespace sounder::io {

/// Turns each longitude axis that goes once round the globe, with all fields on it, so that its
/// coordinates rise from `west`.
void start_longitudes_at(Dataset& dataset, double west);

}  // namespace sounder::io
