#pragma once

#include <list>

#include "core/compute/block_store.h"

namespace sounder {

/// The place where a request's result will appear. The work stops when nobody holds it.
struct Answer {
  bool done = false;
  Result result;
  std::exception_ptr error;
};

/// Turns requests into fused passes, and advances them a short step at a time. One thread.
class Scheduler {
 public:
  /// `memory_limit` bounds the cached fields and results, in bytes; 0 leaves it to the back end.
  Scheduler(std::shared_ptr<Backend> backend, std::size_t memory_limit);
  ~Scheduler();

  /// A cached answer, one that is being worked on, or a new one. `keep` caches it.
  std::shared_ptr<Answer> ask(const Request& request, bool keep);
  /// Reads one piece or scans one block, for the pass that has had the least time.
  /// Throws DeviceError; other faults end up in the answers.
  void step();
  /// The share done of the passes under way.
  double progress() const;

  Backend& backend() const { return *backend_; }
  Cache& results() { return results_; }

 private:
  struct Question {
    Request request;
    Digest key;
    bool keep;
    std::weak_ptr<Answer> answer;
  };
  struct Run;

  void start_runs();
  void begin(Run& run);
  bool advance(Run& run);
  void settle(const Run& run, const std::vector<Result>& results, const std::exception_ptr& error);

  std::shared_ptr<Backend> backend_;
  Cache results_;
  BlockStore blocks_;
  std::vector<Question> unstarted_;
  std::map<Digest, std::weak_ptr<Answer>> open_;
  std::list<Run> runs_;
};

}  // namespace sounder
