#pragma once

#include <variant>

#include "core/kernel/amee.h"
#include "core/kernel/classifying.h"
#include "core/kernel/continuum.h"
#include "core/kernel/unmixing.h"

namespace sounder::spectral {

/// Work that is the same for each pixel on both back ends. It points into the back end's memory.
using PixelStep =
    std::variant<kernel::FindUsablePixels, kernel::Project, kernel::Narrow, kernel::Angles,
                 kernel::Unmix, kernel::UnmixFreely, kernel::Dominant, kernel::Absorption,
                 kernel::ScaleSpectra, kernel::Dilate, kernel::ClearTotals, kernel::ReadTotals,
                 kernel::AddSquares, kernel::ScorePixels>;

}  // namespace sounder::spectral
