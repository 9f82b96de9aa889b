#include <fmt/core.h>

#include "gpu/arrays/cuda_arrays.h"
#include "gpu/change/cuda_change.h"
#include "gpu/correlation/cuda_correlation.h"
#include "gpu/cuda_scan.h"
#include "gpu/drag/cuda_bundles.h"
#include "gpu/filters/cuda_filters.h"
#include "gpu/gpu.h"
#include "gpu/operations.h"
#include "gpu/space.h"
#include "gpu/spectral/cuda_spectral.h"
#include "gpu/uploader.h"

namespace sounder::gpu {
namespace {

class CudaBackend final : public Backend {
 public:
  CudaBackend(std::size_t memory_cap, Summation summation)
      : device_(std::make_shared<Device>(memory_cap, summation)), kernels_(device_) {
    provide(make_array_kernels(device_));
    provide(make_bundle_kernels(device_));
    provide(make_space_kernels(device_));
    provide(make_change_kernels(device_));
    provide<FilterKernels>(std::make_unique<CudaFilters>(device_));
    provide(make_spectral_kernels(device_));
    provide(make_correlation_kernels(device_));
    provide(make_fourier_kernels(device_));
  }

  std::string_view name() const override { return "cuda"; }
  std::string description() const override {
    return fmt::format("CUDA, {}", device_->properties().name);
  }
  Buffer::Location location() const override { return Buffer::Location::device; }
  /// Seven eighths of the memory. The rest is for results and for OpenGL.
  std::size_t capacity() const override { return device_->memory() / 8 * 7; }
  Index block_cells() const override { return Index{1} << 27; }
  Traffic traffic() const override {
    Traffic all = device_->traffic();
    all.to_device += uploader_.bytes_sent();
    return all;
  }

  std::shared_ptr<Buffer> allocate(Element element, Index size) override {
    return std::make_shared<DeviceBuffer>(device_, element, size);
  }

  BufferPtr upload(Element element, Index size, const void* data) override {
    const auto buffer = allocate(element, size);
    device_->upload(buffer->data(), data, buffer->bytes());
    return buffer;
  }

  void load(const Field& field, const Box& box, Buffer& buffer, Index offset) override {
    uploader_.load(field, box, buffer, offset);
  }

  std::unique_ptr<Scan> scan(const Pass& pass) override {
    return make_scan(device_, kernels_, lassos_, pass);
  }

  Moments summarize(const Buffer& bins) override {
    const Partials partials(device_, 1);
    check(summarize_bins(bins.data(), bins.element(), bins.size(), partials.of(0),
                         partials.length(), device_->stream()),
          "summarising bins");
    return partials.merge().front();
  }

  BufferPtr margin(const Buffer& bins, int columns, bool of_columns) override {
    const int rows = static_cast<int>(bins.size() / columns);
    const auto sums = allocate(bins.element(), of_columns ? columns : rows);
    check(sum_margin(bins.data(), bins.element(), columns, rows, of_columns, sums->data(),
                     device_->stream()),
          "summing bins");
    return sums;
  }

  BufferPtr paint(const kernel::Shader& shader, const Buffer* under) override {
    const auto image = DeviceBuffer::of<kernel::Rgba>(device_, Index{shader.width} * shader.height);
    const auto* beneath =
        under != nullptr ? static_cast<const kernel::Rgba*>(under->data()) : nullptr;
    check(paint_image(shader, beneath, image->as<kernel::Rgba>(), device_->stream()), "painting");
    return image;
  }

  void synchronize() override { device_->synchronize(); }

 private:
  DevicePtr device_;
  ScanKernels kernels_;
  Cache lassos_{512 << 10};
  Uploader uploader_{device_};
};

}  // namespace

std::shared_ptr<Backend> make_cuda_backend(std::size_t memory_cap, Summation summation) {
  return std::make_shared<CudaBackend>(memory_cap, summation);
}

}  // namespace sounder::gpu
