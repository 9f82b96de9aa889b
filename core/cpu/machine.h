#pragma once

#include <span>
#include <variant>

#include "core/compute/pass.h"
#include "core/cpu/simd.h"

namespace sounder::cpu {

/// Bounds on two instructions' values, beyond which a condition is never true.
struct FilterBounds {
  int x;
  int y;
  Interval across;
  Interval up;
};

/// What the threads of a pass share: where each instruction puts its chunk, and the lassos.
class Plan {
 public:
  explicit Plan(const Pass& pass);

  /// The bounds outside which an instruction's lassos make it false, if there are any.
  const std::optional<FilterBounds>& bounds_of(int instruction) const {
    return filter_bounds_[instruction];
  }

 private:
  friend class Machine;

  template <class T>
  struct LassoTables {
    explicit LassoTables(const std::vector<Point>& polygon);
    /// A frame of a drag uses each lasso in several passes, so the latest tables are kept.
    static std::shared_ptr<const LassoTables> of(const std::vector<Point>& polygon);

    std::vector<T> vertices;
    std::vector<kernel::Tile> tiles;
    std::vector<kernel::U32> edges;
    kernel::Lasso<T> lasso;
  };

  /// Works out an instruction's bounds from the bounds of its operands.
  std::optional<FilterBounds> find_filter_bounds(const Instruction& own) const;

  const Program& program_;
  std::vector<int> registers_;  // by instruction
  int register_count_ = 0;
  std::vector<std::variant<std::shared_ptr<const LassoTables<float>>,
                           std::shared_ptr<const LassoTables<double>>>>
      lassos_;
  std::vector<std::optional<FilterBounds>> filter_bounds_;  // by instruction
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
  /// Turns to cells whose inputs lie side by side, with room for a whole chunk.
  void seek(std::span<const void* const> inputs, int count);
  int count() const { return count_; }
  /// Runs the instructions before `end` that haven't run on this chunk.
  void run_to(int end, bool prefetching = true);
  /// Most work touches no memory beyond the cache. Asking for a share of a coming chunk before
  /// each piece of it keeps the memory busy meanwhile.
  void prefetch(int part, int parts) const;
  /// A pointer to an input's chunk: in place if it is whole and contiguous, or else gathered into
  /// `room`.
  template <class T>
  const T* input(int slot, T* room) const;
  /// The chunk of an instruction that has run, and that a sink or the filter uses.
  const void* value(int instruction) const { return values_[instruction]; }

 private:
  template <class T>
  void execute(int at);

  const Plan& plan_;
  std::vector<Register> registers_;
  std::vector<const void*> values_;
  std::vector<int> input_sizes_;
  /// If null, the inputs are `packed_`.
  const Block* block_ = nullptr;
  std::span<const void* const> packed_;
  Index first_ = 0;
  int count_ = 0;
  int next_ = 0;
};

}  // namespace sounder::cpu
