#include "core/cpu/cpu_arrays.h"

#include <hwy/contrib/sort/vqsort.h>
#include <tbb/parallel_for.h>

#include <algorithm>

#include "core/cpu/cpu_sums.h"
#include "core/cpu/host_buffer.h"

namespace sounder::cpu {
namespace {

using kernel::I64;

/// By value, so that no store can alias the step.
template <class Step>
void run_places(Step step, kernel::Lines places, I64 first, I64 end) {
  const I64 row = places.inner == 1 ? places.length : places.inner;
  while (first < end) {
    const I64 outer = first / places.inner / places.length;
    const I64 begin = first % row;
    const I64 stop = std::min(row, begin + end - first);
    if (places.inner == 1) {
      for (I64 i = begin; i < stop; ++i) step(outer, i, 0);
    } else {
      const I64 i = first / places.inner % places.length;
      for (I64 n = begin; n < stop; ++n) step(outer, i, n);
    }
    first += stop - begin;
  }
}

/// Runs the step in vector loops if it sums lines that are long or many enough. Returns whether it
/// did.
template <class T>
bool sum_in_vectors(const ArrayStep& step) {
  using Kind = kernel::Tally::Kind;
  constexpr I64 kLeastCells = 16;
  const auto* own = std::get_if<kernel::Reduce<T>>(&step);
  if (own == nullptr || own->lines.length == 0 ||
      (own->kind != Kind::sum && own->kind != Kind::mean && own->kind != Kind::count) ||
      (own->lines.inner == 1 ? own->lines.length : own->lines.inner) < kLeastCells)
    return false;
  sum_lines(*own);
  return true;
}

class CpuArrays final : public ArrayKernels {
 public:
  void run(const ArrayStep& step, const kernel::Lines& places) override {
    if (sum_in_vectors<float>(step) || sum_in_vectors<double>(step)) return;
    tbb::parallel_for(tbb::blocked_range<I64>(0, places.size(), 64), [&](const auto& range) {
      std::visit([&](const auto& own) { run_places(own, places, range.begin(), range.end()); },
                 step);
    });
  }

  BufferPtr sort(const Buffer& values) override {
    const auto sorted = std::make_shared<HostBuffer>(values.element(), values.size());
    const auto sort_as = [&]<class T>(T) {
      const T* in = static_cast<const T*>(values.data());
      T* out = sorted->as<T>();
      T* end = std::copy_if(in, in + values.size(), out, [](T v) { return kernel::present(v); });
      std::fill(end, out + values.size(), kernel::missing<T>());
      // Highway 1.0 crashes on zeros of both signs. The sum turns −0 into 0.
      std::transform(out, end, out, [](T v) { return v + T(0); });
      hwy::Sorter()(out, end - out, hwy::SortAscending());
    };
    values.element() == Element::f32 ? sort_as(float{}) : sort_as(double{});
    return sorted;
  }
};

}  // namespace

std::unique_ptr<ArrayKernels> make_array_kernels() { return std::make_unique<CpuArrays>(); }

}  // namespace sounder::cpu
