#pragma once

#include "core/kernel/shared.h"

namespace sounder::kernel {

/// A lookup table whose entries cover equal parts of the range 0 to 1.
struct Lookup {
  const float* entries;
  int size;

  template <class T>
  SOUNDER_SHARED T at(T share) const {
    if (!present(share)) return share;
    return entries[static_cast<int>(fmin(fmax(share, T(0)) * T(size), T(size - 1)))];
  }
};

}  // namespace sounder::kernel
