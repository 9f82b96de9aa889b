#pragma once

#include "views/figure/figure.h"

namespace sounder {

/// A layer that the user adds to a slice, with a first guess of what it shows. `figure` may be
/// null.
Layer fresh_layer(Layer blank, const SliceState& slice, const Dataset& data, const Figure* figure);

/// For a list: "Contours: SLP".
std::string describe_layer(const Layer& layer);

}  // namespace sounder
