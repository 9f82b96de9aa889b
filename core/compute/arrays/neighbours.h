#pragma once

// Which cells lie next to one another, and how far apart. It asks `Ground` and `Vertical`.

#include "core/compute/arrays/steps.h"
#include "core/geo/ground.h"

namespace sounder {

/// An array's cells along one axis, in the order in which they lie.
class Neighbours {
 public:
  Neighbours(const Array& array, const std::string& axis);

  const AxisPtr& axis() const { return axis_; }
  /// The kept indices, by coordinate where the stored order is broken, as by a seam.
  const std::vector<Index>& order() const { return order_; }
  /// The columns that go once round the globe, or an empty range unless all of them are kept.
  /// Columns outside this range repeat columns inside it.
  Range turn() const { return turn_; }

  /// `values` at one of the two cells that a difference takes: the cell before for side 0 and the
  /// cell after for side 1; or at an end, the nearer and the further of the next two.
  Expr at(const Expr& values, int side) const;
  /// How far the cell that `at` takes for `side` lies ahead, as a double: in true metres wherever
  /// lengths are known, else in the coordinate's units.
  Expr offset(int side) const;

  /// Whether the axis runs along grid lines on the Earth that are neither meridians nor parallels.
  bool is_curved() const;
  /// For such a grid, x, y and z of the cells' places, in metres from the Earth's centre.
  std::vector<Expr> places() const;

 private:
  void find_sources();

  /// 1 if stored order runs ahead on a curved grid, else -1.
  double orientation() const;
  Expr coordinate_offset(int side) const;

  Array array_;
  AxisPtr axis_;
  FieldInfo info_;
  GroundPtr ground_;
  std::vector<Index> order_;
  Range turn_;
  std::array<std::vector<Index>, 2> sources_;
};

/// A position, as doubles, and as its mean along the axes that the array lacks.
Expr position_on(const Array& array, const FieldPtr& position);

/// The array's description, with the geometry of the field that it is mostly made of.
FieldInfo info_of(const Array& array);

}  // namespace sounder
