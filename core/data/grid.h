#pragma once

#include <map>

#include "core/data/axis.h"

namespace sounder {

/// The indices to keep of some axes, by name. Other axes are kept whole.
using Scope = std::map<std::string, Range>;

/// The axes of a field, slowest first.
struct Grid {
  std::vector<AxisPtr> axes;

  std::size_t rank() const { return axes.size(); }
  Box whole() const;
  /// Where the axis of that name stands among `axes`.
  std::optional<std::size_t> position(std::string_view name) const;
  /// The first axis with that role, or null.
  AxisPtr find(Role role) const;
  /// The axis of a mesh, or null.
  AxisPtr mesh() const;
  /// The axes that a map shows, slowest first: y and x, a mesh's, or all three; else none.
  Grid horizontal() const;
  /// "depth 20 × lat 180 × lon 360".
  std::string describe() const;
};

/// The grid on which fields of both grids meet, each repeated along the axes that it lacks.
/// There is none if each has an axis that the other lacks in one role, as staggered grids do.
std::optional<Grid> join(const Grid& a, const Grid& b);

/// Cuts `box` into boxes of at most `limit` cells that follow one another in stored order.
std::vector<Box> split_box(const Box& box, Index limit);

}  // namespace sounder
