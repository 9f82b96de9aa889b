#include "core/io/combine/series_field.h"

#include <algorithm>
#include <limits>

namespace sounder::io {
namespace {

class SeriesField final : public Field {
 public:
  SeriesField(FieldInfo info, std::size_t dimension, std::vector<Slot> slots)
      : Field(std::move(info)), dimension_(dimension), slots_(std::move(slots)) {}

  void read(const Box& box, void* out) const override {
    if (cell_count(box) == 0) return;
    const Range steps = box[dimension_];
    for (Index at = steps.begin; at < steps.end();) {
      const Slot& first = slots_[at];
      Index count = 1;
      while (at + count < steps.end() && slots_[at + count].field == first.field &&
             slots_[at + count].index == first.index + count) {
        ++count;
      }
      with_type(precision(), [&]<class T>(T) { read_run(box, {at, count}, static_cast<T*>(out)); });
      at += count;
    }
  }

 private:
  /// Reads the steps of `box` that follow one another in one file.
  template <class T>
  void read_run(const Box& box, Range run, T* out) const {
    const Slot& slot = slots_[run.begin];
    const Index outer = cell_count(Box(box.begin(), box.begin() + static_cast<Index>(dimension_)));
    const Index pitch = cell_count(box) / outer;
    const Index inner = pitch / box[dimension_].count;
    const Index length = run.count * inner;
    out += (run.begin - box[dimension_].begin) * inner;
    if (!slot.field) {
      for (Index i = 0; i < outer; ++i)
        std::fill_n(out + i * pitch, length, std::numeric_limits<T>::quiet_NaN());
      return;
    }
    Box own = box;
    own[dimension_] = {slot.index, run.count};
    if (outer == 1 && slot.field->precision() == precision()) return slot.field->read(own, out);
    Index done = 0;
    for (const Box& piece : split_box(own, kPieceCells)) {
      for (const double value : read_values(*slot.field, piece)) {
        out[done / length * pitch + done % length] = static_cast<T>(value);
        ++done;
      }
    }
  }

  /// Bounds the memory that a read needs beside its output.
  static constexpr Index kPieceCells = 1 << 20;

  std::size_t dimension_;
  std::vector<Slot> slots_;
};

}  // namespace

FieldPtr series_field(FieldInfo info, std::size_t dimension, std::vector<Slot> slots) {
  for (const Slot& slot : slots) {
    if (slot.field) info.precision = std::max(info.precision, slot.field->precision());
  }
  return std::make_shared<SeriesField>(std::move(info), dimension, std::move(slots));
}

}  // namespace sounder::io
