#include <cuda_gl_interop.h>

#include "gpu/device.h"
#include "gpu/gpu.h"

namespace sounder::gpu {
namespace {

class RegisteredTexture final : public SharedTexture {
 public:
  RegisteredTexture(cudaGraphicsResource_t resource, int width, int height)
      : resource_(resource), row_bytes_(width * sizeof(kernel::Rgba)), rows_(height) {}

  ~RegisteredTexture() override {
    cudaGraphicsUnregisterResource(resource_);
    if (stream_ != nullptr) cudaStreamDestroy(stream_);
  }

  void fill(const Buffer& pixels) override {
    constexpr const char* kDoing = "handing a picture to OpenGL";
    // A stream of its own, with priority, so that the copy doesn't queue behind the next frame.
    if (stream_ == nullptr) {
      int least = 0;
      int greatest = 0;
      check(cudaDeviceGetStreamPriorityRange(&least, &greatest), kDoing);
      check(cudaStreamCreateWithPriority(&stream_, cudaStreamNonBlocking, greatest), kDoing);
    }
    check(cudaGraphicsMapResources(1, &resource_, stream_), kDoing);
    cudaArray_t array = nullptr;
    cudaError_t status = cudaGraphicsSubResourceGetMappedArray(&array, resource_, 0, 0);
    if (status == cudaSuccess) {
      status = cudaMemcpy2DToArrayAsync(array, 0, 0, pixels.data(), row_bytes_, row_bytes_, rows_,
                                        cudaMemcpyDeviceToDevice, stream_);
    }
    check(cudaGraphicsUnmapResources(1, &resource_, stream_), kDoing);
    check(status, kDoing);
    // The caller may let go of the pixels, which are freed in another stream's order.
    check(cudaStreamSynchronize(stream_), kDoing);
  }

 private:
  cudaGraphicsResource_t resource_;
  cudaStream_t stream_ = nullptr;
  std::size_t row_bytes_;
  std::size_t rows_;
};

}  // namespace

std::unique_ptr<SharedTexture> share_texture(unsigned texture, int width, int height) {
  cudaGraphicsResource_t resource = nullptr;
  if (cudaGraphicsGLRegisterImage(&resource, texture, GL_TEXTURE_2D,
                                  cudaGraphicsRegisterFlagsWriteDiscard) != cudaSuccess) {
    cudaGetLastError();
    return nullptr;
  }
  return std::make_unique<RegisteredTexture>(resource, width, height);
}

}  // namespace sounder::gpu
