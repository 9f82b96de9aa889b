#include "core/cpu/cpu_scan.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <cstring>
#include <utility>
#include <variant>

#include "core/cpu/host_buffer.h"
#include "core/cpu/sieve.h"

namespace sounder::cpu {
namespace {

using Kind = Request::Kind;
using kernel::U64;

/// Beyond this size, private bins for each thread cost too much memory, so the threads share the
/// result's bins.
constexpr Index kMostPrivateBytes = 16 << 20;
constexpr Index kTaskCells = Index{64} * kChunk;

using Scale = std::variant<kernel::BinScale<float>, kernel::BinScale<double>>;

/// One thread's part of one sink.
struct Partial {
  Moments moments{};
  /// The low bytes of counts, which keeps a million bins in the L2 cache.
  std::vector<std::uint8_t> counts;
  std::vector<double> sums;
  Scale columns;
  Scale rows;
};

class Worker {
 public:
  Worker(const Pass& pass, const Plan& plan,
         const std::vector<std::shared_ptr<HostBuffer>>& outputs)
      : pass_(pass), outputs_(outputs), machine_(plan), partials_(pass.sinks.size()) {
    const std::size_t sharers = tbb::this_task_arena::max_concurrency() *
                                std::ranges::count(pass.sinks, Kind::bins, &Sink::kind);
    const auto most = static_cast<Index>(
        std::min<std::size_t>(kMostPrivateBytes, pass.room / std::max<std::size_t>(1, sharers)));
    for (std::size_t s = 0; s < partials_.size(); ++s) {
      const Sink& sink = pass.sinks[s];
      stores_values_ |= sink.kind == Kind::values;
      if (sink.kind != Kind::bins) continue;
      const auto scale = [&](int at, const BinAxis& axis) {
        return with_type(pass.precision(at), [&]<class T>(T) { return Scale(bin_scale<T>(axis)); });
      };
      partials_[s].columns = scale(sink.x, sink.x_bins);
      if (sink.y >= 0) partials_[s].rows = scale(sink.y, sink.y_bins);
      const Index bins = sink.bin_count();
      if (sink.weight < 0 && bins <= most) partials_[s].counts.resize(bins);
      if (sink.weight >= 0 && bins * 8 <= most) partials_[s].sums.resize(bins);
      if (pass.filter < 0 && !partials_[s].counts.empty()) prefetching_sink_ = s;
    }
    packed_.resize(pass.sinks.size() * 3);
    if (pass.filter < 0 || stores_values_ || pass.program.inputs.empty()) return;
    if (const auto& filter_bounds = plan.bounds_of(pass.filter))
      sieve_.emplace(pass.program, *filter_bounds);
  }

  /// Gives the task's own moments, one for each sink.
  void process(const Block& block, Index task, Moments* moments) {
    const Index end = std::min(block.cells, (task + 1) * kTaskCells);
    for (Index first = task * kTaskCells; first < end; first += kChunk) {
      machine_.seek(block, first, static_cast<int>(std::min<Index>(kChunk, end - first)));
      if (!sieve_) {
        feed_sinks(block.first + first);
        continue;
      }
      sieve_->add(machine_);
      if (sieve_->waiting() >= kChunk) empty_sieve();
    }
    if (sieve_ && sieve_->waiting() > 0) empty_sieve();
    for (Partial& partial : partials_) *moments++ = std::exchange(partial.moments, {});
  }

  const Partial& partial(std::size_t sink) const { return partials_[sink]; }

 private:
  void empty_sieve() {
    sieve_->serve(machine_);
    feed_sinks(0);
  }

  /// Feeds the sinks from the machine's current chunk. Values are stored from `first` on.
  void feed_sinks(Index first) {
    count_ = machine_.count();
    machine_.run_to(pass_.filter + 1);
    filter_ = pass_.filter < 0 ? nullptr : static_cast<const float*>(machine_.value(pass_.filter));
    active_ = filter_ == nullptr ? count_ : simd().count_true(filter_, count_);
    if (active_ == 0 && !stores_values_) return;
    machine_.run_to(static_cast<int>(pass_.program.instructions.size()), !prefetching_sink_);
    packed_from_.clear();
    for (std::size_t s = 0; s < partials_.size(); ++s) {
      switch (pass_.sinks[s].kind) {
        case Kind::count: partials_[s].moments.count += active_; break;
        case Kind::moments: add_moments(s); break;
        case Kind::bins: add_bins(s); break;
        case Kind::values: store_values(s, first); break;
      }
    }
  }

  /// An instruction's values at the active cells. Sinks that share it share the packing.
  template <class T>
  const T* active(int instruction) {
    if (instruction < 0) return nullptr;
    const T* all = static_cast<const T*>(machine_.value(instruction));
    if (active_ == count_) return all;
    const std::size_t at =
        std::find(packed_from_.begin(), packed_from_.end(), instruction) - packed_from_.begin();
    T* packed = reinterpret_cast<T*>(&packed_[at]);
    if (at == packed_from_.size()) {
      simd().of<T>().pack(all, filter_, packed);
      packed_from_.push_back(instruction);
    }
    return packed;
  }

  void add_moments(std::size_t s) {
    const Sink& sink = pass_.sinks[s];
    partials_[s].moments.merge(with_type(pass_.precision(sink.x), [&]<class T>(T) {
      return simd().of<T>().moments(active<T>(sink.x), active<double>(sink.weight), active_);
    }));
  }

  void store_values(std::size_t s, Index first) {
    const int x = pass_.sinks[s].x;
    partials_[s].moments.count += with_type(pass_.precision(x), [&]<class T>(T) {
      return simd().of<T>().store(static_cast<const T*>(machine_.value(x)), filter_, count_,
                                  outputs_[s]->as<T>() + first);
    });
  }

  void find_bins(int instruction, const Scale& scale, std::int32_t* out) {
    if (instruction < 0) {
      std::fill_n(out, kChunk, 0);
      return;
    }
    std::visit(
        [&]<class T>(const kernel::BinScale<T>& own) {
          simd().of<T>().bin(own, active<T>(instruction), active_, out);
        },
        scale);
  }

  void add_bins(std::size_t s) {
    const Sink& sink = pass_.sinks[s];
    find_bins(sink.x, partials_[s].columns, columns_.data());
    find_bins(sink.y, partials_[s].rows, rows_.data());
    if (sink.weight >= 0) {
      add_weights(s);
      return;
    }
    std::fill_n(columns_.begin() + active_, kPaddedChunk - kChunk, -1);
    const int count =
        simd().pack_bins(columns_.data(), rows_.data(), sink.x_bins.count, active_, bins_.data());
    partials_[s].moments.count += count;
    U64* totals = outputs_[s]->as<U64>();
    const auto add = [&](std::int32_t bin, U64 amount) {
      std::atomic_ref(totals[bin]).fetch_add(amount, std::memory_order_relaxed);
    };
    std::uint8_t* low_bytes = partials_[s].counts.data();
    if (partials_[s].counts.empty()) {
      for (int i = 0; i < count; ++i) add(bins_[i], 1);
      return;
    }
    const auto raise = [&](std::int32_t bin) {
      if (++low_bytes[bin] == 0) [[unlikely]] {
        add(bin, 256);
      }
    };
    // A load may wait for the addresses of earlier stores, so several bins are loaded first.
    constexpr int kBatch = 8;
    constexpr int kParts = 8;
    int i = 0;
    for (int part = 0; part < kParts; ++part) {
      if (prefetching_sink_ == s) machine_.prefetch(part, kParts);
      const int end = std::min(count, (part + 1) * (kChunk / kParts));
      for (; i + kBatch <= end; i += kBatch) {
        std::array<std::int32_t, kBatch> batch{};
#pragma GCC unroll 8
        for (int n = 0; n < kBatch; ++n) batch[n] = bins_[i + n];
#pragma GCC unroll 8
        for (const std::int32_t bin : batch) raise(bin);
      }
    }
    for (; i < count; ++i) raise(bins_[i]);
  }

  void add_weights(std::size_t s) {
    const Sink& sink = pass_.sinks[s];
    Partial& partial = partials_[s];
    const double* weights = active<double>(sink.weight);
    for (int i = 0; i < active_; ++i) {
      if ((columns_[i] | rows_[i]) < 0 || !kernel::present(weights[i])) continue;
      const int bin = rows_[i] * sink.x_bins.count + columns_[i];
      ++partial.moments.count;
      if (partial.sums.empty()) {
        std::atomic_ref(outputs_[s]->as<double>()[bin]).fetch_add(weights[i]);
      } else {
        partial.sums[bin] += weights[i];
      }
    }
  }

  alignas(64) std::array<std::int32_t, kPaddedChunk> columns_{};
  alignas(64) std::array<std::int32_t, kPaddedChunk> rows_{};
  alignas(64) std::array<std::int32_t, kPaddedChunk> bins_{};
  std::optional<Sieve> sieve_;
  /// The sink that prefetches while it counts. Counting all of a chunk's cells takes longer than
  /// the program, so it hides the memory's latency best.
  std::optional<std::size_t> prefetching_sink_;
  const Pass& pass_;
  const std::vector<std::shared_ptr<HostBuffer>>& outputs_;
  Machine machine_;
  std::vector<Partial> partials_;
  std::vector<Machine::Register> packed_;
  std::vector<int> packed_from_;
  const float* filter_ = nullptr;
  int count_ = 0;
  int active_ = 0;
  bool stores_values_ = false;
};

template <class Part, class Total>
void add_into(const std::vector<Part>& parts, Total* totals) {
  tbb::parallel_for(tbb::blocked_range<std::size_t>(0, parts.size(), 1 << 16), [&](auto range) {
    const Part* from = parts.data();
    Total* to = totals;
    for (std::size_t i = range.begin(), end = range.end(); i < end; ++i) to[i] += from[i];
  });
}

class CpuScan final : public Scan {
 public:
  explicit CpuScan(const Pass& pass) : pass_(pass), plan_(pass), moments_(pass.sinks.size()) {
    for (const Sink& sink : pass.sinks) {
      const Index size = pass.buffer_size(sink);
      outputs_.push_back(size > 0 ? std::make_shared<HostBuffer>(pass.element(sink), size)
                                  : nullptr);
    }
  }

  /// Sums are made in an order that doesn't depend on the threads' timing, so that a call gives the
  /// same digits every time.
  void feed(const Block& block) override {
    fed_ = block.first + block.cells;
    const Index tasks = (block.cells + kTaskCells - 1) / kTaskCells;
    const Index lanes = std::min<Index>(tasks, tbb::this_task_arena::max_concurrency());
    workers_.resize(std::max<Index>(lanes, std::ssize(workers_)));
    // A worker keeps its bins of weights from task to task, so it must always get the same tasks.
    const bool dealt = std::ranges::any_of(
        pass_.sinks, [](const Sink& sink) { return sink.kind == Kind::bins && sink.weight >= 0; });
    std::vector<Moments> parts(tasks * moments_.size());
    std::atomic<Index> next{0};
    tbb::parallel_for(Index{0}, lanes, [&](Index lane) {
      std::unique_ptr<Worker>& worker = workers_[lane];
      for (Index task = dealt ? lane : next++; task < tasks; task = dealt ? task + lanes : next++) {
        if (!worker) worker = std::make_unique<Worker>(pass_, plan_, outputs_);
        worker->process(block, task, &parts[task * moments_.size()]);
      }
    });
    for (std::size_t i = 0; i < parts.size(); ++i) moments_[i % moments_.size()].merge(parts[i]);
  }

  Result peek(std::size_t sink) override {
    const std::shared_ptr<HostBuffer>& output = outputs_[sink];
    if (!output) return merged(sink, nullptr);
    const auto copy = std::make_shared<HostBuffer>(output->element(), output->size());
    const Index known = pass_.sinks[sink].kind == Kind::values ? fed_ : output->size();
    output->read({0, known}, copy->data());
    // A float or a double with all bits set is a NaN.
    const std::size_t bytes = known * size_of(output->element());
    std::memset(copy->as<char>() + bytes, 0xff, copy->bytes() - bytes);
    return merged(sink, copy);
  }

  std::vector<Result> finish() override {
    std::vector<Result> results(outputs_.size());
    for (std::size_t s = 0; s < outputs_.size(); ++s) results[s] = merged(s, outputs_[s]);
    return results;
  }

 private:
  /// Adds the threads' parts of a sink to `output`.
  Result merged(std::size_t sink, const std::shared_ptr<HostBuffer>& output) const {
    for (const auto& worker : workers_) {
      if (!worker) continue;
      const Partial& partial = worker->partial(sink);
      if (!partial.counts.empty()) add_into(partial.counts, output->as<U64>());
      if (!partial.sums.empty()) add_into(partial.sums, output->as<double>());
    }
    return {moments_[sink], output};
  }

  const Pass& pass_;
  Plan plan_;
  Index fed_ = 0;
  std::vector<std::shared_ptr<HostBuffer>> outputs_;
  std::vector<Moments> moments_;
  std::vector<std::unique_ptr<Worker>> workers_;
};

}  // namespace

std::unique_ptr<Scan> make_scan(const Pass& pass) { return std::make_unique<CpuScan>(pass); }

}  // namespace sounder::cpu
