#include "core/cpu/cpu_correlation.h"

#include <tbb/parallel_for.h>

#include <numeric>
#include <span>

#include "core/cpu/cpu_products.h"
#include "core/cpu/host_buffer.h"

namespace sounder::cpu {
namespace {

using kernel::U32;

template <class T>
void find_all_places(const T* values, const T* sorted, U32 size, U32* places) {
  constexpr U32 kTogether = 32;
  tbb::parallel_for(U32{0}, size / kTogether, [&](U32 group) {
    const U32 first = group * kTogether;
    kernel::find_places<kTogether>(sorted, size, values + first, places + first);
  });
  for (U32 i = size - size % kTogether; i < size; ++i) {
    kernel::find_places<1>(sorted, size, values + i, places + i);
  }
}

BufferPtr rank(const Buffer& buffer, const kernel::BlockValues& weights) {
  const auto size = static_cast<U32>(buffer.size());
  const auto* places = static_cast<const U32*>(buffer.data());
  // The table is accessed at random, so it lies in huge pages and is prefetched.
  constexpr U32 kAhead = 32;
  const HostBuffer sums(Element::f64, Index{size} + 1);
  const std::span below(sums.as<double>(), sums.size());
  const auto fetch = [&](U32 cell) {
    if (cell + kAhead < size && places[cell + kAhead] < size)
      __builtin_prefetch(&below[places[cell + kAhead]]);
  };
  for (U32 cell = 0; cell < size; ++cell) {
    fetch(cell);
    const double weight = weights.weight(cell);
    if (weight > 0) below[places[cell] + 1] += weight;
  }
  std::partial_sum(below.begin(), below.end(), below.begin());
  auto ranks = std::make_shared<HostBuffer>(Element::f32, size);
  for (U32 cell = 0; cell < size; ++cell) {
    fetch(cell);
    if (weights.weight(cell) > 0)
      ranks->as<float>()[cell] = kernel::mid_rank(below.data(), size, places[cell]);
  }
  return ranks;
}

class CpuCorrelation final : public CorrelationKernels {
 public:
  std::unique_ptr<ProductSums> multiply(const Columns& columns) override {
    return make_product_sums(columns);
  }

  BufferPtr places(const Buffer& values, const Buffer& sorted) override {
    auto found = std::make_shared<HostBuffer>(Element::word, values.size());
    const auto find_as = [&]<class T>(T) {
      find_all_places(static_cast<const T*>(values.data()), static_cast<const T*>(sorted.data()),
                      static_cast<U32>(values.size()), found->as<U32>());
    };
    values.element() == Element::f32 ? find_as(float{}) : find_as(double{});
    return found;
  }

  std::vector<BufferPtr> ranks(const std::vector<BufferPtr>& places,
                               const kernel::BlockValues& weights) override {
    std::vector<BufferPtr> all(places.size());
    tbb::parallel_for(std::size_t{0}, places.size(),
                      [&](std::size_t v) { all[v] = rank(*places[v], weights); });
    return all;
  }
};

}  // namespace

std::unique_ptr<CorrelationKernels> make_correlation_kernels() {
  return std::make_unique<CpuCorrelation>();
}

}  // namespace sounder::cpu
