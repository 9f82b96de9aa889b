#include "gpu/arrays/operations.h"

namespace sounder::gpu {
namespace {

using kernel::I64;

constexpr int kThreads = 256;

/// `Count` is 32 bits wide where that is enough, since 64-bit division is slow.
template <class Count, class Step>
__global__ void run_step(const Step step, Count length, Count inner, I64 size) {
  const I64 place = I64{blockIdx.x} * kThreads + threadIdx.x;
  if (place >= size) return;
  const Count row = static_cast<Count>(place) / inner;
  step(row / length, row % length, static_cast<Count>(place) % inner);
}

}  // namespace

cudaError_t run_array_step(const ArrayStep& step, const kernel::Lines& places,
                           cudaStream_t stream) {
  const I64 size = places.size();
  if (size == 0) return cudaSuccess;
  const auto blocks = static_cast<unsigned>((size + kThreads - 1) / kThreads);
  std::visit(
      [&](const auto& own) {
        if (size < I64{1} << 32) {
          run_step<kernel::U32>
              <<<blocks, kThreads, 0, stream>>>(own, places.length, places.inner, size);
        } else {
          run_step<I64><<<blocks, kThreads, 0, stream>>>(own, places.length, places.inner, size);
        }
      },
      step);
  return cudaGetLastError();
}

}  // namespace sounder::gpu
