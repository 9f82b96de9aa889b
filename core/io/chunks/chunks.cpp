#include "core/io/chunks/chunks.h"

#include <algorithm>
#include <numeric>

#include "core/data/grid.h"

namespace sounder::io {

Index Chunks::bytes() const {
  return std::reduce(lengths.begin(), lengths.end(), value_size, std::multiplies());
}

Box Chunks::numbers(const Box& box) const {
  Box all(box.size());
  for (std::size_t d = 0; d < box.size(); ++d) {
    const Index first = box[d].begin / lengths[d];
    all[d] = {first, (box[d].end() - 1) / lengths[d] - first + 1};
  }
  return all;
}

std::vector<Chunks::Overlap> Chunks::overlaps(const Box& box, const Box& numbers) const {
  std::vector<Overlap> all;
  for (const Box& number : split_box(numbers, 1)) {
    Overlap& own = all.emplace_back(Overlap{number, number});
    for (std::size_t d = 0; d < box.size(); ++d) {
      const Index begin = number[d].begin * lengths[d];
      own.chunk[d] = {begin, std::min(lengths[d], whole[d].end() - begin)};
      const Index first = std::max(begin, box[d].begin);
      own.part[d] = {first, std::min(own.chunk[d].end(), box[d].end()) - first};
    }
  }
  return all;
}

Index offset_in(const Box& outer, const Box& inner) {
  Index offset = 0;
  for (std::size_t d = 0; d < outer.size(); ++d)
    offset = offset * outer[d].count + inner[d].begin - outer[d].begin;
  return offset;
}

Index plane_cells(const Box& box) {
  return cell_count({box.end() - std::min<Index>(2, std::ssize(box)), box.end()});
}

}  // namespace sounder::io
