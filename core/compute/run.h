#pragma once

// The scheduler's own parts.

#include "core/compute/crew.h"
#include "core/compute/lookahead.h"
#include "core/compute/scheduler.h"

namespace sounder {

struct Scheduler::Question {
  Request request;
  Digest key;
  bool keep;
  std::weak_ptr<Answer> answer;
  /// For a glimpse: over a few of the blocks that are in memory.
  bool sketch = false;
};

/// A pass under way.
struct Scheduler::Run {
  std::vector<Question> questions;
  Pass pass;
  std::unique_ptr<Scan> scan;
  /// Set in place of the scan if the crew does the work.
  std::unique_ptr<Crew::DealtPass> dealt;
  bool begun = false;

  std::vector<Box> blocks;
  std::size_t next = 0;
  /// Whether the blocks are taken in stored order.
  bool in_order = true;
  std::optional<Lookahead> lookahead;
  /// The inputs of the next block.
  std::vector<std::shared_ptr<Resident>> inputs;
  /// The next input, while it is being computed or read.
  std::shared_ptr<Answer> awaited;
  const Resident* reading = nullptr;
  /// The blocks that a sketch will scan, held so that they stay in memory.
  std::vector<std::shared_ptr<Resident>> held;

  Index cells_done = 0;
  std::chrono::nanoseconds spent{0};

  const Cells& cells() const { return questions.front().request.cells; }
  bool is_sketch() const { return questions.front().sketch; }
  double share_done() const;

  /// The run with the lowest rank goes first. The count of cells doesn't tell what reading will
  /// cost, but the pass that has had the least time so far is the likeliest to be short.
  auto rank() const { return std::tuple(waits(), spent, cell_count(cells().box)); }
  bool waits() const;
  bool abandoned() const;
  /// Whether this run is just behind `leader` on the same box, and so is about to need the blocks
  /// that `leader` has loaded.
  bool trails(const Run& leader) const;

  /// Scans a block, or finds what it must wait for. Whether the results are ready.
  bool advance(Scheduler& scheduler);

 private:
  void begin(Scheduler& scheduler);
  void group_by_extent(const BlockStore& store);
  void keep_blocks_in_memory(BlockStore& store);
  bool gather_inputs(Scheduler& scheduler);
};

}  // namespace sounder
