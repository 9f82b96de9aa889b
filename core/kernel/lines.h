#pragma once

// Steps along one axis of an array. Each is called once for every place of a `Lines`, in any
// order and from any thread.

#include "core/kernel/shade.h"

namespace sounder::kernel {

using I64 = long long;

/// An array seen from one of its axes: all slower axes, that axis, and all faster ones.
struct Lines {
  I64 outer;
  I64 length;
  I64 inner;

  SOUNDER_SHARED I64 size() const { return outer * length * inner; }
  SOUNDER_SHARED I64 at(I64 o, I64 i, I64 n) const { return (o * length + i) * inner + n; }
  SOUNDER_SHARED Lines of_length(I64 other) const { return {outer, other, inner}; }
};

/// out[i] = in[i + offset], on lines that may differ in length.
template <class T>
struct Shift {
  const T* in;
  Lines from;
  T* out;
  Lines to;
  /// If `wraps` is set, it must lie between 0 and the lines' length.
  I64 offset;
  bool wraps;
  T edge;

  SOUNDER_SHARED void operator()(I64 o, I64 i, I64 n) const {
    const I64 j = i + offset - (wraps && i + offset >= from.length ? from.length : 0);
    out[to.at(o, i, n)] = j >= 0 && j < from.length ? in[from.at(o, j, n)] : edge;
  }
};

/// out[i] = in[sources[i]] on lines that may differ in length; missing where that is negative.
template <class T>
struct Pick {
  const T* in;
  Lines from;
  T* out;
  Lines to;
  const I64* sources;

  SOUNDER_SHARED void operator()(I64 o, I64 i, I64 n) const {
    const I64 j = sources[i];
    out[to.at(o, i, n)] = j < 0 ? missing<T>() : in[from.at(o, j, n)];
  }
};

/// The running reduction of one line, whose values arrive slab by slab.
struct Tally {
  enum class Kind : U8 { min, max, sum, mean, deviation, count };

  double count;
  /// The extreme, the sum, or for a deviation the mean.
  double value;
  double squares;

  SOUNDER_SHARED void add(Kind kind, double v, double weight = 1) {
    count += weight;
    if (kind == Kind::min || kind == Kind::max) {
      if (count == 1 || (kind == Kind::min ? v < value : v > value)) value = v;
    } else if (kind == Kind::deviation) {
      const double step = v - value;
      value += step / count;
      squares += step * (v - value);
    } else {
      value += v * weight;
    }
  }

  SOUNDER_SHARED double result(Kind kind) const {
    if (kind == Kind::count) return count;
    if (count == 0) return missing<double>();
    if (kind == Kind::deviation) return finite_or_missing(sqrt(squares / count));
    return finite_or_missing(kind == Kind::mean ? value / count : value);
  }
};

/// Takes a slab into each line's tally. Called once a line.
template <class T>
struct Reduce {
  static constexpr int kMostEarlier = 11;

  const T* in;
  Lines lines;
  Tally::Kind kind;
  bool is_first;
  /// Null if the slab is the only one.
  Tally* tallies;
  /// The results; null unless the slab is the last. Extremes are of type T, and all else doubles.
  void* out;
  /// For a sum or a mean; may be null.
  const double* weights;
  /// The weights' shape. Their outer lines repeat; their length and `inner` are the values', or 1.
  Lines weighted;
  /// More slabs of that shape, which are taken before `in`. There are none with weights.
  int earlier_count;
  const T* earlier[kMostEarlier];  // NOLINT(modernize-avoid-c-arrays)

  SOUNDER_SHARED void operator()(I64 o, I64 /*i*/, I64 n) const {
    Tally tally = before(o * lines.inner + n);
    const double* own = weights_of(o, n);
    for (int s = 0; s <= earlier_count; ++s) {
      const T* values = slab(s);
      for (I64 i = 0; i < lines.length; ++i) {
        const T value = values[lines.at(o, i, n)];
        const double weight = own == nullptr ? 1 : own[i * weight_step()];
        if (present(value) && present(weight)) tally.add(kind, value, weight);
      }
    }
    keep(o * lines.inner + n, tally);
  }

  SOUNDER_SHARED const T* slab(int s) const { return s < earlier_count ? earlier[s] : in; }
  /// A line's first weight, or null.
  SOUNDER_SHARED const double* weights_of(I64 o, I64 n) const {
    if (weights == nullptr) return nullptr;
    return weights + weighted.at(o % weighted.outer, 0, weighted.inner == 1 ? 0 : n);
  }
  /// How far it is from each weight of a line to the next.
  SOUNDER_SHARED I64 weight_step() const { return weighted.length == 1 ? 0 : weighted.inner; }

  SOUNDER_SHARED Tally before(I64 line) const { return is_first ? Tally{} : tallies[line]; }

  SOUNDER_SHARED void keep(I64 line, const Tally& tally) const {
    if (out == nullptr) {
      tallies[line] = tally;
    } else if (kind == Tally::Kind::min || kind == Tally::Kind::max) {
      static_cast<T*>(out)[line] = static_cast<T>(tally.result(kind));
    } else {
      static_cast<double*>(out)[line] = tally.result(kind);
    }
  }
};

/// Running sums, which pass over missing cells. Called once for each segment of a line.
template <class T>
struct RunningSum {
  static constexpr I64 kSegment = 1024;

  const T* in;
  Lines lines;
  /// If given, the running sums at the segments' ends.
  const double* carried;
  /// Outputs, of which either may be null: `out` gets every running sum, and `totals` each
  /// segment's total.
  double* out;
  double* totals;

  SOUNDER_SHARED Lines segments() const {
    return lines.of_length((lines.length + kSegment - 1) / kSegment);
  }

  SOUNDER_SHARED void operator()(I64 o, I64 segment, I64 n) const {
    double sum = carried != nullptr && segment > 0 ? carried[segments().at(o, segment - 1, n)] : 0;
    for (I64 i = segment * kSegment; i < (segment + 1) * kSegment && i < lines.length; ++i) {
      const double value = in[lines.at(o, i, n)];
      if (present(value)) sum += value;
      if (out != nullptr) out[lines.at(o, i, n)] = present(value) ? finite_or_missing(sum) : value;
    }
    if (totals != nullptr) totals[segments().at(o, segment, n)] = sum;
  }
};

/// Heapsort, which needs no room of its own. Missing cells come last. Called once a line.
template <class T>
struct SortLine {
  const T* in;
  T* out;
  Lines lines;

  SOUNDER_SHARED void operator()(I64 o, I64 /*i*/, I64 n) const {
    T* line = out + lines.at(o, 0, n);
    I64 count = 0;
    for (I64 i = 0; i < lines.length; ++i) {
      const T value = in[lines.at(o, i, n)];
      if (present(value)) line[count++ * lines.inner] = value;
    }
    for (I64 i = count; i < lines.length; ++i) line[i * lines.inner] = missing<T>();
    for (I64 i = count / 2; i-- > 0;) sink(line, i, count, line[i * lines.inner]);
    while (--count > 0) {
      const T last = line[count * lines.inner];
      line[count * lines.inner] = line[0];
      sink(line, 0, count, last);
    }
  }

  SOUNDER_SHARED void sink(T* heap, I64 at, I64 count, T value) const {
    const I64 step = lines.inner;
    for (I64 child = 2 * at + 1; child < count; at = child, child = 2 * at + 1) {
      if (child + 1 < count && heap[(child + 1) * step] > heap[child * step]) ++child;
      if (heap[child * step] <= value) break;
      heap[at * step] = heap[child * step];
    }
    heap[at * step] = value;
  }
};

/// Interpolates between the two nearest ranks of a sorted line. Called once a line.
template <class T>
struct Quantile {
  const T* sorted;
  Lines lines;
  double share;
  double* out;

  SOUNDER_SHARED void operator()(I64 o, I64 /*i*/, I64 n) const {
    I64 count = 0;
    for (I64 beyond = lines.length; count < beyond;) {
      const I64 middle = (count + beyond) / 2;
      if (present(sorted[lines.at(o, middle, n)])) {
        count = middle + 1;
      } else {
        beyond = middle;
      }
    }
    double result = missing<double>();
    if (count > 0) {
      const double rank = share * static_cast<double>(count - 1);
      const double low = sorted[lines.at(o, static_cast<I64>(rank), n)];
      const double high = sorted[lines.at(o, static_cast<I64>(ceil(rank)), n)];
      result = low + (high - low) * (rank - floor(rank));
    }
    out[o * lines.inner + n] = finite_or_missing(result);
  }
};

// The steps below run over a flat array: one line.

/// out[i] = in[at[i]], and missing where there is no such cell.
template <class T>
struct Gather {
  const T* in;
  I64 size;
  /// The indices. With Element::count each is stored as the index plus one, as `ScatterIndices`
  /// writes them.
  const void* at;
  Element element;
  T* out;

  SOUNDER_SHARED void operator()(I64 /*o*/, I64 i, I64 /*n*/) const {
    const double from = element_at(at, element, i) - (element == Element::count ? 1 : 0);
    out[i] =
        from >= 0 && from < static_cast<double>(size) ? in[static_cast<I64>(from)] : missing<T>();
  }
};

/// For each target, `winners` gets one more than the highest i whose `at[i]` is that target, or
/// stays 0. If `at` is null, it clears `winners`.
struct ScatterIndices {
  const void* at;
  Element element;
  U64* winners;
  I64 size;

  SOUNDER_SHARED void operator()(I64 /*o*/, I64 i, I64 /*n*/) const {
    if (at == nullptr) {
      winners[i] = 0;
      return;
    }
    const double to = element_at(at, element, i);
    if (!(to >= 0 && to < static_cast<double>(size))) return;
    U64* winner = winners + static_cast<I64>(to);
    const auto own = static_cast<U64>(i) + 1;
#ifdef __CUDA_ARCH__
    atomicMax(winner, own);
#else
    U64 seen = __atomic_load_n(winner, __ATOMIC_RELAXED);
    while (seen < own && !__atomic_compare_exchange_n(winner, &seen, own, true, __ATOMIC_RELAXED,
                                                      __ATOMIC_RELAXED)) {
    }
#endif
  }
};

}  // namespace sounder::kernel
