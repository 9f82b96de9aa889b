#include "core/geo/corners.h"

#include <oneapi/tbb/parallel_for.h>

namespace sounder {
namespace {

class Centres {
 public:
  Centres(const Field& longitude, const Field& latitude, const Grid& plane)
      : nx_(plane.axes[1]->size), ny_(plane.axes[0]->size) {
    points_.reserve(nx_ * ny_);
    for (const Box& block : split_box(plane.whole(), 1 << 20)) {
      const std::vector<Vector> part = read_vectors(longitude, latitude, plane, block);
      points_.insert(points_.end(), part.begin(), part.end());
    }
    drop_constant_patches();
  }

  const Vector& at(Index i, Index j) const {
    return i < 0 || j < 0 || i >= nx_ || j >= ny_ ? kNowhere : points_[j * nx_ + i];
  }

  /// The corner before cell (i, j).
  Vector corner(Index i, Index j) const {
    const Vector sum = at(i - 1, j - 1) + at(i, j - 1) + at(i - 1, j) + at(i, j);
    if (jumps(i, j, 1, 0) || jumps(i, j, 0, 1) || jumps(i, j - 1, 1, 0) || jumps(i - 1, j, 0, 1))
      return kNowhere;
    if (!sum.is_missing()) return normalised(sum);
    Vector estimates;
    for (const int di : {-1, 1}) {
      for (const int dj : {-1, 1}) {
        const Vector estimate = extrapolate(di > 0 ? i - 1 : i, dj > 0 ? j - 1 : j, di, dj);
        if (!estimate.is_missing()) estimates = estimates + estimate;
      }
    }
    return normalised(estimates);
  }

  /// The corner of cell (i, j) in a direction, from the cells on its own side of a tear.
  Vector corner_beside_tear(Index i, Index j, int di, int dj) const {
    Vector estimates = extrapolate(i, j, di, dj);
    for (const Vector& other :
         {jumps(i + di, j, di, 0) ? kNowhere : extrapolate(i + di, j, -di, dj),
          jumps(i, j + dj, 0, dj) ? kNowhere : extrapolate(i, j + dj, di, -dj)}) {
      if (!other.is_missing()) estimates = estimates + other;
    }
    return normalised(estimates);
  }

 private:
  /// Models that skip blocks of land leave one value there, such as 0, without declaring it.
  void drop_constant_patches() {
    std::vector<Index> constant;
    for (Index j = 0; j < ny_; ++j) {
      for (Index i = 0; i < nx_; ++i) {
        const Vector& own = at(i, j);
        if ((own == at(i - 1, j) || own == at(i + 1, j)) &&
            (own == at(i, j - 1) || own == at(i, j + 1))) {
          constant.push_back(j * nx_ + i);
        }
      }
    }
    for (const Index cell : constant) points_[cell] = kNowhere;
  }

  /// Whether the step that arrives at (i, j) is over 2.5 times those before and after it, as
  /// between patches of a grid or scans of a swath. A cell across it would be a streak.
  bool jumps(Index i, Index j, int di, int dj) const {
    const auto squared = [&](int n) {
      const Vector step = at(i + n * di, j + n * dj) - at(i + (n - 1) * di, j + (n - 1) * dj);
      return dot(step, step);
    };
    const double limit = squared(0) / (2.5 * 2.5);
    return limit > 1e-20 && squared(-1) < limit && squared(1) < limit;
  }

  /// One cell's length in a direction, from the neighbour on either side.
  Vector step(Index i, Index j, int di, int dj) const {
    const Vector ahead = at(i + di, j + dj) - at(i, j);
    if (!ahead.is_missing() && !jumps(i + di, j + dj, di, dj)) return ahead;
    return jumps(i, j, di, dj) ? kNowhere : at(i, j) - at(i - di, j - dj);
  }

  /// A corner of cell (i, j) from its own centre. A cell with neighbours one way only is square.
  Vector extrapolate(Index i, Index j, int di, int dj) const {
    Vector along_x = step(i, j, di, 0);
    Vector along_y = step(i, j, 0, dj);
    if (along_y.is_missing()) along_y = (di * dj) * cross(at(i, j), along_x);
    if (along_x.is_missing()) along_x = (di * dj) * cross(along_y, at(i, j));
    return at(i, j) + 0.5 * (along_x + along_y);
  }

  Index nx_;
  Index ny_;
  std::vector<Vector> points_;
};

/// The corners along one edge of the grid.
struct Rim {
  Vector* first;
  Index count;
  Index along;
  Index inward;

  Vector& operator[](Index n) const { return first[n * along]; }
  /// How far the cell at corner `n` reaches into the grid.
  double depth(Index n) const { return length(first[n * along + inward] - first[n * along]); }
  Rim reversed() const { return {&(*this)[count - 1], count, -along, inward}; }
};

/// Merges the corners of two rims, if most of them nearly coincide. Returns whether it did.
bool weld(const Rim& a, const Rim& b) {
  Index known = 0;
  Index close = 0;
  for (Index n = 0; n < a.count; ++n) {
    const double apart = length(a[n] - b[n]) / std::max(a.depth(n), b.depth(n));
    known += std::isnan(apart) ? 0 : 1;
    close += apart < 0.5 ? 1 : 0;
  }
  if (4 * close <= 3 * known) return false;
  for (Index n = 0; n < a.count; ++n) {
    if (length(a[n] - b[n]) < a.depth(n) + b.depth(n)) a[n] = b[n] = normalised(a[n] + b[n]);
  }
  return true;
}

/// Collapses a closed rim into one point, if the rim nearly reaches that point or overshoots it.
bool close_pole(const Rim& rim) {
  Vector sum;
  for (Index n = 1; n < rim.count; ++n) sum = sum + rim[n];
  const Vector pole = normalised(sum);
  for (Index n = 0; n < rim.count; ++n) {
    if (!(length(rim.first[n * rim.along + rim.inward] - pole) < 1.25 * rim.depth(n))) return false;
  }
  for (Index n = 0; n < rim.count; ++n) rim[n] = pole;
  return true;
}

void join_rims(Corners& corners) {
  const Index row = corners.nx + 1;
  Vector* origin = corners.points.data();
  const std::array<Rim, 4> rims{
      Rim{origin, corners.ny + 1, row, 1}, Rim{origin + corners.nx, corners.ny + 1, row, -1},
      Rim{origin, row, 1, row}, Rim{origin + corners.ny * row, row, 1, -row}};
  for (const std::size_t seam : {0, 2}) {
    const std::size_t ends = 2 - seam;
    if (rims[ends].count < 4 || !weld(rims[seam], rims[seam + 1])) continue;
    for (const Rim& end : {rims[ends], rims[ends + 1]}) {
      if (!close_pole(end)) weld(end, end.reversed());
    }
  }
}

void close_cells_beside_tears(const Centres& centres, Corners& corners) {
  if (std::ranges::none_of(corners.points, &Vector::is_missing)) return;
  constexpr std::array<std::pair<int, int>, 4> kDirections{{{-1, -1}, {1, -1}, {1, 1}, {-1, 1}}};
  for (Index j = 0; j < corners.ny; ++j) {
    for (Index i = 0; i < corners.nx; ++i) {
      std::array<Vector, 4> own = corners.of_cell(i, j);
      if (centres.at(i, j).is_missing() || std::ranges::none_of(own, &Vector::is_missing)) continue;
      for (std::size_t n = 0; n < 4; ++n) {
        const auto [di, dj] = kDirections.at(n);
        if (own.at(n).is_missing()) own.at(n) = centres.corner_beside_tear(i, j, di, dj);
      }
      corners.beside_tears[j * corners.nx + i] = own;
    }
  }
}

}  // namespace

Corners cell_corners(const Field& longitude, const Field& latitude, const Grid& plane) {
  const Centres centres(longitude, latitude, plane);
  const Index nx = plane.axes[1]->size;
  const Index ny = plane.axes[0]->size;
  Corners corners{nx, ny, std::vector<Vector>((nx + 1) * (ny + 1)),
                  std::vector<std::uint8_t>(nx * ny)};
  tbb::parallel_for(Index{0}, ny + 1, [&](Index j) {
    for (Index i = 0; i <= nx; ++i) corners.points[j * (nx + 1) + i] = centres.corner(i, j);
  });
  join_rims(corners);
  close_cells_beside_tears(centres, corners);
  tbb::parallel_for(Index{0}, ny, [&](Index j) {
    for (Index i = 0; i < nx; ++i) {
      const auto [a, b, c, d] = corners.of_cell(i, j);
      const Vector area = cross(c - a, d - b);
      corners.placed[j * nx + i] = !centres.at(i, j).is_missing() && dot(area, area) > 0 ? 1 : 0;
    }
  });
  return corners;
}

}  // namespace sounder
