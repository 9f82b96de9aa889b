#pragma once

#include "views/figure/figure.h"

namespace sounder {

/// Marks the bands of `cube` that the slice shows, lets them be dragged, and lets a click or a drag
/// elsewhere show a band, or mask bands. The figure is laid out.
void add_band_handles(Figure& figure, const Document& document, const FieldPtr& cube,
                      const AxisPtr& axis);

}  // namespace sounder
