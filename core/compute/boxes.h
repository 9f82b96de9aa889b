#pragma once

#include <algorithm>

#include "core/base/digest.h"
#include "core/data/types.h"

namespace sounder {

/// Where `part` starts among the cells of `all`.
inline Index offset_of(const Box& part, const Box& all) {
  Index offset = 0;
  for (std::size_t d = 0; d < all.size(); ++d)
    offset = offset * all[d].count + part[d].begin - all[d].begin;
  return offset;
}

/// `range` extended by `by` indices on each side, within `all`.
inline Range widened(Range range, Index by, Range all) {
  const Index begin = std::max(all.begin, range.begin - by);
  return {begin, std::min(all.end(), range.end() + by) - begin};
}

/// Whether `inner`, which may hold any numbers, is a box within `outer`.
inline bool lies_in(const Box& inner, const Box& outer) {
  return std::ranges::equal(inner, outer, [](const Range& own, const Range& other) {
    return own.begin >= other.begin && own.count >= 0 && own.count <= other.end() - own.begin;
  });
}

/// The cache key for one box of the values that `whole` identifies.
inline Digest box_key(Digest whole, const Box& box) {
  for (const Range& range : box) whole.add(range.begin, range.count);
  return whole;
}

}  // namespace sounder
