#include "core/io/raw/raw_field.h"

#include <algorithm>
#include <utility>

#include "core/io/raw/gzip.h"

namespace sounder::io {
namespace {

/// The most bytes in one read, few enough to be still in cache when they are decoded.
constexpr Index kTileBytes = 1 << 19;
/// Copying this many unwanted bytes costs about as much as one more system call.
constexpr Index kLargestGap = 1 << 13;

/// An axis of the box, with its steps in bytes in the file and in the output.
struct Loop {
  Index count;
  Index from;
  Index to;
};

/// The loops that visit `box`, outermost in the file first. Axes of one index are left out, and
/// neighbours that are contiguous in both file and output become one. There is at least one.
std::vector<Loop> plan_loops(const Box& box, const std::vector<Index>& strides, Index stored,
                             Index working) {
  std::vector<Loop> loops;
  Index to = working;
  for (std::size_t d = box.size(); d-- > 0; to *= box[d].count) {
    if (box[d].count == 1) continue;
    if (!loops.empty() && loops.back().from * loops.back().count == strides[d]) {
      loops.back().count *= box[d].count;
    } else {
      loops.push_back({box[d].count, strides[d], to});
    }
  }
  if (loops.empty()) loops.push_back({1, stored, working});
  std::sort(loops.begin(), loops.end(), [](Loop a, Loop b) { return a.from > b.from; });
  return loops;
}

/// One read of a box. It goes through the file in order, a tile at a time, and decodes each tile
/// in rows that are contiguous in the output, which transposes where the two orders differ.
class Gather {
 public:
  Gather(const RawArray& array, const Decoder& decoder, const Box& box)
      : array_(array),
        decoder_(decoder),
        file_(array.file),
        working_(static_cast<Index>(size_of(decoder.precision()))),
        inner_bytes_(stored_size(decoder.type)),
        loops_(plan_loops(box, array.strides, inner_bytes_, working_)),
        cut_(loops_.size() - 1) {
    const auto dense = [&] { return loops_[cut_].from - inner_bytes_ <= kLargestGap; };
    while (cut_ > 0 && dense() && tile_bytes(loops_[cut_].count) <= kTileBytes) {
      inner_bytes_ = tile_bytes(loops_[cut_].count);
      --cut_;
    }
    if (dense()) {
      step_ = std::min(loops_[cut_].count, 1 + (kTileBytes - inner_bytes_) / loops_[cut_].from);
    }
    tile_ = std::make_unique_for_overwrite<std::byte[]>(tile_bytes(step_));
  }

  void read_tiles(std::size_t level, std::uint64_t offset, std::byte* out) {
    const Loop loop = loops_[level];
    if (level < cut_) {
      for (Index i = 0; i < loop.count; ++i) {
        read_tiles(level + 1, offset + i * loop.from, out + i * loop.to);
      }
      return;
    }
    for (Index i = 0; i < loop.count; i += step_) {
      const Index count = std::min(step_, loop.count - i);
      if (array_.gzip) {
        array_.gzip->read(file_, offset + i * loop.from, tile_.get(), tile_bytes(count));
      } else {
        file_.read(offset + i * loop.from, tile_.get(), tile_bytes(count));
      }
      decode(level, count, {1, 0, working_}, tile_.get(), out + i * loop.to);
    }
  }

 private:
  Index tile_bytes(Index count) const { return (count - 1) * loops_[cut_].from + inner_bytes_; }

  /// Runs `count` turns of the loop at `level`. The loop along output rows is put off, as `row`.
  void decode(std::size_t level, Index count, Loop row, const std::byte* from,
              std::byte* to) const {
    const Loop loop = loops_[level];
    if (loop.to == working_) row = {std::exchange(count, 1), loop.from, loop.to};
    for (Index i = 0; i < count; ++i) {
      if (level + 1 == loops_.size()) {
        decoder_.decode(from + i * loop.from, row.from, row.count, to + i * loop.to);
      } else {
        decode(level + 1, loops_[level + 1].count, row, from + i * loop.from, to + i * loop.to);
      }
    }
  }

  const RawArray& array_;
  const Decoder& decoder_;
  InputFile file_;
  Index working_;
  /// What the loops inside `cut_` span in the file.
  Index inner_bytes_;
  std::vector<Loop> loops_;
  /// A tile is `step_` turns of the loop at `cut_`, with all the loops inside it.
  std::size_t cut_;
  Index step_ = 1;
  std::unique_ptr<std::byte[]> tile_;
};

class RawField final : public Field {
 public:
  RawField(FieldInfo info, RawArray array, Decoder decoder)
      : Field(std::move(info)), array_(std::move(array)), decoder_(std::move(decoder)) {}

  void read(const Box& box, void* out) const override {
    if (cell_count(box) == 0) return;
    std::uint64_t offset = array_.offset;
    for (std::size_t d = 0; d < box.size(); ++d) offset += box[d].begin * array_.strides[d];
    Gather(array_, decoder_, box).read_tiles(0, offset, static_cast<std::byte*>(out));
  }

 private:
  RawArray array_;
  Decoder decoder_;
};

}  // namespace

FieldPtr raw_field(FieldInfo info, RawArray array, Decoder decoder) {
  info.precision = decoder.precision();
  return std::make_shared<RawField>(std::move(info), std::move(array), std::move(decoder));
}

}  // namespace sounder::io
