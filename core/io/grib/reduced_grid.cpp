#include <algorithm>
#include <cmath>

#include "core/geo/sphere.h"
#include "core/io/fields.h"
#include "core/io/grib/grids.h"
#include "core/io/mesh/cell_fields.h"

namespace sounder::grib {
namespace {

/// A cell's northern and southern sides also have a corner wherever two cells of the next row meet.
/// So neighbours share whole sides, and great circles between the corners leave no gaps.
class ReducedCells {
 public:
  explicit ReducedCells(ReducedRows grid) : grid_(std::move(grid)), starts_{0} {
    for (std::size_t j = 0; j < grid_.rows.size(); ++j) {
      starts_.push_back(starts_.back() + grid_.rows[j].count);
      Index sides = 4;
      for (const std::size_t other : {j - 1, j + 1}) {
        if (has_row(other) && has_row(j))
          sides += static_cast<Index>(std::ceil(grid_.rows[j].step / grid_.rows[other].step));
      }
      sides_ = std::max(sides_, std::min<Index>(sides, 256));
    }
  }

  Index sides() const { return sides_; }
  std::size_t row_of(Index cell) const {
    return std::upper_bound(starts_.begin(), starts_.end() - 1, cell) - starts_.begin() - 1;
  }

  void write_centres(Range cells, bool north, double* out) const {
    std::size_t j = row_of(cells.begin);
    for (Index cell = cells.begin; cell < cells.end(); ++cell) {
      while (cell >= starts_[j + 1]) ++j;
      *out++ = north ? grid_.latitudes[j] : longitude(j, static_cast<double>(cell - starts_[j]));
    }
  }

  void write_corners(Range cells, bool north, double* out) const {
    std::vector<double> corners;
    for (Index cell = cells.begin; cell < cells.end(); ++cell) {
      const std::size_t j = row_of(cell);
      const auto i = static_cast<double>(cell - starts_[j]);
      corners.clear();
      add_side(j - 1, longitude(j, i - 0.5), longitude(j, i + 0.5), corners);
      const auto first = std::ssize(corners);
      add_side(j + 1, longitude(j, i - 0.5), longitude(j, i + 0.5), corners);
      std::reverse(corners.begin() + first, corners.end());
      for (Index n = 0; north && n < std::ssize(corners); ++n)
        corners[n] = grid_.edges[n < first ? j : j + 1];
      corners.resize(sides_, NAN);
      out = std::ranges::copy(corners, out).out;
    }
  }

  /// In m², between its meridians and parallels.
  double area(Index cell) const {
    const std::size_t j = row_of(cell);
    return kEarthRadius * kEarthRadius * grid_.rows[j].step * kDegree *
           std::abs(std::sin(grid_.edges[j] * kDegree) - std::sin(grid_.edges[j + 1] * kDegree));
  }

 private:
  bool has_row(std::size_t j) const { return j < grid_.rows.size() && grid_.rows[j].count > 0; }
  double longitude(std::size_t j, double i) const {
    return grid_.rows[j].west + i * grid_.rows[j].step;
  }

  /// The longitudes of the corners on the side towards row `other`.
  void add_side(std::size_t other, double west, double east, std::vector<double>& corners) const {
    constexpr double kSame = 1e-7;
    corners.push_back(west);
    if (has_row(other)) {
      const ReducedRows::Row& row = grid_.rows[other];
      const auto first = static_cast<Index>(std::ceil((west + kSame - row.west) / row.step + 0.5));
      for (Index i = first; i < first + sides_ - 4; ++i) {
        const double edge = longitude(other, static_cast<double>(i) - 0.5);
        if (edge > east - kSame) break;
        corners.push_back(edge);
      }
    }
    corners.push_back(east);
  }

  ReducedRows grid_;
  /// The first cell of each row.
  std::vector<Index> starts_;
  Index sides_ = 4;
};

}  // namespace

Geometry reduced_geometry(const AxisPtr& axis, ReducedRows rows) {
  const auto cells = std::make_shared<const ReducedCells>(std::move(rows));
  Geometry geometry;
  mesh::set_centres(geometry, {{axis}}, std::bind_front(&ReducedCells::write_centres, cells));
  mesh::set_corners(geometry, {{axis}}, cells->sides(),
                    std::bind_front(&ReducedCells::write_corners, cells));
  geometry.area = io::computed(
      {"cell_area", {{axis}}, Precision::f64, "", "m2"}, {index_field(axis)},
      [cells](std::span<const double> at) {
        return at[0] >= 0 && at[0] < 0x1p62 ? cells->area(static_cast<Index>(at[0])) : NAN;
      });
  return geometry;
}

}  // namespace sounder::grib
