#include "core/io/combine/series_field.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <limits>

#include "core/data/chunking.h"

namespace sounder::io {
namespace {

class SeriesField final : public Field, public Chunked {
 public:
  SeriesField(FieldInfo info, std::size_t dimension, std::vector<FieldPtr> sources, Runs runs)
      : Field(std::move(info)),
        dimension_(dimension),
        sources_(std::move(sources)),
        runs_(std::move(runs)) {}

  void read(const Box& box, void* out) const override {
    if (cell_count(box) == 0) return;
    const Range steps = box[dimension_];
    const auto first = std::ranges::partition_point(
        *runs_, [&](const Run& own) { return own.steps.end() <= steps.begin; });
    const auto end = std::ranges::partition_point(
        *runs_, [&](const Run& own) { return own.steps.begin < steps.end(); });
    const auto take = [&](Index n) {
      const Run& run = first[n];
      const Index begin = std::max(run.steps.begin, steps.begin);
      const Range part{begin, std::min(run.steps.end(), steps.end()) - begin};
      with_type(precision(), [&]<class T>(T) { read_run(box, run, part, static_cast<T*>(out)); });
    };
    // A file with one step often has one chunk, which only one core can inflate.
    const Index readers = end - first > 1 ? chunking().readers : 1;
    if (readers == 1) {
      for (Index n = 0; n < end - first; ++n) take(n);
      return;
    }
    const Index lanes = std::min<Index>(readers, end - first);
    // The caller may hold a lock, and so must not take up other work while it waits.
    tbb::this_task_arena::isolate([&] {
      tbb::parallel_for(Index{0}, lanes, [&](Index lane) {
        for (Index n = lane; n < end - first; n += lanes) take(n);
      });
    });
  }

  /// The files of a series are mostly stored alike, so one stands for all.
  Chunking chunking() const override {
    const auto run =
        std::ranges::find_if(*runs_, [](const Run& own) { return own.source.has_value(); });
    return run == runs_->end() ? Chunking() : chunking_of(*sources_[run->source.value_or(0)]);
  }

 private:
  /// Reads `part`, the steps that `box` and `run` have in common.
  template <class T>
  void read_run(const Box& box, const Run& run, Range part, T* out) const {
    const Index outer = cell_count(Box(box.begin(), box.begin() + static_cast<Index>(dimension_)));
    const Index pitch = cell_count(box) / outer;
    const Index inner = pitch / box[dimension_].count;
    const Index length = part.count * inner;
    out += (part.begin - box[dimension_].begin) * inner;
    if (!run.source) {
      for (Index i = 0; i < outer; ++i)
        std::fill_n(out + i * pitch, length, std::numeric_limits<T>::quiet_NaN());
      return;
    }
    const Field& source = *sources_[*run.source];
    Box own = box;
    own[dimension_] = {run.index + part.begin - run.steps.begin, part.count};
    if (outer == 1 && source.precision() == precision()) return source.read(own, out);
    Index done = 0;
    for (const Box& piece : split_box(own, kPieceCells)) {
      for (const double value : read_values(source, piece)) {
        out[done / length * pitch + done % length] = static_cast<T>(value);
        ++done;
      }
    }
  }

  /// Bounds the memory that a read needs beside its output.
  static constexpr Index kPieceCells = 1 << 20;

  std::size_t dimension_;
  std::vector<FieldPtr> sources_;
  Runs runs_;
};

}  // namespace

FieldPtr series_field(FieldInfo info, std::size_t dimension, std::vector<FieldPtr> sources,
                      Runs runs) {
  for (const Run& run : *runs) {
    if (run.source) info.precision = std::max(info.precision, sources[*run.source]->precision());
  }
  return std::make_shared<SeriesField>(std::move(info), dimension, std::move(sources),
                                       std::move(runs));
}

}  // namespace sounder::io
