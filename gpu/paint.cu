#include "core/kernel/outline.h"
#include "gpu/operations.h"

namespace sounder::gpu {
namespace {

__global__ void paint(const kernel::Shader shader, const kernel::Rgba* under, kernel::Rgba* image) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= shader.width || y >= shader.height) return;
  const long long at = static_cast<long long>(y) * shader.width + x;
  image[at] = kernel::painted(shader, x, y, under != nullptr ? under[at] : 0);
}

}  // namespace

cudaError_t paint_image(const kernel::Shader& shader, const kernel::Rgba* under,
                        kernel::Rgba* image, cudaStream_t stream) {
  const dim3 threads(32, 8);
  const dim3 blocks((shader.width + 31) / 32, (shader.height + 7) / 8);
  paint<<<blocks, threads, 0, stream>>>(shader, under, image);
  return cudaGetLastError();
}

}  // namespace sounder::gpu
