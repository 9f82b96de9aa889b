#pragma once

#include <variant>

#include "core/compute/pass.h"
#include "core/cpu/simd.h"

namespace sounder::cpu {

/// What the threads of a pass share: where each instruction puts its chunk, and the lassos.
class Plan {
 public:
  explicit Plan(const Pass& pass);

 private:
  friend class Machine;

  template <class T>
  struct LassoTables {
    explicit LassoTables(const std::vector<Point>& polygon);

    std::vector<T> vertices;
    std::vector<kernel::Tile> tiles;
    std::vector<kernel::U32> edges;
    kernel::Lasso<T> lasso;
  };

  const Program& program_;
  std::vector<int> registers_;  // by instruction
  int register_count_ = 0;
  std::vector<std::variant<LassoTables<float>, LassoTables<double>>> lassos_;
};

/// Runs a program on one chunk of cells at a time. Each thread has its own.
class Machine {
 public:
  struct alignas(64) Register {
    std::array<std::byte, kPaddedChunk * sizeof(double)> bytes;
  };

  explicit Machine(const Plan& plan);

  /// Turns to the `count` cells of `block` from `first` on.
  void seek(const Block& block, Index first, int count);
  /// Runs the instructions before `end` that haven't run on this chunk.
  void run_to(int end);
  /// The chunk of an instruction that has run, and that a sink or the filter uses.
  const void* value(int instruction) const { return values_[instruction]; }

 private:
  template <class T>
  void execute(int at);
  template <class T>
  const T* gather(const kernel::Addressing& input, T* out) const;
  void prefetch(int part, int parts) const;

  const Plan& plan_;
  std::vector<Register> registers_;
  std::vector<const void*> values_;
  std::vector<int> input_sizes_;
  const Block* block_ = nullptr;
  Index first_ = 0;
  int count_ = 0;
  int next_ = 0;
};

}  // namespace sounder::cpu
