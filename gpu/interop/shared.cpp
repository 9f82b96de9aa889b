#include <cuda_gl_interop.h>

#include <algorithm>
#include <functional>
#include <vector>

#include "gpu/device.h"
#include "gpu/gpu.h"

namespace sounder::gpu {
namespace {

class Registered final : public SharedObject {
 public:
  /// Queues a copy into the mapped resource.
  using Copy = std::function<cudaError_t(cudaGraphicsResource_t, const Buffer&, cudaStream_t)>;

  Registered(cudaGraphicsResource_t resource, Copy copy)
      : resource_(resource), copy_(std::move(copy)) {}

  ~Registered() override {
    cudaGraphicsUnregisterResource(resource_);
    if (stream_ != nullptr) cudaStreamDestroy(stream_);
  }

  struct Handover {
    Registered* to;
    const Buffer* contents;
  };
  /// Set while `fill_together` runs.
  static inline thread_local std::vector<Handover>* waiting = nullptr;

  void fill(const Buffer& contents) override {
    const Handover own{this, &contents};
    waiting != nullptr ? waiting->push_back(own) : hand_over({own});
  }

  static void hand_over(const std::vector<Handover>& all) {
    if (all.empty()) return;
    cudaStream_t stream = all.front().to->stream();
    std::vector<cudaGraphicsResource_t> resources(all.size());
    std::ranges::transform(all, resources.begin(),
                           [](const Handover& own) { return own.to->resource_; });
    const int count = static_cast<int>(all.size());
    check(cudaGraphicsMapResources(count, resources.data(), stream), kDoing);
    cudaError_t status = cudaSuccess;
    for (const auto& [to, contents] : all) {
      if (status == cudaSuccess) status = to->copy_(to->resource_, *contents, stream);
    }
    check(cudaGraphicsUnmapResources(count, resources.data(), stream), kDoing);
    check(status, kDoing);
    // The caller may let go of the contents, which are freed in another stream's order.
    check(cudaStreamSynchronize(stream), kDoing);
  }

 private:
  static constexpr const char* kDoing = "handing a picture to OpenGL";

  /// A separate stream with high priority, so that the copy doesn't queue behind the next frame.
  cudaStream_t stream() {
    if (stream_ != nullptr) return stream_;
    int least = 0;
    int greatest = 0;
    check(cudaDeviceGetStreamPriorityRange(&least, &greatest), kDoing);
    check(cudaStreamCreateWithPriority(&stream_, cudaStreamNonBlocking, greatest), kDoing);
    return stream_;
  }

  cudaGraphicsResource_t resource_;
  Copy copy_;
  cudaStream_t stream_ = nullptr;
};

}  // namespace

void fill_together(const std::function<void()>& fill) {
  std::vector<Registered::Handover> all;
  Registered::waiting = &all;
  std::exception_ptr error;
  try {
    fill();
  } catch (const std::exception&) {
    error = std::current_exception();
  }
  Registered::waiting = nullptr;
  Registered::hand_over(all);
  if (error) std::rethrow_exception(error);
}

std::unique_ptr<SharedObject> share_texture(unsigned texture, int width, int height) {
  cudaGraphicsResource_t resource = nullptr;
  if (cudaGraphicsGLRegisterImage(&resource, texture, GL_TEXTURE_2D,
                                  cudaGraphicsRegisterFlagsWriteDiscard) != cudaSuccess) {
    cudaGetLastError();
    return nullptr;
  }
  const std::size_t row_bytes = width * sizeof(kernel::Rgba);
  return std::make_unique<Registered>(
      resource, [=](auto mapped, const Buffer& pixels, auto stream) {
        cudaArray_t array = nullptr;
        const cudaError_t status = cudaGraphicsSubResourceGetMappedArray(&array, mapped, 0, 0);
        if (status != cudaSuccess) return status;
        return cudaMemcpy2DToArrayAsync(array, 0, 0, pixels.data(), row_bytes, row_bytes, height,
                                        cudaMemcpyDeviceToDevice, stream);
      });
}

std::unique_ptr<SharedObject> share_buffer(unsigned buffer) {
  cudaGraphicsResource_t resource = nullptr;
  if (cudaGraphicsGLRegisterBuffer(&resource, buffer, cudaGraphicsRegisterFlagsWriteDiscard) !=
      cudaSuccess) {
    cudaGetLastError();
    return nullptr;
  }
  return std::make_unique<Registered>(resource, [](auto mapped, const Buffer& words, auto stream) {
    void* to = nullptr;
    std::size_t room = 0;
    const cudaError_t status = cudaGraphicsResourceGetMappedPointer(&to, &room, mapped);
    if (status != cudaSuccess) return status;
    if (room < words.bytes()) return cudaErrorInvalidValue;
    return cudaMemcpyAsync(to, words.data(), words.bytes(), cudaMemcpyDeviceToDevice, stream);
  });
}

}  // namespace sounder::gpu
