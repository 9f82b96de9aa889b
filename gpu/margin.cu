#include "gpu/operations.h"

namespace sounder::gpu {
namespace {

/// One warp for each sum.
template <class T>
__global__ void margin(const T* bins, long long line_stride, long long step, int length, T* sums) {
  T sum = 0;
  for (int i = threadIdx.x; i < length; i += 32) sum += bins[blockIdx.x * line_stride + i * step];
  for (int apart = 16; apart > 0; apart /= 2) sum += __shfl_down_sync(0xffffffff, sum, apart);
  if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

template <class T>
void launch(const void* bins, int columns, int rows, bool of_columns, void* sums,
            cudaStream_t stream) {
  margin<<<of_columns ? columns : rows, 32, 0, stream>>>(
      static_cast<const T*>(bins), of_columns ? 1 : columns, of_columns ? columns : 1,
      of_columns ? rows : columns, static_cast<T*>(sums));
}

}  // namespace

cudaError_t sum_margin(const void* bins, kernel::Element element, int columns, int rows,
                       bool of_columns, void* sums, cudaStream_t stream) {
  const auto typed = element == kernel::Element::count ? launch<kernel::U64> : launch<double>;
  typed(bins, columns, rows, of_columns, sums, stream);
  return cudaGetLastError();
}

}  // namespace sounder::gpu
