#include "gpu/change/cuda_change.h"

#include <algorithm>

#include "gpu/change/operations.h"
#include "gpu/device_buffer.h"

namespace sounder::gpu {
namespace {

using change::Finding;
using change::kBlockSide;
using Findings = std::vector<Finding>;
using Room = std::shared_ptr<DeviceBuffer>;

void fetch(Device& device, const DeviceBuffer& from, std::size_t count, Findings& to) {
  if (count == 0) return;
  to.resize(to.size() + count);
  device.download(&to[to.size() - count], from.data(), count * sizeof(Finding));
}

/// Takes the pairs of frames from the longest span down, a span at each step.
class Sweep final : public change::RegionSweep {
 public:
  Sweep(DevicePtr device, BufferPtr values, const change::RegionTile& tile)
      : device_(std::move(device)), values_(std::move(values)) {
    const Index pairs = tile.frames - 1;
    const Index table = pairs * (tile.rows + 1) * (tile.columns + 1);
    const int pitch = (tile.right + 7) / 8 * 8;
    sums_ = DeviceBuffer::of<std::uint64_t>(device_, 2 * table);
    for (Room* room : {&widths_, &outer_}) {
      *room =
          DeviceBuffer::of<std::uint16_t>(device_, pairs * tile.test.height * tile.bottom * pitch);
    }
    found_ = DeviceBuffer::of<Finding>(device_, Index{tile.bottom} * pitch);
    count_ = DeviceBuffer::of<kernel::U64>(device_, 1);
    auto* sums = sums_->as<std::uint64_t>();
    pairs_ = {tile, tile.test.longest_span(tile.frames), sums, sums + table, nullptr, nullptr,
              pitch};
  }

  double step(Findings& found) override {
    constexpr const char* kDoing = "looking for regions";
    pairs_.widths = widths_->as<std::uint16_t>();
    change::with_values(*values_, [&](const auto* values) {
      check(sum_areas(values, pairs_, device_->stream()), kDoing);
    });
    check(find_widths(pairs_, device_->stream()), kDoing);
    kernel::U64 count = 0;
    while (true) {
      const std::size_t room = found_->bytes() / sizeof(Finding);
      count_->clear();
      check(collect_regions(pairs_, found_->as<Finding>(), room, count_->as<kernel::U64>(),
                            device_->stream()),
            kDoing);
      device_->download(&count, count_->data(), sizeof count);
      if (count <= room) break;
      found_ = DeviceBuffer::of<Finding>(device_, static_cast<Index>(count));
    }
    fetch(*device_, *found_, count, found);
    pairs_.outer = pairs_.widths;
    widths_.swap(outer_);
    return share_beyond(pairs_.tile, --pairs_.span);
  }

 private:
  DevicePtr device_;
  BufferPtr values_;
  Room sums_, widths_, outer_, found_, count_;
  RegionSpan pairs_{};
};

class CudaChange final : public change::Kernels {
 public:
  explicit CudaChange(DevicePtr device) : device_(std::move(device)) {}

  int tile_blocks(const change::RegionTest& test, int frames) const override {
    // Two spans of widths and the tables, in part of the memory that fields leave free.
    const Index column = Index{frames} * (kBlockSide + 2 * test.height) * (4 * test.height + 16);
    const Index room = std::min<Index>(device_->memory() / 16, Index{1} << 31);
    return static_cast<int>(std::clamp<Index>((room / column - test.width) / kBlockSide, 1, 10));
  }

  std::unique_ptr<change::RegionSweep> sweep(BufferPtr values,
                                             const change::RegionTile& tile) override {
    return std::make_unique<Sweep>(device_, std::move(values), tile);
  }

  Index path_cells() const override {
    return std::min<Index>(device_->memory() / 16 / sizeof(change::Tail), Index{1} << 27);
  }

  Findings find_paths(const Buffer& values, const change::PathTile& tile) override {
    constexpr const char* kDoing = "looking for paths";
    cudaStream_t stream = device_->stream();
    const Room tails = DeviceBuffer::of<change::Tail>(device_, values.size());
    const Room ends = DeviceBuffer::of<int>(device_, tile.lines);
    change::with_values(values, [&](const auto* own) {
      check(search_lines(own, tile, tails->as<change::Tail>(), ends->as<int>(), stream), kDoing);
    });
    std::size_t bytes = 0;
    check(accumulate(ends->as<int>(), tile.lines, nullptr, bytes, stream), kDoing);
    const Room room = DeviceBuffer::of<char>(device_, static_cast<Index>(bytes) + 1);
    check(accumulate(ends->as<int>(), tile.lines, room->data(), bytes, stream), kDoing);
    int count = 0;
    ends->read({tile.lines - 1, 1}, &count);
    const Room paths = DeviceBuffer::of<Finding>(device_, count + 1);
    check(collect_paths(tile, tails->as<change::Tail>(), ends->as<int>(), paths->as<Finding>(),
                        stream),
          kDoing);
    Findings found;
    fetch(*device_, *paths, count, found);
    return found;
  }

  std::vector<std::uint64_t> count_steps(const Buffer& values, const change::PathTile& tile,
                                         std::uint64_t prefix, int shift) override {
    const Room counts = DeviceBuffer::of<kernel::U64>(device_, change::kStepBins);
    counts->clear();
    change::with_values(values, [&](const auto* own) {
      check(bin_steps(own, tile, prefix, shift, counts->as<kernel::U64>(), device_->stream()),
            "ranking steps");
    });
    return counts->to_vector<std::uint64_t>();
  }

  Index trend_cells(Index frames) const override {
    // A cell costs something beyond its pairs.
    return 1 + (Index{1} << 29) / (frames * frames / 2 + 64);
  }

  void fit_trends(const Buffer& values, const change::TrendTile& tile, Range cells) override {
    change::with_values(values, [&](const auto* own) {
      check(fit_cells(own, tile, cells.begin, static_cast<int>(cells.count), device_->stream()),
            "fitting trends");
    });
    device_->synchronize();  // else a cancelled job would leave a long queue behind
  }

  void examine(const Buffer& values, const change::Examination& examination, Range cells) override {
    const auto room = DeviceBuffer::of<double>(device_, examination.frames.count * cells.count);
    change::with_values(values, [&](const auto* own) {
      check(examine_cells(own, examination, cells.begin, static_cast<int>(cells.count),
                          room->as<double>(), device_->stream()),
            "testing histories");
    });
    device_->synchronize();
  }

  void fold(const Buffer& values, int frames, const double* weights, Buffer& out,
            Index offset) override {
    change::with_values(values, [&]<class T>(const T* own) {
      check(fold_cells(own, frames, values.size() / frames, weights,
                       static_cast<T*>(out.data()) + offset, device_->stream()),
            "making a composite");
    });
  }

 private:
  DevicePtr device_;
};

}  // namespace

std::unique_ptr<change::Kernels> make_change_kernels(DevicePtr device) {
  return std::make_unique<CudaChange>(std::move(device));
}

}  // namespace sounder::gpu
