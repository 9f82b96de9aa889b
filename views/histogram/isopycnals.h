#pragma once

#include "views/figure/figure.h"

namespace sounder {

/// Labelled lines of equal sigma0 across a window of salinity (x) and potential temperature (y).
std::vector<Curve> isopycnals(const Window& window);

}  // namespace sounder
