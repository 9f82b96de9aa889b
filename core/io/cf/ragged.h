#pragma once

#include "core/data/dataset.h"

namespace sounder::cf {

/// In CF's ragged arrays, what belongs to a station or profile is stored once, and its samples lie
/// along another dimension. This adds "samples/name" for each such variable, repeated for each of
/// its samples, so that the two can be plotted against each other.
void expand_ragged(Dataset& dataset);

}  // namespace sounder::cf
