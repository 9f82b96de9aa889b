#pragma once

#include "core/compute/session.h"
#include "core/spectral/cube.h"
#include "core/spectral/settings.h"

namespace sounder::spectral {

/// The mean and the standard deviation of a cube's usable pixels.
struct Spread {
  Index pixels = 0;
  Spectrum mean;
  Spectrum deviation;
};
/// Computed once for all who ask. If the selection differs little from the cube's last one, only
/// the pixels that changed sides are read.
Task<std::shared_ptr<const Spread>> spread_of(Session& session, Cube cube);

}  // namespace sounder::spectral
