#include "gpu/operations.h"

namespace sounder::gpu {
namespace {

template <class T>
__global__ void classify(const kernel::Lasso<T> lasso) {
  lasso.classify_row(static_cast<int>(blockIdx.x));
}

}  // namespace

template <class T>
cudaError_t classify_lasso(const kernel::Lasso<T>& lasso, cudaStream_t stream) {
  // Rows branch differently, so each gets a warp to itself.
  classify<<<kernel::kLassoTiles, 1, 0, stream>>>(lasso);
  return cudaGetLastError();
}

template cudaError_t classify_lasso(const kernel::Lasso<float>&, cudaStream_t);
template cudaError_t classify_lasso(const kernel::Lasso<double>&, cudaStream_t);

}  // namespace sounder::gpu
