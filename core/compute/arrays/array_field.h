#pragma once

#include "core/compute/array_kernels.h"
#include "core/compute/computed_field.h"

namespace sounder {

/// Describes the field that an array step computes.
struct ArrayInfo {
  /// Identifies the values in caches.
  Digest key;
  Grid grid;
  Precision precision = Precision::f32;
  /// The index ranges of the axes along which the step needs all cells at once. The result is
  /// missing outside these ranges.
  Scope spans;
  /// Whether the step can also compute part of the spans, where the whole is too large for memory.
  bool divisible = false;
};

/// An expression for a computed field. `make` is given boxes that have just the spans, or parts
/// of them if it is divisible.
Expr array_field(const ArrayInfo& info, Computation make);
/// Like `array_field`, for a step that reads no further than `reach` cells to either side along the
/// spans. Each part is computed with a halo that wide, and with the whole of the axis named by
/// `round`, if any.
Expr local_array_field(ArrayInfo info, Index reach, std::string round, Computation make);

/// A box's cells as lines along its axis number `dimension`.
kernel::Lines lines_of(const Box& box, std::size_t dimension);
/// Any cells as one line.
inline kernel::Lines one_line(Index cells) { return {1, cells, 1}; }

inline void run(Session& session, const ArrayStep& step, const kernel::Lines& places) {
  session.backend().kernels<ArrayKernels>().run(step, places);
}

/// Lines of `length` that hold in[i + offset]. Beyond the ends they wrap, or hold `edge`.
BufferPtr shifted(Session& session, const Buffer& in, const kernel::Lines& from, Index length,
                  Index offset, std::optional<double> edge);

inline Precision precision_of(const Buffer& buffer) {
  return buffer.element() == Element::f32 ? Precision::f32 : Precision::f64;
}

}  // namespace sounder
