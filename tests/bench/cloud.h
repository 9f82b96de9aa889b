#pragma once

#include "core/data/dataset.h"
#include "core/lang/expr.h"

namespace sounder::bench {

class Ocean;

/// Random points, computed from their index so that a billion need no host memory. Skewed ones
/// imitate a temperature-salinity diagram, where a few bins take a third of all points.
struct Cloud {
  int log2_cells;
  bool skewed;
  /// If given, the variables hold this in place of the random points.
  std::shared_ptr<const Ocean> ocean;

  Index cells() const { return Index{1} << log2_cells; }
  float x(Index cell) const;
  float y(Index cell) const;
  float z(Index cell) const;

  /// The variables `x` and `y` on levels of 1024 × 1024 cells; and, if asked, a smooth `z`
  /// that crosses zero once in each column.
  DatasetPtr dataset(bool with_z = false) const;
  /// `x` and `y` as an image 1024 wide, and a smooth `cube` of that image with so many bands.
  DatasetPtr with_cube(Index bands) const;
  /// How many points pass a test, by a plain loop on all cores.
  std::uint64_t count_if(const std::function<bool(float, float)>& test) const;
  /// A row of 1024 cells of the variable with that name.
  void fill_row(const std::string& name, Index row, float* out) const;

  /// Each step moves it by a hundredth. In an ocean the lasso's edge then passes through the deep
  /// water, where most cells lie.
  Point lasso_middle(int step) const;
  /// A wavy ring of 64 vertices round a tenth of the unit square.
  std::vector<Point> moving_lasso(int step) const;
};

/// The Levitus climatology interpolated to that size, with noise and land. x is salinity from 32 to
/// 38, and y temperature from -2 to 30, both scaled to 0 to 1. Throws DataError if it is absent.
Cloud ocean_cloud(int log2_cells);

}  // namespace sounder::bench
