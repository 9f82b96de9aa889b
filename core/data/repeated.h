#pragma once

#include <functional>
#include <memory>

#include "core/data/field.h"

namespace sounder {

/// The values of a field at the cells of a box on another grid. Each is read and held once, however
/// often it is repeated along the axes that the field lacks.
class BroadcastValues {
 public:
  /// Reads the field, at index 0 of the axes that `grid` lacks.
  BroadcastValues(const Field& field, const Grid& grid, const Box& box);

  /// The memory that an object constructed with these arguments would hold.
  static std::size_t bytes(const Field& field, const Grid& grid, const Box& box);

  /// Copies the values of a range of the box's cells, counted in stored order. Any thread.
  void copy(Range cells, double* out) const;

 private:
  /// Neighbouring axes of the box along which the values advance evenly.
  struct Loop {
    Index count;
    Index stride;
  };

  Precision precision_;
  std::unique_ptr<std::byte[]> values_;
  /// Fastest first.
  std::vector<Loop> loops_;
};

/// Calls `work` for ranges that together make up `cells`, on all cores. The calling thread takes up
/// no other task meanwhile, so it may hold a lock.
void in_parallel(Index cells, const std::function<void(Range)>& work);

}  // namespace sounder
