#pragma once

#include "core/kernel/pooling.h"
#include "views/slice/plane.h"

namespace sounder {

/// Values that are to be painted on a plane.
struct PaintSource {
  Cells cells;
  Expr values;
  kernel::Pooling pooling;
  Sampling sampling;
};

/// Whether a copy of a plane's values, and one more for each selection, would take too much memory.
bool is_large_plane(const Cells& plane);

/// The values of a PaintSource, ready to paint, and how the pixels find them.
struct PaintValues {
  BufferPtr values;
  Sampling sampling;

  /// Sets the picture's sampling for its next paint, and returns the values to paint.
  const BufferPtr& ready_for(Picture& picture) const;
};

/// The sampling for a buffer that has one value for each pixel.
Sampling one_to_one(PixelSize size);

/// Computes sources that lie on one plane: a value for each cell, or for each pixel if the plane is
/// large.
Task<std::vector<PaintValues>> compute_paint_values(Session& session,
                                                    std::vector<PaintSource> sources,
                                                    PixelSize size);

}  // namespace sounder
