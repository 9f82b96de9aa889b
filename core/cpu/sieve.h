#pragma once

#include "core/cpu/machine.h"

namespace sounder::cpu {

/// Collects the inputs of the cells within a filter's bounds until they fill a chunk. For a lasso
/// round a tenth of the cells, the rest of the program then runs on about a sixth as many chunks,
/// and those are full.
class Sieve {
 public:
  Sieve(const Program& program, const FilterBounds& filter_bounds);

  /// Adds the cells of `machine`'s current chunk that lie within the bounds. Call it only while
  /// less than a full chunk is waiting.
  void add(Machine& machine);
  int waiting() const { return waiting_; }
  /// Points `machine` at up to a chunk of waiting cells. They stay valid until the next `add`.
  void serve(Machine& machine);

 private:
  alignas(64) std::array<float, kChunk> within_{};
  const Program& program_;
  FilterBounds bounds_;
  /// Two chunks' room for each input.
  std::vector<std::array<Machine::Register, 2>> queues_;
  std::vector<const void*> served_;
  int waiting_ = 0;
};

}  // namespace sounder::cpu
