#include "gpu/spectral/cuda_spectral.h"

#include "gpu/device_buffer.h"
#include "gpu/spectral/operations.h"

namespace sounder::gpu {
namespace {

class CudaKernels final : public spectral::Kernels {
 public:
  explicit CudaKernels(DevicePtr device) : device_(std::move(device)) {}

  void run(const spectral::PixelStep& step, Range pixels) override {
    check(run_pixel_step(step, static_cast<int>(pixels.begin), static_cast<int>(pixels.count),
                         device_->stream()),
          "working on spectra");
  }

  void measure_distances(const kernel::AmeeTile& tile, Range pixels) override {
    check(measure_neighbours(tile, static_cast<int>(pixels.begin), static_cast<int>(pixels.count),
                             device_->stream()),
          "comparing spectra");
  }

  std::vector<kernel::BandSums> sum_classes(const kernel::Strip& strip, const float* labels,
                                            int classes) override {
    std::vector<kernel::BandSums> sums(Index{classes} * strip.band_count);
    const auto parts =
        DeviceBuffer::of<kernel::BandSums>(device_, std::ssize(sums) * class_parts(strip, classes));
    check(
        sum_band_classes(strip, labels, classes, parts->as<kernel::BandSums>(), device_->stream()),
        "summing spectra");
    device_->download(sums.data(), parts->data(), sums.size() * sizeof(kernel::BandSums));
    return sums;
  }

  std::vector<double> sum_products(const kernel::Strip& strip, bool differences) override {
    const int side = strip.band_count + 1;
    const Index square = Index{side} * side;
    const DeviceBuffer parts(device_, Element::f64, square * product_parts(side));
    check(sum_band_products(strip, differences, parts.as<double>(), device_->stream()),
          "multiplying bands");
    std::vector<double> products(square);
    parts.read({0, square}, products.data());
    return products;
  }

 private:
  DevicePtr device_;
};

}  // namespace

std::unique_ptr<spectral::Kernels> make_spectral_kernels(DevicePtr device) {
  return std::make_unique<CudaKernels>(std::move(device));
}

}  // namespace sounder::gpu
