#pragma once

#include "core/compute/request.h"
#include "core/kernel/addressing.h"
#include "core/kernel/bins.h"
#include "core/kernel/lasso.h"
#include "core/lang/program.h"

namespace sounder {

/// Where a pass puts results for one request. Operands are instructions, or -1.
struct Sink {
  Request::Kind kind = Request::Kind::count;
  int x = -1;
  int y = -1;
  /// Always a double.
  int weight = -1;
  BinAxis x_bins;
  BinAxis y_bins;

  Index bin_count() const { return Index{x_bins.count} * y_bins.count; }
};

/// Requests over the same cells, fused so that their fields are read once.
struct Pass {
  Program program;
  /// The instruction that gives the filter, as a float; or -1. Only the instructions that the
  /// filter needs come before it.
  int filter = -1;
  std::vector<Sink> sinks;
  Index cells = 0;
  /// The bytes that a scan may take beside its results.
  std::size_t room = SIZE_MAX;

  Precision precision(int instruction) const { return program.instructions[instruction].precision; }
  /// The buffer that a sink fills; a size of 0 means none.
  Element element(const Sink& sink) const;
  Index buffer_size(const Sink& sink) const;
};

Pass fuse(const std::vector<const Request*>& requests);

/// Consecutive cells of a pass, fewer than 2^31, with their inputs in the back end's memory.
struct Block {
  Index first = 0;
  Index cells = 0;
  std::vector<kernel::Addressing> inputs;
};

/// For floats, the bins are ones that `fuse` counts in floats.
template <class T>
kernel::BinScale<T> bin_scale(const BinAxis& axis);
template <>
kernel::BinScale<float> bin_scale(const BinAxis& axis);
template <>
kernel::BinScale<double> bin_scale(const BinAxis& axis);

/// A polygon's x and y in turn, rounded to the working type.
template <class T>
std::vector<T> lasso_vertices(const std::vector<Point>& polygon) {
  std::vector<T> vertices;
  for (const Point& point : polygon) {
    vertices.push_back(static_cast<T>(point.x));
    vertices.push_back(static_cast<T>(point.y));
  }
  return vertices;
}

}  // namespace sounder
