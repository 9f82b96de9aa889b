#pragma once

#include "core/state/input.h"

namespace sounder {

/// Opens those of the inputs that aren't open, here or through their launcher, and names the fields
/// of all with `qualify`. Each gets a catalogue, so that work on it can be dealt out. Throws as
/// `open_dataset` does.
std::vector<Input> open_anywhere(std::vector<Input> inputs, const std::stop_token& stop = {},
                                 const std::function<void(double)>& progress = {});

}  // namespace sounder
