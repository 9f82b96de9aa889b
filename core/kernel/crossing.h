#pragma once

#include "core/kernel/lines.h"

namespace sounder::kernel {

/// Interpolates `in` to where `apart` is first 0 along a line. Called once a line.
template <class T>
struct Crossing {
  const T* in;
  const double* apart;
  Lines lines;
  bool from_last;
  T* out;

  SOUNDER_SHARED void operator()(I64 o, I64 /*i*/, I64 n) const {
    double result = missing<double>();
    I64 above = -1;
    for (I64 step = 0; step < lines.length; ++step) {
      const I64 at = lines.at(o, from_last ? lines.length - 1 - step : step, n);
      if (!present(apart[at])) continue;
      if (apart[at] == 0) {
        result = in[at];
        break;
      }
      if (above >= 0 && (apart[at] < 0) != (apart[above] < 0)) {
        const double first = in[above];
        result = first + (in[at] - first) * (apart[above] / (apart[above] - apart[at]));
        break;
      }
      above = at;
    }
    out[o * lines.inner + n] = finite_or_missing(static_cast<T>(result));
  }
};

}  // namespace sounder::kernel
