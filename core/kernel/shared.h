#pragma once

// The headers of this folder hold the per-cell arithmetic of both back ends. The host compiler,
// nvcc and NVRTC all read them, and NVRTC has no standard library.

#ifndef __CUDACC_RTC__
#include <math.h>
#endif

#ifdef __CUDACC__
#define SOUNDER_SHARED __host__ __device__ __forceinline__
#else
#define SOUNDER_SHARED inline __attribute__((always_inline))
#endif

namespace sounder::kernel {

using U8 = unsigned char;
using U32 = unsigned int;
using U64 = unsigned long long;

template <class T>
SOUNDER_SHARED T missing() {
#ifdef __CUDA_ARCH__
  return static_cast<T>(__int_as_float(0x7fc00000));
#else
  return static_cast<T>(NAN);
#endif
}

template <class T>
SOUNDER_SHARED bool present(T value) {
  return value == value;  // NOLINT(misc-redundant-expression)
}

/// `value` if it is finite, else missing. Nothing rounds here, so fusing the two steps is safe.
template <class T>
SOUNDER_SHARED T finite_or_missing(T value) {
#ifdef __CUDA_ARCH__
  return fma(value, T(0), value);
#else
  return value * T(0) + value;
#endif
}

/// Whether a condition is neither zero nor missing.
template <class T>
SOUNDER_SHARED bool holds(T condition) {
  return fabs(condition) > T(0);
}

}  // namespace sounder::kernel
