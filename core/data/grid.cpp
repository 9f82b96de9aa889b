#include "core/data/grid.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/data/dataset.h"

namespace sounder {

Box Grid::whole() const {
  Box box;
  for (const AxisPtr& axis : axes) box.push_back({0, axis->size});
  return box;
}

std::optional<std::size_t> Grid::position(std::string_view name) const {
  for (std::size_t d = 0; d < axes.size(); ++d) {
    if (axes[d]->name == name) return d;
  }
  return std::nullopt;
}

AxisPtr Grid::find(Role role) const {
  for (const AxisPtr& axis : axes) {
    if (axis->role == role) return axis;
  }
  return nullptr;
}

AxisPtr Grid::mesh() const {
  const auto found = std::ranges::find_if(axes, &Axis::is_mesh);
  return found == axes.end() ? nullptr : *found;
}

Grid Grid::horizontal() const {
  Grid plane;
  if (mesh()) plane.axes = {mesh()};
  if (find(Role::x) && find(Role::y))
    plane.axes.insert(plane.axes.end(), {find(Role::y), find(Role::x)});
  return plane;
}

std::string Grid::describe() const {
  std::string text;
  for (const AxisPtr& axis : axes) {
    text += fmt::format("{}{} {}", text.empty() ? "" : " × ", axis->name, axis->size);
  }
  return text.empty() ? "a single value" : text;
}

bool is_same(const Axis& a, const Axis& b) {
  const auto equal = [](double x, double y) { return x == y || (std::isnan(x) && std::isnan(y)); };
  return &a == &b || (a.size == b.size && std::ranges::equal(a.values, b.values, equal));
}

std::optional<Grid> join(const Grid& a, const Grid& b) {
  if (b.rank() > a.rank()) return join(b, a);
  Grid joined = a;
  const auto is_level = [](const AxisPtr& own) { return own->role <= Role::y || own->is_mesh; };
  const auto is_vague = [](const AxisPtr& own) {
    return own->role == Role::other && !own->is_mesh;
  };
  for (const AxisPtr& axis : b.axes) {
    if (const auto namesake = a.position(axis->name)) {
      if (!is_same(*a.axes[*namesake], *axis)) return std::nullopt;
      continue;
    }
    const auto rivals = [&](const AxisPtr& own) {
      const bool alike = own->role == axis->role || is_vague(own) || is_vague(axis) ||
                         ((own->is_mesh || axis->is_mesh) && is_level(own) && is_level(axis));
      return alike && !b.position(own->name);
    };
    if (std::any_of(a.axes.begin(), a.axes.end(), rivals)) return std::nullopt;
    // A new axis goes where model output usually has it: time, band, z, y, x.
    const auto faster = [&](const AxisPtr& own) {
      if (own->is_mesh || axis->is_mesh) return own->is_mesh;
      return own->role < axis->role && (own->role != Role::time || axis->role == Role::other);
    };
    joined.axes.insert(std::find_if(joined.axes.begin(), joined.axes.end(), faster), axis);
  }
  return joined;
}

std::vector<Box> split_box(const Box& box, Index limit) {
  const Index cells = cell_count(box);
  if (cells == 0) return {};
  if (cells <= limit) return {box};
  std::size_t d = 0;
  while (box[d].count == 1) ++d;
  const Index step = std::max<Index>(1, limit / (cells / box[d].count));
  std::vector<Box> pieces;
  for (Index at = box[d].begin; at < box[d].end(); at += step) {
    Box piece = box;
    piece[d] = {at, std::min(step, box[d].end() - at)};
    for (Box& part : split_box(piece, limit)) pieces.push_back(std::move(part));
  }
  return pieces;
}

}  // namespace sounder
