#include "gpu/drag/cuda_bundles.h"

#include "gpu/cuda_scan.h"
#include "gpu/drag/operations.h"

namespace sounder::gpu {
namespace {

class CudaBundles final : public BundleKernels {
  using Mark = kernel::Mark;
  using Picks = kernel::Picks;
  using Side = kernel::Side;
  using U32 = kernel::U32;

 public:
  explicit CudaBundles(DevicePtr device) : device_(std::move(device)) {}

  int bundle_length() const override { return kBundleLength; }
  Index sweep_cells() const override { return Index{1} << 27; }

  BufferPtr find_tiles(const kernel::Tiling& tiling, const Buffer& x, const Buffer& y) override {
    const auto tiles = DeviceBuffer::of<U32>(device_, x.size());
    check(find_cell_tiles(tiling, data_of<float>(x), data_of<float>(y), x.size(), tiles->as<U32>(),
                          stream()),
          kIndexing);
    return tiles;
  }

  void sort_by_tile(const Buffer& tiles, U32 tile_count, U32* numbers) override {
    const auto places = DeviceBuffer::of<U32>(device_, tile_count);
    with_scratch(kIndexing, [&](void* scratch, std::size_t& bytes) {
      return sort_cells(data_of<U32>(tiles), tiles.size(), places->as<U32>(), tile_count, numbers,
                        scratch, bytes, stream());
    });
  }

  void find_bounds(const U32* numbers, const Buffer& x, const Buffer& y,
                   kernel::PlaneBounds* bounds) override {
    check(bound_bundles(numbers, data_of<float>(x), data_of<float>(y), x.size(), bounds, stream()),
          kIndexing);
  }

  BufferPtr find_sides(const kernel::Ring& ring, const kernel::PlaneBounds* bounds,
                       U32 count) override {
    const auto sides = DeviceBuffer::of<Side>(device_, count);
    check(find_bundle_sides(ring, bounds, count, sides->as<Side>(), stream()), kFollowing);
    return sides;
  }

  ChangedBundles list_changed(const Side* before, Side initial, const Side* after, U32 count,
                              const Buffer& firsts) override {
    const auto list = DeviceBuffer::of<U32>(device_, count);
    const auto starts = DeviceBuffer::of<U32>(device_, firsts.size());
    with_scratch(kFollowing, [&](void* scratch, std::size_t& bytes) {
      return list_bundles({before, initial, after}, count, data_of<U32>(firsts), firsts.size() - 1,
                          list->as<U32>(), starts->as<U32>(), scratch, bytes, stream());
    });
    return {list, starts->to_vector<U32>()};
  }

  void gather(const Picks& picks, const kernel::Addressing& input, bool wide, void* out) override {
    check(gather_cells(picks, input, wide, out, stream()), kFollowing);
  }

  void copy_bundles(const Picks& picks, const Buffer& sorted, void* out) override {
    check(copy_sorted_bundles(picks, sorted.data(), size_of(sorted.element()), out, stream()),
          kFollowing);
  }

  BufferPtr mark(const Picks& picks, const float* condition, U32* held) override {
    const auto marks = DeviceBuffer::of<Mark>(device_, picks.cells());
    check(mark_cells(picks, condition, held, marks->as<Mark>(), stream()), kFollowing);
    return marks;
  }

  BufferPtr weights_at(const Mark* marks, U32 cells, Mark wanted, const double* weights) override {
    const auto kept = std::make_shared<DeviceBuffer>(
        device_, weights != nullptr ? Element::f64 : Element::f32, cells);
    check(weigh_marked(marks, cells, wanted, weights, kept->data(), stream()), kFollowing);
    return kept;
  }

  void sum_bundles(const Picks& picks, const Mark* marks, kernel::Gathered values,
                   const double* weights, Moments* table) override {
    check(sum_picked_bundles(picks, marks, values, weights, table, stream()), kFollowing);
  }

  Moments merge_bundles(const Moments* table, const Side* sides, U32 count) override {
    const Partials partials(device_, 1);
    check(merge_bundle_table(table, sides, count, partials.of(0), partials.length(), stream()),
          kFollowing);
    return partials.merge().front();
  }

  BufferPtr zeros(Index size) override {
    const auto sums = std::make_shared<DeviceBuffer>(device_, Element::count, size);
    sums->clear();
    return sums;
  }

  BufferPtr duplicate(const Buffer& buffer) override {
    const auto copy = std::make_shared<DeviceBuffer>(device_, buffer.element(), buffer.size());
    check(cudaMemcpyAsync(copy->data(), buffer.data(), buffer.bytes(), cudaMemcpyDeviceToDevice,
                          stream()),
          kFollowing);
    return copy;
  }

  void move_bins(const kernel::ExactBins& bins, const Mark* marks, U32 cells,
                 const kernel::GatheredAxis& x, const kernel::GatheredAxis& y,
                 const double* weights) override {
    check(move_exact_bins(bins, marks, cells, x, y, weights,
                          device_->properties().multiProcessorCount, stream()),
          kFollowing);
  }

  BufferPtr read_bins(const kernel::ExactBins& bins, Element element) override {
    const auto copy = std::make_shared<DeviceBuffer>(device_, element, bins.bins);
    check(element == Element::count ? cudaMemcpyAsync(copy->data(), bins.sums, copy->bytes(),
                                                      cudaMemcpyDeviceToDevice, stream())
                                    : read_exact_weights(bins, copy->as<double>(), stream()),
          kFollowing);
    return copy;
  }

 private:
  static constexpr const char* kIndexing = "indexing a brush's plane";
  static constexpr const char* kFollowing = "following a brush";

  cudaStream_t stream() const { return device_->stream(); }

  template <class Launch>
  void with_scratch(const char* doing, Launch launch) const {
    std::size_t bytes = 0;
    check(launch(nullptr, bytes), doing);
    check(launch(DeviceBuffer::of<std::byte>(device_, static_cast<Index>(bytes))->data(), bytes),
          doing);
  }

  DevicePtr device_;
};

}  // namespace

std::unique_ptr<BundleKernels> make_bundle_kernels(DevicePtr device) {
  return std::make_unique<CudaBundles>(std::move(device));
}

}  // namespace sounder::gpu
