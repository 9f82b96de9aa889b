#pragma once

#include "core/state/document.h"

namespace sounder {

/// The horizontal and the vertical axis of a slice through `grid`, if it has that plane.
std::optional<std::pair<AxisPtr, AxisPtr>> plane_axes(const Grid& grid, SliceState::Plane plane);

/// The same, with the axes that the slice names in place of its plane's.
std::optional<std::pair<AxisPtr, AxisPtr>> plane_axes(const Grid& grid, const SliceState& slice);

/// Whether a slice is a map of a mesh, or a section through one, and not a picture of its indices.
bool shows_mesh(const Grid& grid, const SliceState& slice);

/// The axes that a slice shows whole; none if it has no such plane.
Grid shown_axes(const Grid& grid, const SliceState& slice);

/// The axis of that name, else of that role, for which z may be called "depth"; or null.
AxisPtr axis_called(const Grid& grid, const std::string& name);

/// Whether the field belongs to a table of points. A section along a track doesn't.
bool lies_at_points(const Field& field);

/// The axes that a view in three dimensions takes for x, y and z, if `grid` has three.
std::optional<std::array<AxisPtr, 3>> space_axes(const Grid& grid);

/// The slice that a view's `follows` stands for; or null.
const SliceState* followed_slice(const Document& document, int follows);

}  // namespace sounder
