#pragma once

#include "core/compute/scheduler.h"

namespace sounder {

template <class T>
Task<std::any> erase_type(Task<T> task) {
  T value = co_await task;
  co_return std::any(std::move(value));
}

/// One job's dealings with the scheduler. All that the job asked for stays cached for as long as
/// its session lives. Engine thread only.
class Session {
 public:
  /// A result to come. Awaiting it throws what its computation threw.
  class Pending {
   public:
    Pending(Session& session, std::shared_ptr<Answer> answer)
        : session_(&session), answer_(std::move(answer)) {}

    bool await_ready() const noexcept { return answer_->done; }
    void await_suspend(std::coroutine_handle<> job) const;
    Result await_resume() const;

   private:
    Session* session_;
    std::shared_ptr<Answer> answer_;
  };

  Session(Scheduler& scheduler, Job job);

  /// Queues a request. Ask for everything that is known before awaiting any of it: requests over
  /// the same cells, from all jobs, then share one pass over the data.
  Pending ask(const Request& request);
  /// The same for a result that is needed once, and isn't kept.
  Pending ask_once(const Request& request);

  /// For a job that computes by itself: await it every 20 ms or so. Other work then gets its turn,
  /// and the job can be cancelled.
  Pending pause();
  /// Makes `pause` return without waiting for a turn. For a session whose owner decides when to
  /// resume it.
  void pause_without_waiting() { queues_ = false; }

  /// The result of the order's tally, if one is following a dragged brush. Otherwise it is empty,
  /// and the caller must visit all cells. `values` is how many values the caller would read of each
  /// cell.
  Task<std::any> follow(TallyOrder order, Index values);

  /// Turns this job into a preview of a running job with the same requests. Its requests then give
  /// the results so far, and anything that would have to be read or waited for throws Unfinished.
  void glimpse() { seen_ = 1; }
  /// For a glimpse, the least share of their cells that its results cover.
  double seen() const { return seen_.value_or(1); }

  /// Starts reading what the requests so far would need one time step on, if they take just one.
  /// That goes on for as long as the session lives, whenever nothing else is to be read.
  void read_next_step();

  /// What `job` returns. It runs once for all sessions that ask under `key`, for as long as any of
  /// them waits, and its result is cached beside the fields. `bytes` is about the result's size.
  /// `job` must capture by value.
  template <class T>
  Task<std::shared_ptr<const T>> share(Digest key, std::size_t bytes,
                                       std::function<Task<T>(Session&)> job) {
    return share_in<T>(blocks().cache(), key, bytes, std::move(job));
  }
  /// Like `share`, for a result on the host that may differ with every frame of a drag. It goes
  /// into the cache of request results, so it never displaces a field.
  template <class T>
  Task<std::shared_ptr<const T>> share_briefly(Digest key, std::size_t bytes,
                                               std::function<Task<T>(Session&)> job) {
    return share_in<T>(scheduler_.results(), key, bytes, std::move(job));
  }

  /// Corrects the size of a `share_briefly` result, once it is known.
  void set_bytes(const Digest& key, std::size_t bytes) {
    Cache& cache = scheduler_.results();
    if (auto value = cache.find(key)) cache.insert(key, std::move(value), bytes);
  }

  /// A box of a field where passes find it too, for a kernel to read in place. It stays in the
  /// back end's memory for as long as the pointer is held.
  Task<std::shared_ptr<const Resident>> resident(FieldPtr field, Box box);
  BlockStore& blocks() const { return scheduler_.blocks(); }

  /// The bytes that a job may hold while it works on one part of its data.
  std::size_t room() const { return scheduler_.memory().work; }
  const MemoryPlan& memory() const { return scheduler_.memory(); }
  /// How many cells fit in `room()` if each takes `bytes_per_cell`; at most a block.
  Index part_cells(std::size_t bytes_per_cell) const;

  /// The value cached under `key`, made by `make` if need be. `bytes` is its size.
  template <class T, class Make>
  std::shared_ptr<const T> memo(const Digest& key, std::size_t bytes, Make make) {
    std::shared_ptr<void> value = scheduler_.results().find(key);
    if (!value) {
      value = std::make_shared<T>(make());
      scheduler_.results().insert(key, value, bytes);
    }
    held_.push_back(value);
    return std::static_pointer_cast<const T>(value);
  }

  Backend& backend() const { return scheduler_.backend(); }
  /// For a job that works through its data piece by piece, the share done.
  void report(double share) { share_ = share; }
  std::optional<double> reported() const { return share_; }

  /// Runs the job until it has to wait. Whether it has ended.
  bool resume();
  /// What the ended job returned; or what it threw.
  std::any result() { return task_.await_resume(); }

 private:
  template <class T>
  Task<std::shared_ptr<const T>> share_in(Cache& cache, Digest key, std::size_t bytes,
                                          std::function<Task<T>(Session&)> job) {
    if (seen_ && !cache.find(key)) throw Unfinished();
    const auto answer = scheduler_.share(key, &cache, bytes,
                                         [job](Session& own) { return erase_type<T>(job(own)); });
    held_.push_back(answer);
    const Pending pending(*this, answer);
    co_await pending;
    co_return std::shared_ptr<const T>(answer, std::any_cast<T>(&answer->value));
  }

  Scheduler& scheduler_;
  Job job_;  // holds what the coroutine captured
  std::vector<std::shared_ptr<void>> held_;
  Task<std::any> task_;
  std::coroutine_handle<> paused_;
  std::shared_ptr<Answer> awaited_;
  std::optional<double> share_;
  /// Set for a glimpse.
  std::optional<double> seen_;
  /// The requests that take one step of a time axis.
  std::vector<Request> steps_;
  std::chrono::nanoseconds spent_{0};
  bool queues_ = true;
};

}  // namespace sounder
