#pragma once

// Fingerprints of what `draw_figure` draws, by which the window draws only what has changed.

#include "views/draw/theme.h"
#include "views/figure/placement.h"

namespace sounder {

Digest key_of(const Theme& theme);
Digest key_of(const Placement& placement);

/// The fingerprint of the paper, the ground, the far sides of a box, the axes and the colour bar.
Digest backdrop_key(const Figure& figure, const Placement& placement, const FigureSize& size,
                    const Theme& theme);

/// Whether any areas, curves, dots or text lie on the figure's pictures.
bool has_marks(const Figure& figure);
Digest marks_key(const Figure& figure, const Placement& placement, const Theme& theme);

/// The fingerprint of the outlines of the brushes that the figure shows.
Digest brushes_key(const Figure& figure, const Placement& placement,
                   const std::vector<Selection>& selections);

}  // namespace sounder
