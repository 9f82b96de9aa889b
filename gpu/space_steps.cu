#include "gpu/space_launch.h"

namespace sounder::gpu {
namespace {

constexpr int kThreads = 128;
constexpr unsigned kWarp = 0xffffffff;

template <class Step>
__global__ void for_each(const Step step, long long first, long long end) {
  const long long at = first + static_cast<long long>(blockIdx.x) * kThreads + threadIdx.x;
  if (at < end) step(at);
}

/// Each thread answers for one word, but a warp reads its words together, a point to a thread.
template <class T>
__global__ void classify(const kernel::Words words, T level, long long first, long long end) {
  const long long at = first + static_cast<long long>(blockIdx.x) * kThreads + threadIdx.x;
  const int lane = threadIdx.x % kernel::kWordBits;
  const kernel::Points& points = words.points;
  // A thread beyond the end asks for a word beyond its row, of which nothing is read.
  const kernel::Words::Place place = words.place(at < end ? at : first);
  const auto own_row = reinterpret_cast<unsigned long long>(points.row<T>(place.j, place.k));
  const int own_column = at < end ? place.word * kernel::kWordBits : points.size[0];
  constexpr int kInFlight = 8;
  kernel::Signs own{0, 0};
  for (int batch = 0; batch < kernel::kWordBits; batch += kInFlight) {
    T values[kInFlight];
#pragma unroll
    for (int w = 0; w < kInFlight; ++w) {
      const T* row = reinterpret_cast<const T*>(__shfl_sync(kWarp, own_row, batch + w));
      const int i = __shfl_sync(kWarp, own_column, batch + w) + lane;
      values[w] =
          i < points.size[0] ? __ldg(row + (i == points.columns ? 0 : i)) : kernel::missing<T>();
    }
#pragma unroll
    for (int w = 0; w < kInFlight; ++w) {
      const kernel::Signs signs{__ballot_sync(kWarp, values[w] >= level),
                                __ballot_sync(kWarp, kernel::present(values[w]))};
      if (lane == batch + w) own = signs;
    }
  }
  if (at < end) words.signs[at] = own;
}

struct Launch {
  long long first;
  long long end;
  cudaStream_t stream;

  unsigned blocks() const { return static_cast<unsigned>((end - first + kThreads - 1) / kThreads); }

  template <class Step>
  void operator()(const Step& step) const {
    for_each<<<blocks(), kThreads, 0, stream>>>(step, first, end);
  }

  void operator()(const kernel::Classify& step) const {
    if (step.words.points.element == kernel::Element::f32) {
      classify<float><<<blocks(), kThreads, 0, stream>>>(step.words, step.level, first, end);
    } else {
      classify<double><<<blocks(), kThreads, 0, stream>>>(step.words, step.level, first, end);
    }
  }
};

}  // namespace

cudaError_t launch_step(const SpaceStep& step, long long first, long long count,
                        cudaStream_t stream) {
  std::visit(Launch{first, first + count, stream}, step);
  return cudaGetLastError();
}

}  // namespace sounder::gpu
