// The arithmetic of the filters of stencil.h, for one cell on a GPU and for a vector of
// neighbouring cells on a CPU. It is included in the namespace of each instruction set, which first
// defines `any(condition)` and `exp_minus(v)`.
//
// A window gives `w(input, dx, dy, dz)` as a V. Comparing two Vs gives a mask, so there is no
// branch on a value here, and `v == v` is the test for presence.

// NOLINTBEGIN(misc-redundant-expression)

template <class V, class T>
SOUNDER_SHARED V all(T value) {
  return V{} + value;
}

/// Loops over a window, with `place`, `dx`, `dy` and `dz`. Not a lambda, which would be compiled
/// for the plain instruction set.
#define SOUNDER_EACH_PLACE(reach)                             \
  for (int place = 0, dz = -(reach).z; dz <= (reach).z; ++dz) \
    for (int dy = -(reach).y; dy <= (reach).y; ++dy)          \
      for (int dx = -(reach).x; dx <= (reach).x; ++dx, ++place)

template <class S, class W, class V>
SOUNDER_SHARED void weighted_sums(const S& s, const W& w, V* sums) {
  for (int c = 0; c < S::kInputs; ++c) sums[c] = V{};
  SOUNDER_EACH_PLACE(s.reach) {
    for (int c = 0; c < S::kInputs; ++c) sums[c] += w(c, dx, dy, dz) * s.weights[place];
  }
}

template <class T, class W, class V>
SOUNDER_SHARED void filter(const kernel::Convolution<T>& s, const W& w, V* out) {
  weighted_sums(s, w, out);
}

template <class T, class W, class V>
SOUNDER_SHARED void filter(const kernel::BlurFirst<T>& s, const W& w, V* out) {
  out[0] = out[1] = V{};
  SOUNDER_EACH_PLACE(s.reach) {
    const V v = w(0, dx, dy, dz);
    out[0] += v == v ? v * s.weights[place] : V{};
    out[1] += v == v ? all<V>(s.weights[place]) : V{};
  }
}

template <class T, class W, class V>
SOUNDER_SHARED void filter(const kernel::BlurMiddle<T>& s, const W& w, V* out) {
  weighted_sums(s, w, out);
}

template <class T, class W, class V>
SOUNDER_SHARED void filter(const kernel::BlurLast<T>& s, const W& w, V* out) {
  V sums[2];
  weighted_sums(s, w, sums);
  out[0] = sums[0] / sums[1];
}

/// How a window's values lie about a pivot.
template <class V>
struct Split {
  V count_below;
  V greatest_below;
  V least_above;
};

/// The pivot counts as below itself.
template <class T, class W, class V>
SOUNDER_SHARED Split<V> split(const kernel::Median<T>& s, const W& w, V pivot) {
  Split<V> own{V{}, all<V>(T(-INFINITY)), all<V>(T(INFINITY))};
  SOUNDER_EACH_PLACE(s.reach) {
    const V v = w(0, dx, dy, dz);
    own.count_below = v <= pivot ? own.count_below + T(1) : own.count_below;
    const V low = v <= pivot ? v : own.greatest_below;
    const V high = v > pivot ? v : own.least_above;
    own.greatest_below = low > own.greatest_below ? low : own.greatest_below;
    own.least_above = high < own.least_above ? high : own.least_above;
  }
  return own;
}

template <class V>
SOUNDER_SHARED void put_in_order(V& low, V& high) {
  const V least = low < high ? low : high;
  high = low < high ? high : low;
  low = least;
}

/// Among half a window's values plus two, neither the least nor the greatest can be the median. So
/// both are dropped and the next value is taken in, until one is left. `held[0]` is free for that
/// next value.
template <int kSide, int kHeld, class W, class V>
SOUNDER_SHARED void drop_extremes(const W& w, V* held, V& sum) {
  constexpr int kPlace = kSide * kSide + 2 - kHeld;
  held[0] = w(0, kPlace % kSide - kSide / 2, kPlace / kSide - kSide / 2, 0);
  sum += held[0];
  for (int i = 0; i < kHeld / 2; ++i) put_in_order(held[i], held[kHeld - 1 - i]);
  for (int i = 1; i < (kHeld + 1) / 2; ++i) put_in_order(held[0], held[i]);
  for (int i = kHeld / 2; i < kHeld - 1; ++i) put_in_order(held[i], held[kHeld - 1]);
  if constexpr (kHeld > 3) drop_extremes<kSide, kHeld - 1>(w, held, sum);
}

/// The median of a small flat window, in registers. False if the window may have a gap.
template <int kSide, class W, class V>
SOUNDER_SHARED bool select_median(const W& w, V* out) {
  constexpr int kHeld = kSide * kSide / 2 + 2;
  V held[kHeld];
  V sum{};
  for (int place = 0; place < kHeld - 1; ++place) {
    held[place + 1] = w(0, place % kSide - kSide / 2, place / kSide - kSide / 2, 0);
    sum += held[place + 1];
  }
  if (any(sum != sum)) return false;
  drop_extremes<kSide, kHeld>(w, held, sum);
  out[0] = held[1];
  return !any(sum != sum);
}

/// Halves the range of values that the median lies in, and tightens it to values that occur. That
/// takes about log n passes over the window, and no room to sort in.
template <class T, class W, class V>
SOUNDER_SHARED void filter(const kernel::Median<T>& s, const W& w, V* out) {
  const int square = s.reach.z == 0 && s.reach.x == s.reach.y ? 2 * s.reach.x + 1 : 0;
  if (square == 3 ? select_median<3>(w, out) : square == 5 && select_median<5>(w, out)) return;
  V count{};
  V low = all<V>(T(INFINITY));
  V high = all<V>(T(-INFINITY));
  SOUNDER_EACH_PLACE(s.reach) {
    const V v = w(0, dx, dy, dz);
    count = v == v ? count + T(1) : count;
    low = v < low ? v : low;
    high = v > high ? v : high;
  }
  while (any(low < high)) {
    const V middle = low * T(0.5) + high * T(0.5);
    const V pivot = middle > low ? (middle < high ? middle : low) : low;
    const Split<V> own = split(s, w, pivot);
    high = own.count_below * T(2) >= count ? own.greatest_below : high;
    low = own.count_below * T(2) >= count ? low : own.least_above;
  }
  out[0] = low;
  // A window without gaps has an odd number of values, so there are no two middle values to
  // average.
  if (!any(count < T((2 * s.reach.x + 1) * (2 * s.reach.y + 1) * (2 * s.reach.z + 1)))) return;
  const Split<V> own = split(s, w, low);
  out[0] = own.count_below * T(2) > count ? low : low * T(0.5) + own.least_above * T(0.5);
}

template <class T, class W, class V>
SOUNDER_SHARED void filter(const kernel::Bilateral<T>& s, const W& w, V* out) {
  const V centre = w(0, 0, 0, 0);
  V sum{};
  V total{};
  SOUNDER_EACH_PLACE(s.reach) {
    const V step = w(0, dx, dy, dz) - centre;
    const V scaled = step * s.sharpness;
    const V weight = exp_minus(scaled * scaled) * s.weights[place];
    sum += step == step ? weight * step : V{};
    total += step == step ? weight : V{};
  }
  out[0] = centre + sum / total;
}

template <class T, class W, class V>
SOUNDER_SHARED void filter(const kernel::Diffusion<T>& s, const W& w, V* out) {
  const V centre = w(0, 0, 0, 0);
  V inflow{};
  for (int side = 0; side < (s.reach.z > 0 ? 6 : 4); ++side) {
    const int way = side % 2 * 2 - 1;
    const V step =
        w(0, side / 2 == 0 ? way : 0, side / 2 == 1 ? way : 0, side / 2 == 2 ? way : 0) - centre;
    const V scaled = step * s.sharpness;
    inflow += step == step ? exp_minus(scaled * scaled) * step : V{};
  }
  out[0] = centre + inflow * s.step;
}

/// The means of the outputs' inputs over the corner window that starts at (x0, y0).
template <class S, class W, class V>
SOUNDER_SHARED void corner_means(const S& s, const W& w, int x0, int y0, V* means) {
  V count{};
  for (int c = 0; c < S::kOutputs; ++c) means[c] = V{};
  for (int dy = y0; dy <= y0 + s.reach.y; ++dy) {
    for (int dx = x0; dx <= x0 + s.reach.x; ++dx) {
      const V guide = w(0, dx, dy, 0);
      count = guide == guide ? count + typename S::Value(1) : count;
      for (int c = 0; c < S::kOutputs; ++c) {
        means[c] += guide == guide ? w(S::kInputs - S::kOutputs + c, dx, dy, 0) : V{};
      }
    }
  }
  for (int c = 0; c < S::kOutputs; ++c) means[c] /= count;
}

/// Of equal variances the first wins: lower y before higher, then lower x.
template <class S, class W, class V>
SOUNDER_SHARED void kuwahara(const S& s, const W& w, V* out) {
  using T = typename S::Value;
  const V centre = w(0, 0, 0, 0);
  V least = all<V>(T(INFINITY));
  V best{};
  for (int corner = 0; corner < 4; ++corner) {
    const int x0 = corner % 2 == 0 ? -s.reach.x : 0;
    const int y0 = corner < 2 ? -s.reach.y : 0;
    V count{};
    V sum{};
    V squares{};
    for (int dy = y0; dy <= y0 + s.reach.y; ++dy) {
      for (int dx = x0; dx <= x0 + s.reach.x; ++dx) {
        // Sums differences from the centre, so that values far from zero keep their digits.
        const V step = w(0, dx, dy, 0) - centre;
        const V known = step == step ? step : V{};
        count = step == step ? count + T(1) : count;
        sum += known;
        squares += known * known;
      }
    }
    const V variance = (squares * count - sum * sum) / (count * count);
    best = variance < least ? all<V>(T(corner)) : best;
    least = variance < least ? variance : least;
  }
  if constexpr (sizeof(V) == sizeof(T)) {
    corner_means(s, w, any(best == T(0)) || any(best == T(2)) ? -s.reach.x : 0,
                 any(best < T(2)) ? -s.reach.y : 0, out);
  } else {
    for (int corner = 0; corner < 4; ++corner) {
      V means[S::kOutputs];
      corner_means(s, w, corner % 2 == 0 ? -s.reach.x : 0, corner < 2 ? -s.reach.y : 0, means);
      for (int c = 0; c < S::kOutputs; ++c) out[c] = best >= T(corner) ? means[c] : out[c];
    }
  }
}

template <class T, class W, class V>
SOUNDER_SHARED void filter(const kernel::Kuwahara<T>& s, const W& w, V* out) {
  kuwahara(s, w, out);
}

template <class T, class W, class V>
SOUNDER_SHARED void filter(const kernel::ColorKuwahara<T>& s, const W& w, V* out) {
  kuwahara(s, w, out);
}

#undef SOUNDER_EACH_PLACE

// NOLINTEND(misc-redundant-expression)
