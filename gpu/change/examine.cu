// A thread examines one cell.

#include "gpu/change/operations.h"

namespace sounder::gpu {
namespace {

constexpr int kExaminers = 128;

template <class T>
__global__ void examine(const T* values, change::Examination examination, std::int64_t first,
                        int count, double* room) {
  const int own = blockIdx.x * kExaminers + threadIdx.x;
  if (own < count) examination(values, first + own, room + own, count);
}

}  // namespace

template <class T>
cudaError_t examine_cells(const T* values, const change::Examination& examination,
                          std::int64_t first, int count, double* room, cudaStream_t stream) {
  examine<<<(count + kExaminers - 1) / kExaminers, kExaminers, 0, stream>>>(values, examination,
                                                                            first, count, room);
  return cudaGetLastError();
}

template cudaError_t examine_cells(const float*, const change::Examination&, int64_t, int, double*,
                                   cudaStream_t);
template cudaError_t examine_cells(const double*, const change::Examination&, int64_t, int, double*,
                                   cudaStream_t);

}  // namespace sounder::gpu
