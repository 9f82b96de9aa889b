#pragma once

#include <any>
#include <chrono>
#include <list>

#include "core/base/memory_plan.h"
#include "core/compute/block_store.h"
#include "core/compute/drag/drags.h"
#include "core/compute/task.h"

namespace sounder {

class Session;
using Job = std::function<Task<std::any>(Session&)>;

/// The place where a result will appear. The work stops when nobody holds it.
struct Answer {
  bool done = false;
  Result result;
  std::exception_ptr error;
  /// What a shared job returned.
  std::any value;
  /// The share of the cells that a glimpse's result covers.
  double share = 1;
};

/// There is nothing to show yet for something that a glimpse needs.
class Unfinished : public std::exception {
 public:
  const char* what() const noexcept override { return "the result isn't ready"; }
};

/// Turns requests into fused passes, and advances them and the shared jobs a short step at a time.
/// One thread.
class Scheduler {
 public:
  /// `memory_limit` is for the host, in bytes; 0 leaves it to the back end.
  Scheduler(std::shared_ptr<Backend> backend, std::size_t memory_limit);
  ~Scheduler();

  /// A cached answer, one that is being worked on, or a new one. `keep` caches it.
  std::shared_ptr<Answer> ask(const Request& request, bool keep);
  /// The best result available without reading: the finished answer, the partial result of a
  /// running pass, or a result over the blocks in memory; else Unfinished. Partial results are
  /// never cached or given to `ask`.
  std::shared_ptr<Answer> glimpse(const Request& request);
  /// Like `ask`, for a job that runs once for all who ask. `cache`, if given, keeps its `bytes`.
  std::shared_ptr<Answer> share(const Digest& key, Cache* cache, std::size_t bytes, Job job);
  /// A box of a field, which may have pieces unread. For a computed field it may be null: ask
  /// again when `computing` is done.
  std::shared_ptr<Resident> input(const FieldPtr& field, const Box& box,
                                  std::shared_ptr<Answer>& computing);
  /// Done when the reading of a box has ended, well or not.
  std::shared_ptr<Answer> after_reading(const std::shared_ptr<Resident>& resident);
  /// An answer that becomes done when it is a paused job's turn. `spent` is the time that the job
  /// has had so far.
  std::shared_ptr<Answer> turn(std::chrono::nanoseconds spent);

  /// Scans one block for the pass that has had the least time, or gives a job its turn. If
  /// everything waits for reads, it waits too, for a moment. If `idle`, no job is running, and
  /// background work may take all the time. Throws DeviceError; other errors end up in the answers.
  void step(bool idle = false);
  /// The share done of the work under way.
  double progress() const;

  Backend& backend() const { return *backend_; }
  const MemoryPlan& memory() const { return memory_; }
  Cache& results() { return results_; }
  BlockStore& blocks() { return blocks_; }
  Drags& drags() { return drags_; }

 private:
  struct Question;
  struct Run;
  struct Shared;

  /// These tell whether anything has ended.
  bool resume_shared();
  bool end_readings();
  bool settle_from_tallies();
  void start_runs();
  /// Null if all wait.
  Run* next_run();
  void settle(const Question& question, const Answer& outcome);
  void settle(const Run& run, const std::vector<Result>& results, const std::exception_ptr& error);

  std::shared_ptr<Backend> backend_;
  MemoryPlan memory_;
  Cache results_;
  BlockStore blocks_;
  std::vector<Question> unstarted_;
  std::map<Digest, std::weak_ptr<Answer>> open_;
  std::list<Run> runs_;
  std::list<Shared> shared_;
  std::vector<std::pair<std::weak_ptr<Resident>, std::weak_ptr<Answer>>> readings_;
  std::multimap<std::chrono::nanoseconds, std::weak_ptr<Answer>> turns_;
  /// Questions that a drag's tally has promised to answer, each with the tally's pending answer.
  std::list<std::pair<Question, std::shared_ptr<Answer>>> awaiting_tallies_;
  Drags drags_{*this};
};

}  // namespace sounder
