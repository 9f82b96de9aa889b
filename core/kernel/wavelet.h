#pragma once

// The CDF 9/7 wavelet by lifting, with JPEG 2000's steps and scale: a constant keeps its value in
// the approximation. Each pair of samples is lifted from its own nine neighbours, so that pairs
// don't depend on one another. These are steps like those of lines.h, over planes, rows and
// columns.

#include "core/kernel/lines.h"

namespace sounder::kernel {

/// The corner of each plane that one level works on, along one axis.
struct Subband {
  Lines planes;
  I64 rows;
  I64 columns;
  bool along_x;

  SOUNDER_SHARED I64 length() const { return along_x ? columns : rows; }
  /// How many approximation samples come first.
  SOUNDER_SHARED I64 half() const { return (length() + 1) / 2; }
  SOUNDER_SHARED Lines pairs() const {
    return {planes.outer, along_x ? rows : half(), along_x ? half() : columns};
  }
  /// Reflects an index beyond the ends back into range, about the first and the last sample.
  SOUNDER_SHARED I64 mirrored(I64 i) const {
    const I64 last = length() - 1;
    while (i < 0 || i > last) i = i < 0 ? -i : 2 * last - i;
    return i;
  }
};

template <class T>
struct Lift {
  const T* in;
  T* out;
  Subband band;
  bool inverse;

  SOUNDER_SHARED void operator()(I64 plane, I64 row, I64 column) const {
    const I64 pair = band.along_x ? column : row;
    const I64 start = band.planes.at(plane, band.along_x ? row : 0, band.along_x ? 0 : column);
    const I64 stride = band.along_x ? 1 : band.planes.inner;
    if (band.length() == 1) {
      out[start] = in[start];
      return;
    }
    const T steps[4] = {T(-1.586134342059924), T(-0.052980118572961), T(0.882911075530934),
                        T(0.443506852043971)};
    const T scale = T(1.230174104914001);
    // Samples 2 pair - 4 to 2 pair + 4 going forward, and one further on going back.
    T v[9];
    for (int n = 0; n < 9; ++n) {
      const I64 i = band.mirrored(2 * pair + n - (inverse ? 3 : 4));
      if (!inverse) {
        v[n] = in[start + i * stride];
      } else if (n % 2 == 1) {
        v[n] = in[start + i / 2 * stride] * scale;
      } else {
        v[n] = in[start + (band.half() + i / 2) * stride] / scale;
      }
    }
    for (int step = 0; step < 4; ++step) {
      const T factor = inverse ? -steps[3 - step] : steps[step];
      for (int n = step + 1; n < 8 - step; n += 2) v[n] += factor * (v[n - 1] + v[n + 1]);
    }
    out[start + (inverse ? 2 * pair : pair) * stride] =
        finite_or_missing(inverse ? v[3] : v[4] / scale);
    if (2 * pair + 1 == band.length()) return;
    out[start + (inverse ? 2 * pair + 1 : band.half() + pair) * stride] =
        finite_or_missing(inverse ? v[4] : v[5] * scale);
  }
};

/// Moves every coefficient beyond the approximation towards 0 by a threshold.
template <class T>
struct Shrink {
  T* values;
  Subband approximation;
  T threshold;

  SOUNDER_SHARED void operator()(I64 plane, I64 row, I64 column) const {
    if (row < approximation.rows && column < approximation.columns) return;
    T& v = values[approximation.planes.at(plane, row, column)];
    v = fabs(v) <= threshold ? T(0) : v - (v > 0 ? threshold : -threshold);
  }
};

}  // namespace sounder::kernel
