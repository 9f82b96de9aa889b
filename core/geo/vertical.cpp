#include "core/geo/vertical.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/data/broadcast.h"
#include "core/data/units.h"

namespace sounder {
namespace {

/// Of levels at true depths, which may differ from column to column.
Factor level_thickness(const FieldPtr& depth, const AxisPtr& z, double scale) {
  return {depth->grid().axes, Digest::of("thickness", depth->id(), z->name, scale),
          [=](const Grid& grid, const Box& box) {
            const std::size_t d = *grid.position(z->name);
            // One level more on each side, so that only the grid's own outer levels are
            // extrapolated.
            Box wider = box;
            wider[d].begin = std::max<Index>(box[d].begin - 1, 0);
            wider[d].count = std::min(box[d].end() + 1, z->size) - wider[d].begin;
            const std::vector<double> depths = read_broadcast(*depth, grid, wider);
            const Index levels = wider[d].count;
            const Index inner = cell_count(Box(box.begin() + static_cast<Index>(d) + 1, box.end()));
            std::vector<double> result(cell_count(box));
            std::vector<double> column(levels);
            std::vector<double> edges(levels + 1);
            for (Index n = 0; !result.empty() && n < std::ssize(result) / box[d].count; ++n) {
              const Index outer = n / inner;
              for (Index k = 0; k < levels; ++k)
                column[k] = depths[(outer * levels + k) * inner + n % inner];
              level_edges(column.data(), levels, edges.data());
              const double* edge = &edges[box[d].begin - wider[d].begin];
              for (Index k = 0; k < box[d].count; ++k) {
                result[(outer * box[d].count + k) * inner + n % inner] =
                    std::abs(edge[k + 1] - edge[k]) * scale;
              }
            }
            return result;
          }};
}

}  // namespace

Vertical::Vertical(const FieldInfo& info)
    : axis_(info.grid.find(Role::z)), geometry_(geometry_on(info)) {}

FieldPtr Vertical::depth() const {
  if (geometry_.depth || !axis_ || axis_->values.empty()) return geometry_.depth;
  const std::optional<double> metres = in_metres(axis_->units);
  if (!metres) return nullptr;
  // Depths below zero are heights, whatever the file calls them.
  const bool down = axis_->points_down && std::ranges::max(axis_->values) > 0;
  if (down && *metres == 1) return coordinate_field(axis_);
  return product_field({.name = "depth", .long_name = "depth", .units = "m"}, {{axis_}},
                       {field_factor(coordinate_field(axis_), down ? *metres : -*metres)},
                       Measure::depth);
}

Index Vertical::surface_level() const {
  if (!axis_ || axis_->size < 2) return 0;
  const Axis& z = *axis_;
  const bool rises = z.value(z.size - 1) > z.value(0);
  if (follows_terrain()) return rises != z.points_down ? z.size - 1 : 0;
  if (z.values.empty()) return 0;
  // The air's surface has the greatest pressure, and the sea's the least.
  const std::string units = to_lower(z.units);
  if (units.ends_with("pa") || units.starts_with("mb") || units.starts_with("millibar"))
    return z.nearest(std::ranges::max(z.values));
  return units.ends_with("bar") || in_metres(z.units) ? z.nearest(0) : 0;
}

Factor Vertical::thickness() const {
  if (geometry_.thickness && axis_) return measure_factor(geometry_.thickness, 1);
  if (!axis_) throw DataError("it has no vertical axis");
  const Axis& z = *axis_;
  if (geometry_.depth && geometry_.depth->grid().position(z.name)) {
    if (z.size < 2) throw DataError(fmt::format("{} has a single level", z.name));
    return level_thickness(geometry_.depth, axis_, 1);
  }
  if (z.values.empty()) throw DataError(fmt::format("{} has no coordinates", z.name));
  if (!z.bounds.empty() || z.size < 2) return width_factor(axis_);
  if (!z.is_monotonic()) throw DataError(fmt::format("the levels of {} are out of order", z.name));
  return level_thickness(coordinate_field(axis_), axis_, metres_in(z.name, z.units, 1));
}

std::optional<Factor> Vertical::stated_volume() const {
  if (!geometry_.volume) return std::nullopt;
  return measure_factor(geometry_.volume, 3);
}

}  // namespace sounder
