#pragma once

#include "core/kernel/pooling.h"
#include "views/slice/plane.h"

namespace sounder {

/// Values that are to be painted on a plane.
struct Coat {
  Cells cells;
  Expr values;
  kernel::Pooling pooling;
  Sampling sampling;
};

/// Whether a copy of a plane's values, and one more for each selection, would take too much memory.
bool is_large(const Cells& plane);

/// A coat's values, and how the pixels find them.
struct CoatValues {
  BufferPtr values;
  Sampling sampling;

  /// The values, for the picture's next paint.
  const BufferPtr& on(Picture& picture) const;
};

/// For a buffer that has one value for each pixel.
Sampling one_to_one(PixelSize size);

/// For coats on one plane: the value of each cell, or of each pixel if the plane is large.
Task<std::vector<CoatValues>> values_of_coats(Session& session, std::vector<Coat> coats,
                                              PixelSize size);

}  // namespace sounder
