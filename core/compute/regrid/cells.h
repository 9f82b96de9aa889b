#pragma once

// What the steps of regridding share: reading scattered cells, and weights in the back end.

#include <future>
#include <thread>

#include "core/compute/arrays/array_field.h"
#include "core/geo/regrid/sparse_weights.h"

namespace sounder {

/// Weights in the back end's memory.
class UploadedWeights {
 public:
  UploadedWeights() = default;
  UploadedWeights(Backend& backend, const SparseWeights& weights);

  kernel::Weights for_kernel() const {
    return {data_of<kernel::I64>(starts_), data_of<kernel::I64>(sources_),
            data_of<double>(values_)};
  }

 private:
  BufferPtr starts_;
  BufferPtr sources_;
  BufferPtr values_;
};

/// Writes the blend of `in` to `out`, from its element `offset` on.
void run_blend(Session& session, const Buffer& in, const kernel::Lines& from, const Buffer& out,
               Index offset, const kernel::Lines& to, const UploadedWeights& along,
               const UploadedWeights& across, kernel::Needs needs);

/// Some cells of a box, which are scattered over `rank` of its axes from number `first` on.
struct ScatteredCells {
  Grid grid;
  /// Its ranges on those axes don't matter.
  Box box;
  std::size_t first;
  std::size_t rank;
  /// Flat indices on those axes, in ascending order. There is at least one.
  std::vector<Index> indices;

  /// The cells as lines along the indices.
  kernel::Lines lines() const;
};

/// `values` at those cells. Planes between them aren't read, unless they are tiny.
Task<BufferPtr> read_scattered(Session& session, Expr values, ScatteredCells cells);

/// Goes through a box in stored order, in pieces that can be halved until they fit.
class Pieces {
 public:
  explicit Pieces(const Box& box) {
    if (cell_count(box) > 0) left_.push_back(box);
  }

  bool done() const { return left_.empty(); }
  const Box& current() const { return left_.back(); }
  /// How many cells come before the current piece.
  Index offset() const { return offset_; }
  /// Says whether it could be halved.
  bool halve();
  void next();

 private:
  std::vector<Box> left_;
  Index offset_ = 0;
};

/// Runs `make` on a thread of its own. Meanwhile other work gets its turn, and the job can be
/// cancelled, which waits for `make` to notice.
template <class T>
Task<T> in_own_thread(Session& session, std::function<T(WorkProgress&)> make) {
  WorkProgress progress;
  std::packaged_task<T(WorkProgress&)> task(std::move(make));
  std::future<T> result = task.get_future();
  const std::jthread thread([&](const std::stop_token& stop) {
    progress.stop = stop;
    task(progress);
  });
  while (result.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready) {
    session.report(progress.share);
    co_await session.pause();
  }
  co_return result.get();
}

/// Runs `make` on its own thread, once for all jobs that ask under `key`. `make` must capture by
/// value.
template <class T>
Task<std::shared_ptr<const T>> computed_once(Session& session, const Digest& key, std::size_t bytes,
                                             std::function<T(WorkProgress&)> make) {
  return session.share<T>(key, bytes, [make](Session& own) { return in_own_thread<T>(own, make); });
}

}  // namespace sounder
