#include "gpu/correlation/cuda_correlation.h"

#include <algorithm>

#include "core/kernel/float_products.h"
#include "gpu/correlation/operations.h"
#include "gpu/device_buffer.h"

namespace sounder::gpu {
namespace {

using kernel::BlockValues;
using kernel::U32;

class CudaProducts final : public ProductSums {
 public:
  CudaProducts(const DevicePtr& device, const Columns& columns, bool in_floats)
      : device_(device),
        count_(static_cast<int>(columns.variables.size())),
        cells_(static_cast<U32>(columns.cells)),
        in_floats_(in_floats && std::ranges::none_of(columns.variables, &BlockValues::wide)),
        variables_(DeviceBuffer::of<BlockValues>(device, count_)),
        sums_(device, Element::f64, kernel::product_count(count_)),
        arguments_{variables_->as<BlockValues>(), count_, columns.weights, columns.weighted,
                   sums_.as<double>()} {
    device->upload(variables_->data(), columns.variables.data(), count_ * sizeof(BlockValues));
    start();
  }

  void add(Range cells) override {
    const auto in_doubles =
        count_ >= 2 && count_ <= kFewVariables ? add_few_products : add_products;
    const auto add_cells = in_floats_ ? add_float_products : in_doubles;
    check(add_cells(arguments_, cells.begin, cells.end(), device_->properties().multiProcessorCount,
                    device_->stream()),
          "correlating");
    if (in_floats_) added_.push_back(cells);
  }

  std::vector<double> finish() override {
    std::vector<double> sums = sums_.to_vector<double>();
    if (!in_floats_ || kernel::floats_sufficed(sums.data(), count_, arguments_.weighted))
      return sums;
    in_floats_ = false;
    start();
    for (const Range cells : added_) add(cells);
    return sums_.to_vector<double>();
  }

 private:
  void start() {
    sums_.clear();
    check(find_origins(arguments_, cells_, DeviceBuffer::of<U32>(device_, count_ + 1)->as<U32>(),
                       device_->properties().multiProcessorCount, device_->stream()),
          "correlating");
  }

  DevicePtr device_;
  int count_;
  U32 cells_;
  bool in_floats_;
  /// What was summed in floats, in case it has to be done again in doubles.
  std::vector<Range> added_;
  std::shared_ptr<DeviceBuffer> variables_;
  DeviceBuffer sums_;
  ProductArguments arguments_;
};

class CudaCorrelation final : public CorrelationKernels {
 public:
  explicit CudaCorrelation(DevicePtr device) : device_(std::move(device)) {}

  std::unique_ptr<ProductSums> multiply(const Columns& columns) override {
    return std::make_unique<CudaProducts>(device_, columns, device_->prefers_floats());
  }

  BufferPtr places(const Buffer& values, const Buffer& sorted) override {
    auto found = DeviceBuffer::of<U32>(device_, values.size());
    const auto find_as = [&]<class T>(T) {
      return place_values(static_cast<const T*>(values.data()),
                          static_cast<const T*>(sorted.data()), values.size(), found->as<U32>(),
                          device_->stream());
    };
    check(values.element() == Element::f32 ? find_as(float{}) : find_as(double{}), "ranking");
    return found;
  }

  std::vector<BufferPtr> ranks(const std::vector<BufferPtr>& places,
                               const BlockValues& weights) override {
    std::vector<BufferPtr> all;
    all.reserve(places.size());
    for (const BufferPtr& own : places) {
      const auto ranked = std::make_shared<DeviceBuffer>(device_, Element::f32, own->size());
      const DeviceBuffer below(device_, Element::f64, own->size() + 1);
      std::size_t bytes = 0;
      const auto call = [&](void* scratch) {
        check(
            rank_places(static_cast<const U32*>(own->data()), own->size(), weights,
                        below.as<double>(), scratch, bytes, ranked->as<float>(), device_->stream()),
            "ranking");
      };
      call(nullptr);
      call(DeviceBuffer::of<std::byte>(device_, static_cast<Index>(bytes))->data());
      all.push_back(ranked);
    }
    return all;
  }

 private:
  DevicePtr device_;
};

}  // namespace

std::unique_ptr<CorrelationKernels> make_correlation_kernels(DevicePtr device) {
  return std::make_unique<CudaCorrelation>(std::move(device));
}

}  // namespace sounder::gpu
