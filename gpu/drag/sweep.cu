// Finding the bundles that a move touches, and gathering their cells.

#include <thrust/iterator/counting_iterator.h>

#include <cub/device/device_select.cuh>

#include "gpu/device/moments.cuh"
#include "gpu/drag/operations.h"

namespace sounder::gpu {
namespace {

using kernel::Mark;
using kernel::Side;

/// Neighbouring bundles lie at about one height. So a warp looks through 32 edges at a time for
/// those that reach any of its bundles.
__global__ void find_sides(const kernel::Ring ring, const kernel::PlaneBounds* bounds, U32 count,
                           Side* sides) {
  const U32 bundle = blockIdx.x * kBundleThreads + threadIdx.x;
  kernel::PlaneBounds own = bundle < count ? bounds[bundle] : kernel::PlaneBounds();
  Side side = ring.screen(own);
  const bool open = side == Side::inside;
  if (__any_sync(kWholeWarp, open)) {
    kernel::PlaneBounds hull = open ? own : kernel::PlaneBounds();
    for (int apart = 16; apart > 0; apart /= 2) {
      hull.bottom = fminf(hull.bottom, __shfl_xor_sync(kWholeWarp, hull.bottom, apart));
      hull.top = fmaxf(hull.top, __shfl_xor_sync(kWholeWarp, hull.top, apart));
    }
    if (open) side = Side::outside;
    for (int first = 0; first < ring.vertex_count; first += 32) {
      const int e = first + threadIdx.x % 32;
      U32 edges = __ballot_sync(kWholeWarp, e < ring.vertex_count && ring.reaches(e, hull));
      for (; open && edges != 0; edges &= edges - 1)
        side = ring.past(first + __ffs(edges) - 1, own, side);
    }
  }
  if (bundle < count) sides[bundle] = side;
}

/// The last entry of `starts` must already hold the list's length.
__global__ void find_starts(const U32* firsts, U32 blocks, const U32* list, U32* starts) {
  const U32 block = blockIdx.x * kBundleThreads + threadIdx.x;
  if (block >= blocks) return;
  U32 low = 0;
  for (U32 high = starts[blocks]; low < high;) {
    const U32 middle = low + (high - low) / 2;
    if (list[middle] < firsts[block]) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  starts[block] = low;
}

/// A thread takes four cells.
template <class T>
__global__ void gather(const kernel::Picks picks, const __grid_constant__ kernel::Addressing input,
                       T* out) {
  const U32 first = (blockIdx.x * kBundleThreads + threadIdx.x) * 4;
  if (first >= picks.count * kBundleLength) return;
  const uint4 four = __ldcs(reinterpret_cast<const uint4*>(picks.numbers_of(first / kBundleLength) +
                                                           first % kBundleLength));
  const auto at = [&](U32 number) {
    const U32 cell = number & ~kernel::kPadding;
    return __ldcg(static_cast<const T*>(input.data) + (input.dense ? cell : input.offset(cell)));
  };
  struct alignas(16) Four {
    T a, b, c, d;
  };
  *reinterpret_cast<Four*>(out + first) = {at(four.x), at(four.y), at(four.z), at(four.w)};
}

/// A thread takes 16 bytes, of which a bundle has `length`.
__global__ void copy_bundles(const U32* bundles, U32 count, U32 length, const uint4* sorted,
                             uint4* out) {
  const U32 at = blockIdx.x * kBundleThreads + threadIdx.x;
  if (at < count * length)
    out[at] = __ldcs(sorted + U64{bundles[at / length]} * length + at % length);
}

/// A thread takes four cells, so eight threads share a word of `held`. Warps are whole.
__global__ void mark(const kernel::Picks picks, const float* condition, U32* held, Mark* marks) {
  const U32 first = (blockIdx.x * kBundleThreads + threadIdx.x) * 4;
  if (first >= picks.count * kBundleLength) return;
  const U64 start = picks.start_of(first / kBundleLength);
  const U32* numbers = picks.numbers + start;
  const bool padded = numbers[kBundleLength - 1] == kernel::kPadding;
  U32* word = held + (start + first % kBundleLength) / 32;
  const U32 shift = first % 32;
  const U32 was = *word >> shift;
  const float4 own = *reinterpret_cast<const float4*>(condition + first);
  const auto bit = [&](U32 i, float value) {
    const bool real = !padded || numbers[first % kBundleLength + i] != kernel::kPadding;
    return real && value == 1 ? U32{1} << i : 0;
  };
  const U32 is = bit(0, own.x) | bit(1, own.y) | bit(2, own.z) | bit(3, own.w);
  const auto of = [&](U32 i) {
    return static_cast<unsigned char>(kernel::mark_of((was >> i & 1) != 0, (is >> i & 1) != 0));
  };
  *reinterpret_cast<uchar4*>(marks + first) = {of(0), of(1), of(2), of(3)};
  U32 all = is << shift;
  for (int apart = 1; apart < 8; apart *= 2) all |= __shfl_xor_sync(kWholeWarp, all, apart);
  // The others have read the word by now.
  __syncwarp();
  if (shift == 0) *word = all;
}

template <class T>
__global__ void weigh(const Mark* marks, U32 cells, Mark wanted, const T* weights, T* out) {
  const U32 cell = blockIdx.x * kBundleThreads + threadIdx.x;
  if (cell >= cells) return;
  out[cell] = marks[cell] != wanted ? kernel::missing<T>() : weights != nullptr ? weights[cell] : 1;
}

}  // namespace

cudaError_t find_bundle_sides(const kernel::Ring& ring, const kernel::PlaneBounds* bounds,
                              U32 count, Side* sides, cudaStream_t stream) {
  find_sides<<<thread_blocks(count), kBundleThreads, 0, stream>>>(ring, bounds, count, sides);
  return cudaGetLastError();
}

cudaError_t list_bundles(const SidesChange& change, U32 count, const U32* firsts, U32 blocks,
                         U32* list, U32* starts, void* scratch, std::size_t& scratch_bytes,
                         cudaStream_t stream) {
  const cudaError_t status =
      cub::DeviceSelect::If(scratch, scratch_bytes, thrust::counting_iterator<U32>(0), list,
                            starts + blocks, count, change, stream);
  if (status != cudaSuccess || scratch == nullptr) return status;
  find_starts<<<thread_blocks(blocks), kBundleThreads, 0, stream>>>(firsts, blocks, list, starts);
  return cudaGetLastError();
}

cudaError_t gather_cells(const kernel::Picks& picks, const kernel::Addressing& input, bool wide,
                         void* out, cudaStream_t stream) {
  const unsigned blocks = thread_blocks(picks.cells() / 4);
  if (wide) {
    gather<<<blocks, kBundleThreads, 0, stream>>>(picks, input, static_cast<double*>(out));
  } else {
    gather<<<blocks, kBundleThreads, 0, stream>>>(picks, input, static_cast<float*>(out));
  }
  return cudaGetLastError();
}

cudaError_t copy_sorted_bundles(const kernel::Picks& picks, const void* sorted,
                                std::size_t cell_bytes, void* out, cudaStream_t stream) {
  const auto length = static_cast<U32>(kBundleLength * cell_bytes / sizeof(uint4));
  copy_bundles<<<thread_blocks(U64{picks.count} * length), kBundleThreads, 0, stream>>>(
      picks.bundles, picks.count, length, static_cast<const uint4*>(sorted),
      static_cast<uint4*>(out));
  return cudaGetLastError();
}

cudaError_t mark_cells(const kernel::Picks& picks, const float* condition, U32* held, Mark* marks,
                       cudaStream_t stream) {
  mark<<<thread_blocks(picks.cells() / 4), kBundleThreads, 0, stream>>>(picks, condition, held,
                                                                        marks);
  return cudaGetLastError();
}

cudaError_t weigh_marked(const Mark* marks, U32 cells, Mark wanted, const double* weights,
                         void* out, cudaStream_t stream) {
  const unsigned blocks = thread_blocks(cells);
  if (weights != nullptr) {
    weigh<<<blocks, kBundleThreads, 0, stream>>>(marks, cells, wanted, weights,
                                                 static_cast<double*>(out));
  } else {
    weigh<float><<<blocks, kBundleThreads, 0, stream>>>(marks, cells, wanted, nullptr,
                                                        static_cast<float*>(out));
  }
  return cudaGetLastError();
}

}  // namespace sounder::gpu
