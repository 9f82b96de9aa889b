#include "core/geo/cell_tree.h"

#include <oneapi/tbb/parallel_for.h>

#include <utility>

namespace sounder {
namespace {

/// Cells along the side of a leaf of the tree.
constexpr Index kLeaf = 4;
/// A longer walk costs more than a search from the root.
constexpr int kMaxSteps = 24;

/// Neighbours get exactly opposite results for the side that they share, so no point falls
/// between them.
double side(const Vector& from, const Vector& to, const Vector& point) {
  return dot(cross(from, to), point);
}

bool in_triangle(double a, double b, double c) {
  return ((a >= 0 && b >= 0 && c >= 0) || (a <= 0 && b <= 0 && c <= 0)) && a + b + c != 0;
}

/// Right for concave and twisted cells too.
bool in_cell(const std::array<Vector, 4>& cell, const Vector& point) {
  const auto& [a, b, c, d] = cell;
  if (dot(a + c, point) <= 0) return false;
  const double diagonal = side(a, c, point);
  const bool first = in_triangle(side(a, b, point), side(b, c, point), -diagonal);
  const bool second = in_triangle(side(c, d, point), side(d, a, point), diagonal);
  return first != second || (first && diagonal == 0);
}

std::array<Vector, 4> inward_normals(const std::array<Vector, 4>& cell) {
  const auto& [a, b, c, d] = cell;
  if (dot(cross(c - a, d - b), a) > 0) return {cross(a, b), cross(b, c), cross(c, d), cross(d, a)};
  return {cross(b, a), cross(c, b), cross(d, c), cross(a, d)};
}

}  // namespace

void CellTree::Bounds::add(const Vector& point, double margin) {
  const std::array<double, 3> at{point.x, point.y, point.z};
  for (std::size_t d = 0; d < 3; ++d) {
    low[d] = std::min(low[d], static_cast<float>(at[d] - margin));
    high[d] = std::max(high[d], static_cast<float>(at[d] + margin));
  }
}

void CellTree::Bounds::add(const Bounds& other) {
  for (std::size_t d = 0; d < 3; ++d) {
    low[d] = std::min(low[d], other.low[d]);
    high[d] = std::max(high[d], other.high[d]);
  }
}

bool CellTree::Bounds::holds(const Vector& point) const {
  return point.z >= low[2] && point.z <= high[2] && point.x >= low[0] && point.x <= high[0] &&
         point.y >= low[1] && point.y <= high[1];
}

CellTree::CellTree(Corners corners) : corners_(std::move(corners)) {
  build_tree();
  drop_halo();
}

void CellTree::build_tree() {
  Level leaves{(corners_.nx + kLeaf - 1) / kLeaf, (corners_.ny + kLeaf - 1) / kLeaf};
  leaves.boxes.resize(leaves.nx * leaves.ny);
  tbb::parallel_for(Index{0}, leaves.ny, [&](Index row) {
    for (Index j = row * kLeaf; j < std::min((row + 1) * kLeaf, corners_.ny); ++j) {
      for (Index i = 0; i < corners_.nx; ++i) {
        if (corners_.placed[j * corners_.nx + i] == 0) continue;
        const auto cell = corners_.of_cell(i, j);
        const Vector one = cell[2] - cell[0];
        const Vector other = cell[3] - cell[1];
        // The sphere bulges beyond the corners, and the bounds are rounded to float.
        const double margin = (dot(one, one) + dot(other, other)) / 4 + 2e-7;
        for (const Vector& corner : cell)
          leaves.boxes[row * leaves.nx + i / kLeaf].add(corner, margin);
      }
    }
  });
  levels_.push_back(std::move(leaves));
  while (levels_.back().boxes.size() > 1) {
    const Level& below = levels_.back();
    Level level{(below.nx + 1) / 2, (below.ny + 1) / 2};
    level.boxes.resize(level.nx * level.ny);
    for (Index j = 0; j < below.ny; ++j) {
      for (Index i = 0; i < below.nx; ++i) {
        level.boxes[j / 2 * level.nx + i / 2].add(below.boxes[j * below.nx + i]);
      }
    }
    levels_.push_back(std::move(level));
  }
}

/// Ocean models repeat inner cells along the rim, often without their values.
void CellTree::drop_halo() {
  const Index nx = corners_.nx;
  for (Index j = corners_.ny - 1; j >= 0; --j) {
    const Index stride = j == 0 || j == corners_.ny - 1 ? 1 : std::max<Index>(nx - 1, 1);
    for (Index i = nx - 1; i >= 0; i -= stride) {
      std::uint8_t& placed = corners_.placed[j * nx + i];
      if (placed == 0) continue;
      placed = 0;
      const auto [a, b, c, d] = corners_.of_cell(i, j);
      if (search(normalised(a + b + c + d), levels_.size() - 1, 0, 0) < 0) placed = 1;
    }
  }
}

void CellTree::move(const Vector& point, Cursor& cursor) const {
  if (cursor.i >= 0 && walk(point, cursor)) return;
  const Index cell = search(point, levels_.size() - 1, 0, 0);
  if (cell >= 0) {
    cursor.i = cell % corners_.nx;
    cursor.j = cell / corners_.nx;
    cursor.normals = inward_normals(corners_.of_cell(cursor.i, cursor.j));
  } else if (cursor.i >= 0) {
    cursor = {};
  }
}

bool CellTree::walk(const Vector& point, Cursor& cursor) const {
  for (int step = 0; step < kMaxSteps; ++step) {
    const auto beyond = [&](std::size_t n) { return dot(cursor.normals[n], point) < 0 ? 1 : 0; };
    const int di = beyond(1) - beyond(3);
    const int dj = beyond(2) - beyond(0);
    if (di == 0 && dj == 0) return beyond(0) + beyond(1) == 0;
    const Index i = cursor.i + di;
    const Index j = cursor.j + dj;
    if (i < 0 || j < 0 || i >= corners_.nx || j >= corners_.ny) return false;
    if (corners_.placed[j * corners_.nx + i] == 0) return false;
    cursor = {i, j, inward_normals(corners_.of_cell(i, j))};
  }
  return false;
}

Index CellTree::search(const Vector& point, std::size_t level, Index i, Index j) const {
  if (!levels_[level].boxes[j * levels_[level].nx + i].holds(point)) return -1;
  const Index parts = level == 0 ? kLeaf : 2;
  const Index nx = level == 0 ? corners_.nx : levels_[level - 1].nx;
  const Index ny = level == 0 ? corners_.ny : levels_[level - 1].ny;
  for (Index row = j * parts; row < std::min((j + 1) * parts, ny); ++row) {
    for (Index column = i * parts; column < std::min((i + 1) * parts, nx); ++column) {
      if (level > 0) {
        const Index cell = search(point, level - 1, column, row);
        if (cell >= 0) return cell;
      } else if (corners_.placed[row * nx + column] != 0 &&
                 in_cell(corners_.of_cell(column, row), point)) {
        return row * nx + column;
      }
    }
  }
  return -1;
}

}  // namespace sounder
