#include "gpu/device/moments.cuh"
#include "gpu/operations.h"

namespace sounder::gpu {
namespace {

constexpr int kThreads = 256;

__global__ void summarize(const void* bins, kernel::Element element, long long size,
                          kernel::Moments* partials) {
  kernel::Moments own{};
  for (long long i = blockIdx.x * kThreads + threadIdx.x; i < size; i += gridDim.x * kThreads) {
    const double value = kernel::element_at(bins, element, i);
    if (kernel::holds(value)) own.add(value);
  }
  merge_block(own, partials + blockIdx.x);
}

__global__ void merge(const kernel::Moments* partials, int length, kernel::Moments* totals) {
  kernel::Moments own{};
  for (int i = threadIdx.x; i < length; i += kThreads) own.merge(partials[blockIdx.x * length + i]);
  merge_block(own, totals + blockIdx.x);
}

}  // namespace

cudaError_t summarize_bins(const void* bins, kernel::Element element, long long size,
                           kernel::Moments* partials, int blocks, cudaStream_t stream) {
  summarize<<<blocks, kThreads, 0, stream>>>(bins, element, size, partials);
  return cudaGetLastError();
}

cudaError_t merge_partials(const kernel::Moments* partials, int groups, int length,
                           kernel::Moments* totals, cudaStream_t stream) {
  merge<<<groups, kThreads, 0, stream>>>(partials, length, totals);
  return cudaGetLastError();
}

}  // namespace sounder::gpu
