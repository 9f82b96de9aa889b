#include "core/data/chunking.h"

#include <algorithm>
#include <numeric>

namespace sounder {
namespace {

Index product_of(const std::vector<Index>& lengths) {
  return std::reduce(lengths.begin(), lengths.end(), Index{1}, std::multiplies());
}

/// Cuts `range` every `step` indices, counted from the start of its first chunk.
std::vector<Range> cut_range(Range range, Index step, Index chunk_length) {
  if (range.count <= step && step > chunk_length) return {range};
  std::vector<Range> parts;
  for (Index at = range.begin / chunk_length * chunk_length; at < range.end(); at += step) {
    const Index first = std::max(at, range.begin);
    parts.push_back({first, std::min(at + step, range.end()) - first});
  }
  return parts;
}

}  // namespace

Index Chunking::cells() const { return product_of(lengths); }

Chunking chunking_of(const Field& field) {
  if (const Pin* pin = field.pin()) {
    Chunking own = chunking_of(*pin->parent);
    if (!own.lengths.empty())
      own.lengths.erase(own.lengths.begin() + static_cast<Index>(pin->dimension));
    return own;
  }
  const auto* chunked = dynamic_cast<const Chunked*>(&field);
  return chunked != nullptr ? chunked->chunking() : Chunking();
}

std::vector<Index> chunk_lengths(const std::vector<FieldPtr>& fields, const Grid& grid) {
  std::vector<Index> lengths(grid.rank(), 1);
  Index largest = 0;
  for (const FieldPtr& field : fields) {
    const Index cells = cell_count(field->grid().whole());
    const Chunking own = cells > largest ? chunking_of(*field) : Chunking();
    if (own.lengths.empty()) continue;
    largest = cells;
    for (std::size_t d = 0; d < grid.rank(); ++d) {
      const auto position = field->grid().position(grid.axes[d]->name);
      lengths[d] = position ? own.lengths[*position] : 1;
    }
  }
  return lengths;
}

Box whole_chunks(const Box& box, const std::vector<Index>& lengths, const Box& bounds) {
  Box grown = box;
  for (std::size_t d = 0; d < box.size(); ++d) {
    const Index first = box[d].begin / lengths[d] * lengths[d];
    const Index end = (box[d].end() + lengths[d] - 1) / lengths[d] * lengths[d];
    grown[d].begin = std::min(box[d].begin, std::max(first, bounds[d].begin));
    grown[d].count = std::max(box[d].end(), std::min(end, bounds[d].end())) - grown[d].begin;
  }
  return grown;
}

Index open_cells(const Box& box, const std::vector<Index>& lengths) {
  Index cells = 1;
  bool is_open = false;
  for (std::size_t d = 0; d < box.size(); ++d) {
    const Index touched = is_open ? (box[d].end() - 1) / lengths[d] - box[d].begin / lengths[d] : 0;
    cells *= (touched + 1) * lengths[d];
    is_open = is_open || (lengths[d] > 1 && box[d].count > 1);
  }
  return cells;
}

std::vector<Box> split_between_chunks(const Box& box, Index limit,
                                      const std::vector<Index>& lengths) {
  const Index cells = cell_count(box);
  if (cells <= limit) return split_box(box, limit);
  std::size_t d = 0;
  while (box[d].count == 1) ++d;
  const Index fitting = std::max<Index>(1, limit / (cells / box[d].count));
  const Index step = fitting < lengths[d] ? fitting : fitting / lengths[d] * lengths[d];
  std::vector<Box> pieces;
  Box piece = box;
  for (const Range& layer : cut_range(box[d], std::max(step, lengths[d]), lengths[d])) {
    for (const Range& range : cut_range(layer, step, 1)) {
      piece[d] = range;
      for (Box& part : split_between_chunks(piece, limit, lengths))
        pieces.push_back(std::move(part));
    }
  }
  return pieces;
}

ChunkTiles::ChunkTiles(const Box& box, std::vector<Index> lengths, Index limit, Index most)
    : lengths_(std::move(lengths)), shape_(box.size()) {
  for (std::size_t d = 0; d < box.size(); ++d)
    shape_[d] = std::clamp<Index>(box[d].count, 1, lengths_[d]);
  for (std::size_t d = 0; d < box.size() && product_of(shape_) > most; ++d)
    lengths_[d] = shape_[d] = std::max<Index>(1, most / (product_of(shape_) / shape_[d]));
  for (std::size_t d = box.size(); d-- > 0;) {
    const Index fitting = limit / (product_of(shape_) / shape_[d]);
    if (fitting < box[d].count && shape_[d] < box[d].count) {
      shape_[d] = std::max<Index>(1, fitting / lengths_[d]) * lengths_[d];
      break;
    }
    shape_[d] = std::max<Index>(1, box[d].count);
    if (fitting >= box[d].count) lengths_[d] = 1;
  }
}

std::vector<Box> ChunkTiles::cut(const Box& part) const {
  if (cell_count(part) == 0) return {};
  std::vector<Box> tiles{part};
  for (std::size_t d = 0; d < part.size(); ++d) {
    const auto ranges = cut_range(part[d], std::max(shape_[d], lengths_[d]), lengths_[d]);
    std::vector<Box> finer;
    for (const Box& tile : tiles) {
      for (const Range& range : ranges) finer.emplace_back(tile)[d] = range;
    }
    tiles = std::move(finer);
  }
  return tiles;
}

}  // namespace sounder
