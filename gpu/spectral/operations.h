#pragma once

// Launchers of the kernels of spectral::Kernels. They return at once.

#include <cuda_runtime_api.h>

#include "core/spectral/step.h"

namespace sounder::gpu {

cudaError_t run_pixel_step(const spectral::PixelStep& step, int first, int count,
                           cudaStream_t stream);

cudaError_t measure_neighbours(const kernel::AmeeTile& tile, int first, int count,
                               cudaStream_t stream);

int class_parts(const kernel::Strip& strip, int classes);
/// `parts` has room for that many sets of sums, and the first gets the totals.
cudaError_t sum_band_classes(const kernel::Strip& strip, const float* labels, int classes,
                             kernel::BandSums* parts, cudaStream_t stream);

/// Into how many runs of pixels the products of a square of that side are best cut.
int product_parts(int side);
/// `products` has room for a square for each part, and gets their sum in the first.
cudaError_t sum_band_products(const kernel::Strip& strip, bool differences, double* products,
                              cudaStream_t stream);

}  // namespace sounder::gpu
