#pragma once

#include "core/compute/arrays/steps.h"
#include "core/lang/filter.h"

namespace sounder {

/// A filter, with all that it is given.
struct Filtering {
  Filter filter;
  std::vector<double> numbers;
  /// On a grid that ends with the filter's axes. For a colour, `array` holds its HSV value.
  Array array;
  std::vector<Expr> channels;
  /// The columns that go once round the globe; or none.
  Range turn;

  Precision precision() const { return array.values->precision; }
  /// The length of a box along x, y and all its other axes together.
  std::array<Index, 3> size(const Box& box) const;
};

/// A computed field. `operands` are those of its deferred step, with constants for the numbers, and
/// `kept` tells where planes and volumes end. Throws UsageError.
Expr apply_filter(const Filter& filter, const std::vector<Expr>& operands, const Cells& kept);

/// How far a filter with a window looks to any side, in all its steps together.
Index window_reach(const Filtering& filtering);

// Each of these filters a box as if it held whole planes or volumes. They are in windows.cpp,
// wavelets.cpp and contrast.cpp.

/// One buffer, or three for a colour.
Task<std::vector<BufferPtr>> filter_windows(Session& session, Filtering filtering, Box box);
Task<BufferPtr> transform_wavelets(Session& session, Filtering filtering, Box box);
Task<BufferPtr> enhance_contrast(Session& session, Filtering filtering, Box box);

}  // namespace sounder
