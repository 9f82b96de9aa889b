#pragma once

// Launchers of the kernels that nvcc compiles, one .cu file each. They return at once.

#include <cuda_runtime_api.h>

#include "core/kernel/lasso.h"
#include "core/kernel/moments.h"
#include "core/kernel/shade.h"

namespace sounder::gpu {

/// Fills the lasso's tables from its vertices.
template <class T>
cudaError_t classify_lasso(const kernel::Lasso<T>& lasso, cudaStream_t stream);

/// Merges the bins that aren't zero into `blocks` partials.
cudaError_t summarize_bins(const void* bins, kernel::Element element, long long size,
                           kernel::Moments* partials, int blocks, cudaStream_t stream);

/// Merges each of `groups` runs of `length` partials into one of `totals`.
cudaError_t merge_partials(const kernel::Moments* partials, int groups, int length,
                           kernel::Moments* totals, cudaStream_t stream);

/// Sums each column, or else each row, of counts or doubles.
cudaError_t sum_margin(const void* bins, kernel::Element element, int columns, int rows,
                       bool of_columns, void* sums, cudaStream_t stream);

/// `under` may be null.
cudaError_t paint_image(const kernel::Shader& shader, const kernel::Rgba* under,
                        kernel::Rgba* image, cudaStream_t stream);

}  // namespace sounder::gpu
