#include "core/state/planes.h"

#include "core/geo/ground.h"

namespace sounder {
namespace {

/// The axes of a Hovmöller diagram. The months of a climatology may stand for time.
std::optional<std::pair<AxisPtr, AxisPtr>> axes_with_time(const Grid& grid,
                                                          SliceState::Plane plane) {
  using Plane = SliceState::Plane;
  const AxisPtr time = grid.find(Role::time) ? grid.find(Role::time) : grid.find(Role::other);
  const AxisPtr space = grid.find(plane == Plane::xt   ? Role::x
                                  : plane == Plane::yt ? Role::y
                                                       : Role::z);
  if (!time || !space) return std::nullopt;
  return plane == Plane::xt ? std::pair(space, time) : std::pair(time, space);
}

}  // namespace

std::optional<std::pair<AxisPtr, AxisPtr>> plane_axes(const Grid& grid, SliceState::Plane plane) {
  if (grid.rank() < 2) return std::nullopt;
  if (plane >= SliceState::Plane::xt) return axes_with_time(grid, plane);
  AxisPtr x = grid.find(Role::x);
  AxisPtr y = grid.find(Role::y);
  // Axes with no spatial role fill in, the fastest first, and those of one step last.
  for (const Index least : {2, 0}) {
    for (std::size_t d = grid.rank(); d-- > 0 && !(x && y);) {
      const AxisPtr& axis = grid.axes[d];
      if (axis != x && axis != y && axis->size >= least) (x ? y : x) = axis;
    }
  }
  if (x->role == Role::z) std::swap(x, y);
  if (plane == SliceState::Plane::xy) return std::pair(x, y);
  for (const Role role : {Role::z, Role::band, Role::time, Role::other}) {
    const AxisPtr third = grid.find(role);
    if (third && third != x && third != y && third->size > 1) {
      return std::pair(plane == SliceState::Plane::xz ? x : y, third);
    }
  }
  return std::nullopt;
}

std::optional<std::pair<AxisPtr, AxisPtr>> plane_axes(const Grid& grid, const SliceState& slice) {
  auto [across, up] = plane_axes(grid, slice.plane).value_or(std::pair<AxisPtr, AxisPtr>());
  if (!slice.across.empty()) {
    const AxisPtr named = axis_called(grid, slice.across);
    if (named == up) up = across;
    across = named;
  }
  if (!slice.up.empty()) {
    const AxisPtr named = axis_called(grid, slice.up);
    if (named == across && slice.across.empty()) across = up;
    up = named;
  }
  if (!across || !up || across == up) return std::nullopt;
  return std::pair(across, up);
}

bool shows_mesh(const Grid& grid, const SliceState& slice) {
  return grid.mesh() && slice.across.empty() && slice.up.empty() &&
         slice.map != SliceState::Map::grid && slice.plane < SliceState::Plane::xt;
}

Grid shown_axes(const Grid& grid, const SliceState& slice) {
  if (shows_mesh(grid, slice)) {
    Grid shown = grid.horizontal();
    const bool is_section = slice.plane != SliceState::Plane::xy || !slice.track.empty();
    if (is_section && grid.find(Role::z)) shown.axes.push_back(grid.find(Role::z));
    return shown;
  }
  const auto plane = plane_axes(grid, slice);
  return plane ? Grid{{plane->second, plane->first}} : Grid();
}

AxisPtr axis_called(const Grid& grid, const std::string& name) {
  if (const auto position = grid.position(name)) return grid.axes[*position];
  const std::optional<Role> role = name == "depth" ? Role::z : parse_role(name);
  return role ? grid.find(*role) : nullptr;
}

bool lies_at_points(const Field& field) {
  const Grid& grid = field.grid();
  return grid.rank() > 0 && !grid.find(Role::x) && !grid.find(Role::y) &&
         Ground::of(field.info())->has_points();
}

const SliceState* followed_slice(const Document& document, int follows) {
  const View* view = document.find_view(follows);
  const auto* slice = view != nullptr ? std::get_if<SliceState>(&view->state) : nullptr;
  return slice != nullptr ? slice : document.first<SliceState>();
}

std::optional<std::array<AxisPtr, 3>> space_axes(const Grid& grid) {
  // A mesh has to be regridded for three dimensions. Accept it here, so that the views can offer
  // that.
  if (grid.mesh() && !grid.find(Role::x)) {
    const AxisPtr z = grid.find(Role::z);
    return z ? std::optional(std::array{grid.mesh(), grid.mesh(), z}) : std::nullopt;
  }
  const auto map = plane_axes(grid, SliceState::Plane::xy);
  const auto section = plane_axes(grid, SliceState::Plane::xz);
  if (!map || !section) return std::nullopt;
  return std::array{map->first, map->second, section->second};
}

}  // namespace sounder
