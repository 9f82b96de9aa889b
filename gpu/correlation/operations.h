#pragma once

#include <cuda_runtime_api.h>

#include "core/compute/line_step.h"
#include "core/kernel/products.h"

namespace sounder::gpu {

/// Variables over one block, and their sums as kernel::product_at lays them out.
struct ProductArguments {
  const kernel::BlockValues* variables;
  int count;
  kernel::BlockValues weights;
  bool weighted;
  double* sums;
};

/// Sets the origins among the sums. `scratch` has a word for each variable, and one more.
cudaError_t find_origins(const ProductArguments& arguments, kernel::U32 cells, kernel::U32* scratch,
                         int multiprocessors, cudaStream_t stream);
/// Adds the cells from `first` to before `end`.
cudaError_t add_products(const ProductArguments& arguments, kernel::U32 first, kernel::U32 end,
                         int multiprocessors, cudaStream_t stream);
/// The same, far faster, for two to that many variables.
constexpr int kFewVariables = 4;
cudaError_t add_few_products(const ProductArguments& arguments, kernel::U32 first, kernel::U32 end,
                             int multiprocessors, cudaStream_t stream);
/// The same for variables that are all floats, with hardly any doubles. The sums hold only if
/// kernel::floats_sufficed says so.
cudaError_t add_float_products(const ProductArguments& arguments, kernel::U32 first,
                               kernel::U32 end, int multiprocessors, cudaStream_t stream);

template <class T>
cudaError_t place_values(const T* values, const T* sorted, kernel::U32 size, kernel::U32* places,
                         cudaStream_t stream);
/// `below` is room for `size` + 1 doubles. Without `scratch`, it only sets `scratch_bytes`.
cudaError_t rank_places(const kernel::U32* places, kernel::U32 size,
                        const kernel::BlockValues& weights, double* below, void* scratch,
                        size_t& scratch_bytes, float* ranks, cudaStream_t stream);

cudaError_t run_line_step(const LineStep& step, int rows, int columns, cudaStream_t stream);

}  // namespace sounder::gpu
