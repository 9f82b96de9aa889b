#include "core/geo/cell_tree.h"

#include <utility>

namespace sounder {
namespace {

/// A longer walk costs more than a search from the root.
constexpr int kMaxSteps = 24;

/// Its sign tells on which side of an arc `point` lies. Neighbours get exactly opposite results for
/// the side that they share, so no point falls between them.
double side(const Vector& from, const Vector& to, const Vector& point) {
  return dot(cross(from, to), point);
}

bool in_triangle(double a, double b, double c) {
  return ((a >= 0 && b >= 0 && c >= 0) || (a <= 0 && b <= 0 && c <= 0)) && a + b + c != 0;
}

/// Whether the cell contains `point`. It is correct for concave and twisted cells too.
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

CellTree::CellTree(Corners corners)
    : corners_(std::move(corners)), boxes_(corners_.nx, corners_.ny, [&](Index i, Index j) {
        return corners_.placed[j * corners_.nx + i] != 0 ? SphereBox::round(corners_.of_cell(i, j))
                                                         : SphereBox();
      }) {
  drop_halo();
}

/// Hides the cells on the grid's rim that lie on top of inner cells. Ocean models repeat cells
/// there, often without their values.
void CellTree::drop_halo() {
  const Index nx = corners_.nx;
  for (Index j = corners_.ny - 1; j >= 0; --j) {
    const Index stride = j == 0 || j == corners_.ny - 1 ? 1 : std::max<Index>(nx - 1, 1);
    for (Index i = nx - 1; i >= 0; i -= stride) {
      std::uint8_t& placed = corners_.placed[j * nx + i];
      if (placed == 0) continue;
      placed = 0;
      const auto [a, b, c, d] = corners_.of_cell(i, j);
      if (search(normalised(a + b + c + d)) < 0) placed = 1;
    }
  }
}

void CellTree::move(const Vector& point, Cursor& cursor) const {
  if (cursor.i >= 0 && walk(point, cursor)) return;
  const Index cell = search(point);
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

Index CellTree::search(const Vector& point) const {
  return boxes_.find(SphereBox::round({&point, 1}), [&](Index i, Index j) {
    return corners_.placed[j * corners_.nx + i] != 0 && in_cell(corners_.of_cell(i, j), point);
  });
}

}  // namespace sounder
