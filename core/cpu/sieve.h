#pragma once

#include "core/cpu/machine.h"

namespace sounder::cpu {

/// Gathers the inputs of the cells within a fence until they fill a chunk. A lasso round a tenth of
/// the cells then costs the rest of the program about a sixth of its chunks, and those are full.
class Sieve {
 public:
  Sieve(const Program& program, const Fence& fence);

  /// Adds from the chunk that `machine` has turned to. Fewer than a chunk's cells may be waiting.
  void add(Machine& machine);
  int waiting() const { return waiting_; }
  /// Turns `machine` to as many waiting cells as a chunk holds. They stay until the next `add`.
  void serve(Machine& machine);

 private:
  alignas(64) std::array<float, kChunk> within_{};
  const Program& program_;
  Fence fence_;
  /// Two chunks' room for each input.
  std::vector<std::array<Machine::Register, 2>> queues_;
  std::vector<const void*> served_;
  int waiting_ = 0;
};

}  // namespace sounder::cpu
