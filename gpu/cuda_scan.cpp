#include "gpu/cuda_scan.h"

#include <algorithm>
#include <cstring>
#include <set>

#include "gpu/device/arguments.h"
#include "gpu/kernel_source.h"
#include "gpu/operations.h"

namespace sounder::gpu {
namespace {

/// Lays values out as the members of a struct.
class ArgumentWriter {
 public:
  template <class T>
  void add(const T& value) {
    const std::size_t at = (bytes_.size() + alignof(T) - 1) / alignof(T) * alignof(T);
    bytes_.resize(at + sizeof(T));
    std::memcpy(bytes_.data() + at, &value, sizeof(T));
  }

  /// Overwrites the value at a byte offset.
  template <class T>
  void set(std::size_t at, const T& value) {
    std::memcpy(bytes_.data() + at, &value, sizeof(T));
  }

  std::vector<char>& padded() {
    bytes_.resize((bytes_.size() + 7) / 8 * 8);
    return bytes_;
  }

 private:
  std::vector<char> bytes_;
};

/// Pages of counts, or else bins. An even number, which keeps the next cache's doubles aligned.
std::size_t key_count(const Sink& sink) {
  const Index pair = sink.weight < 0 ? 2 * kPageBins : 2;
  return (sink.bin_count() + pair - 1) / pair * 2;
}

std::size_t slot_bytes(const Sink& sink) {
  return sizeof(U32) + (sink.weight < 0 ? kPageBins * sizeof(std::uint16_t) : sizeof(double));
}

template <class T>
class PreparedLasso {
 public:
  PreparedLasso(const DevicePtr& device, const std::vector<Point>& polygon) {
    const std::vector<T> vertices = lasso_vertices<T>(polygon);
    lasso_ = kernel::outline_lasso(vertices.data(), static_cast<int>(polygon.size()));
    vertices_ = DeviceBuffer::of<T>(device, std::ssize(vertices));
    tiles_ = DeviceBuffer::of<kernel::Tile>(device, kernel::kLassoTiles * kernel::kLassoTiles);
    edges_ = DeviceBuffer::of<U32>(device, kernel::kLassoTiles * lasso_.words);
    device->upload(vertices_->data(), vertices.data(), vertices_->bytes());
    lasso_.vertices = data_of<T>(vertices_);
    lasso_.tiles = data_of<kernel::Tile>(tiles_);
    lasso_.edges = data_of<U32>(edges_);
    check(classify_lasso(lasso_, device->stream()), "preparing a lasso");
  }

  const kernel::Lasso<T>& lasso() const { return lasso_; }
  std::size_t bytes() const { return vertices_->bytes() + tiles_->bytes() + edges_->bytes(); }

 private:
  kernel::Lasso<T> lasso_;
  BufferPtr vertices_;
  BufferPtr tiles_;
  BufferPtr edges_;
};

class CudaScan final : public Scan {
 public:
  CudaScan(const DevicePtr& device, ScanKernels& kernels, Cache& lassos, const Pass& pass)
      : device_(device),
        kernels_(kernels),
        lassos_(lassos),
        pass_(pass),
        partials_(device, static_cast<int>(pass.sinks.size())) {
    arguments_.add(Extent{});
    for (std::size_t i = 0; i < pass.program.inputs.size(); ++i)
      arguments_.add(kernel::Addressing{});
    for (const Instruction& instruction : pass.program.instructions) {
      with_type(instruction.precision, [&]<class T>(T) {
        if (instruction.kind == Instruction::Kind::scalar) {
          arguments_.add(static_cast<T>(pass.program.scalars[instruction.slot]));
        } else if (instruction.kind == Instruction::Kind::lasso) {
          arguments_.add(prepare_lasso<T>(pass.program.polygons[instruction.slot]));
        } else if (instruction.kind == Instruction::Kind::lookup) {
          const std::vector<float>& table = pass.program.tables[instruction.slot];
          arguments_.add(kernel::Lookup{send(table), static_cast<int>(table.size())});
        }
      });
    }
    for (const Sink& sink : pass.sinks) add_sink(sink);
  }

  void feed(const Block& block) override {
    fed_ = block.first + block.cells;
    std::vector<bool> dense;
    arguments_.set(0, Extent{static_cast<U64>(block.first), static_cast<U32>(block.cells)});
    for (const kernel::Addressing& input : block.inputs) {
      arguments_.set(sizeof(Extent) + dense.size() * sizeof(input), input);
      dense.push_back(input.dense && reinterpret_cast<std::uintptr_t>(input.data) % 16 == 0);
    }
    if (!kernel_ || dense != dense_)
      kernel_ = kernels_.get(kernel_source(pass_, dense, device_->prefers_floats()));
    dense_ = dense;
    const Index needed = (block.cells + kScanThreads * kGroup - 1) / (kScanThreads * kGroup);
    kernels_.launch(*kernel_, static_cast<int>(std::min<Index>(needed, partials_.length())),
                    shared_bytes_, arguments_.padded());
  }

  Result peek(std::size_t sink) override {
    constexpr const char* kDoing = "copying a partial result";
    const std::shared_ptr<DeviceBuffer>& output = outputs_[sink];
    if (!output) return {partials_.merge()[sink]};
    const auto copy = std::make_shared<DeviceBuffer>(device_, output->element(), output->size());
    const Index known = pass_.sinks[sink].kind == Request::Kind::values ? fed_ : output->size();
    const std::size_t bytes = known * size_of(output->element());
    check(cudaMemcpyAsync(copy->data(), output->data(), bytes, cudaMemcpyDeviceToDevice,
                          device_->stream()),
          kDoing);
    // A float or a double with all bits set is a NaN.
    if (bytes < copy->bytes())
      check(
          cudaMemsetAsync(copy->as<char>() + bytes, 0xff, copy->bytes() - bytes, device_->stream()),
          kDoing);
    return {partials_.merge()[sink], copy};
  }

  std::vector<Result> finish() override {
    std::vector<Result> results;
    for (const Moments& moments : partials_.merge()) {
      results.push_back({moments, outputs_[results.size()]});
    }
    return results;
  }

 private:
  /// Only the vertices cross to the device, which builds the tables itself. A drag uses each lasso
  /// in several passes, and again in the next frame.
  template <class T>
  kernel::Lasso<T> prepare_lasso(const std::vector<Point>& polygon) {
    Digest key = Digest::of(sizeof(T));
    for (const Point& vertex : polygon) key.add(vertex.x, vertex.y);
    auto prepared = std::static_pointer_cast<PreparedLasso<T>>(lassos_.find(key));
    if (!prepared) {
      prepared = std::make_shared<PreparedLasso<T>>(device_, polygon);
      lassos_.insert(key, prepared, prepared->bytes());
    }
    held_.push_back(prepared);
    return prepared->lasso();
  }

  template <class T>
  const T* send(const std::vector<T>& values) {
    const auto sent = DeviceBuffer::of<T>(device_, std::ssize(values));
    device_->upload(sent->data(), values.data(), values.size() * sizeof(T));
    held_.push_back(sent);
    return sent->template as<T>();
  }

  void add_sink(const Sink& sink) {
    SinkArguments own{partials_.of(static_cast<int>(outputs_.size())), nullptr, {}};
    auto& output = outputs_.emplace_back();
    if (const Index size = pass_.buffer_size(sink); size > 0) {
      output = std::make_shared<DeviceBuffer>(device_, pass_.element(sink), size);
      own.buffer = output->data();
    }
    if (sink.kind != Request::Kind::bins) {
      arguments_.add(own);
      return;
    }
    output->clear();
    own.cache = reserve_cache(sink);
    arguments_.add(own);
    for (const auto& [at, axis] :
         {std::pair(sink.x, sink.x_bins), std::pair(sink.y, sink.y_bins)}) {
      if (at < 0) continue;
      with_type(pass_.precision(at),
                [&, &axis = axis]<class T>(T) { arguments_.add(bin_scale<T>(axis)); });
    }
  }

  /// Small histograms get all the room that they need, and the others share the rest.
  BinCache reserve_cache(const Sink& sink) {
    constexpr U32 kGoldenRatio = 2654435761;
    // Some of the multiprocessor's memory is left to the L1 cache, which loads pass through.
    constexpr std::size_t kMostBytes = 160 << 10;
    std::multiset<std::size_t> needs;
    for (const Sink& other : pass_.sinks) {
      if (other.kind == Request::Kind::bins) needs.insert(key_count(other) * slot_bytes(other));
    }
    std::size_t room = std::min(kMostBytes, kernels_.most_shared_bytes());
    for (; needs.size() > 1 && *needs.begin() < room / needs.size(); needs.erase(needs.begin()))
      room -= *needs.begin();
    const std::size_t keys = key_count(sink);
    const auto slots =
        static_cast<U32>(std::min(room / needs.size() / slot_bytes(sink) / 2 * 2, keys));
    // If there are enough slots, this multiplier maps each key to a different slot.
    const U32 multiplier = keys > slots ? kGoldenRatio : 0xffffffff / slots + 1;
    const BinCache cache{static_cast<U32>(shared_bytes_), slots, multiplier};
    shared_bytes_ += slots * slot_bytes(sink);
    return cache;
  }

  DevicePtr device_;
  ScanKernels& kernels_;
  Cache& lassos_;
  const Pass& pass_;
  Partials partials_;
  ArgumentWriter arguments_;
  std::size_t shared_bytes_ = 0;
  Index fed_ = 0;
  std::vector<std::shared_ptr<DeviceBuffer>> outputs_;
  /// What the arguments point to.
  std::vector<std::shared_ptr<void>> held_;
  std::shared_ptr<const ScanKernels::Kernel> kernel_;
  std::vector<bool> dense_;
};

}  // namespace

Partials::Partials(const DevicePtr& device, int totals)
    : device_(device),
      totals_(totals),
      memory_(DeviceBuffer::of<Moments>(device, Index{totals} * (length() + 1))) {
  memory_->clear();
}

std::vector<Moments> Partials::merge() const {
  Moments* merged = of(totals_);
  check(merge_partials(of(0), totals_, length(), merged, device_->stream()), "merging results");
  std::vector<Moments> totals(totals_);
  device_->download(totals.data(), merged, totals.size() * sizeof(Moments));
  return totals;
}

std::unique_ptr<Scan> make_scan(const DevicePtr& device, ScanKernels& kernels, Cache& lassos,
                                const Pass& pass) {
  return std::make_unique<CudaScan>(device, kernels, lassos, pass);
}

}  // namespace sounder::gpu
