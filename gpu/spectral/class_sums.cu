// No atomics, so the sums are the same in every run.

#include <algorithm>

#include "gpu/spectral/operations.h"

namespace sounder::gpu {
namespace {

using kernel::BandSums;

constexpr int kThreads = 256;
/// A block reads each pixel's label once for this many bands.
constexpr int kBands = 8;

int band_groups(const kernel::Strip& strip) { return (strip.band_count + kBands - 1) / kBands; }

/// A block for each group of bands, each class and each part of the pixels.
__global__ void sum_class(const kernel::Strip strip, const float* labels, BandSums* parts) {
  __shared__ BandSums sums[kThreads];
  const int first = blockIdx.x * kBands;
  const int count = min(kBands, strip.band_count - first);
  const auto wanted = static_cast<float>(blockIdx.y);
  BandSums own[kBands] = {};
  const float* values[kBands];
#pragma unroll
  for (int b = 0; b < kBands; ++b) values[b] = strip.band(first + min(b, count - 1));
  for (int pixel = blockIdx.z * kThreads + threadIdx.x; pixel < strip.pixels;
       pixel += gridDim.z * kThreads) {
    if (labels != nullptr && labels[pixel] != wanted) continue;
#pragma unroll
    for (int b = 0; b < kBands; ++b) own[b].add(values[b][pixel]);
  }
  BandSums* out = parts + (blockIdx.z * gridDim.y + blockIdx.y) * strip.band_count + first;
#pragma unroll
  for (int b = 0; b < kBands; ++b) {
    sums[threadIdx.x] = own[b];
    for (int half = kThreads / 2; half > 0; half /= 2) {
      __syncthreads();
      if (threadIdx.x < half) sums[threadIdx.x].merge(sums[threadIdx.x + half]);
    }
    if (threadIdx.x == 0 && b < count) out[b] = sums[0];
    __syncthreads();
  }
}

/// Merges all parts into the first.
__global__ void merge_parts(BandSums* parts, int length, int count) {
  const int at = blockIdx.x * kThreads + threadIdx.x;
  if (at >= length) return;
  BandSums total = parts[at];
  for (int part = 1; part < count; ++part) total.merge(parts[part * length + at]);
  parts[at] = total;
}

}  // namespace

int class_parts(const kernel::Strip& strip, int classes) {
  constexpr int kEnoughBlocks = 1024;
  const int wanted = kEnoughBlocks / (band_groups(strip) * classes);
  return std::max(1, std::min({wanted, strip.pixels / (16 * kThreads), 128}));
}

cudaError_t sum_band_classes(const kernel::Strip& strip, const float* labels, int classes,
                             BandSums* parts, cudaStream_t stream) {
  const int count = class_parts(strip, classes);
  const int length = classes * strip.band_count;
  sum_class<<<dim3(band_groups(strip), classes, count), kThreads, 0, stream>>>(strip, labels,
                                                                               parts);
  merge_parts<<<(length + kThreads - 1) / kThreads, kThreads, 0, stream>>>(parts, length, count);
  return cudaGetLastError();
}

}  // namespace sounder::gpu
