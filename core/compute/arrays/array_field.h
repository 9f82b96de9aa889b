#pragma once

#include "core/compute/array_kernels.h"
#include "core/compute/computed_field.h"

namespace sounder {

/// What an array step gives.
struct ArrayInfo {
  /// Stands for the values.
  Digest key;
  Grid grid;
  Precision precision = Precision::f32;
  /// The indices that it runs over, on the axes along which it needs them all at once. It is
  /// missing beyond them.
  Scope spans;
  /// Whether it can give a part of the spans too, where they are too large for memory.
  bool divisible = false;
};

/// An expression for a computed field. `make` is given boxes that have just the spans, or parts
/// of them if it is divisible.
Expr array_field(const ArrayInfo& info, Computation make);
/// The same for a step that looks no further than `reach` cells to either side along the spans. A
/// part is computed with that much round it, and with all of the axis `round`, if that is named.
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
