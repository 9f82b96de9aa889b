#pragma once

#include "core/data/types.h"

namespace sounder::io {

/// How a variable is cut into chunks.
struct Chunks {
  /// Where a box meets a chunk. Neither reaches beyond the variable.
  struct Overlap {
    Box chunk;
    Box part;
  };

  Box whole;
  std::vector<Index> lengths;
  /// In bytes.
  Index value_size;

  /// The size of an inflated chunk. It is the same for those that reach beyond the variable.
  Index bytes() const;
  /// The numbers, along each axis, of the chunks that `box` meets.
  Box numbers(const Box& box) const;
  /// The overlap of `box` with each of the chunks that have those numbers, in stored order.
  std::vector<Overlap> overlaps(const Box& box, const Box& numbers) const;
};

/// Where the first cell of `inner` lies among those of `outer`.
Index offset_in(const Box& outer, const Box& inner);
/// The cells of a box along its last two axes.
Index plane_cells(const Box& box);

}  // namespace sounder::io
