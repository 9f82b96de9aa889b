#include "core/geo/weights.h"

#include <fmt/core.h>

#include <mutex>

#include "core/base/error.h"
#include "core/data/broadcast.h"
#include "core/data/memory_field.h"
#include "core/geo/corners.h"
#include "core/geo/measure.h"
#include "core/geo/units.h"
#include "core/io/cell_bounds.h"

namespace sounder {
namespace {

/// The measure that is being sought, for error messages.
struct Quest {
  const Dataset& dataset;
  const FieldInfo& info;
  std::string_view measure;

  [[noreturn]] void fail(std::string_view cause) const {
    const std::string file = dataset.paths.empty() ? "" : dataset.paths.front() + ": ";
    throw DataError(
        fmt::format("{}the cells of {} have no {}: {}", file, info.name, measure, cause));
  }

  double metres(std::string_view name, std::string_view units, int power) const {
    if (const auto scale = in_metres(units, power)) return *scale;
    if (units.empty()) fail(fmt::format("{} has no units", name));
    fail(fmt::format("{} is in {}, which can't be converted to m{}", name, units,
                     power == 1   ? ""
                     : power == 2 ? "²"
                                  : "³"));
  }

  Factor converted(const FieldPtr& field, int power) const {
    return field_factor(field, metres(field->name(), field->info().units, power));
  }

  void require_widths(const Axis& axis) const {
    if (axis.size < 2 && axis.bounds.empty()) {
      fail(fmt::format("{} has a single coordinate and no bounds", axis.name));
    }
  }
};

/// A factor on a plane whose values are computed together, on first use.
Factor plane_factor(const Grid& plane, Digest identity,
                    std::function<std::vector<double>()> compute) {
  struct Kept {
    std::mutex mutex;
    FieldPtr values;
  };
  return {plane.axes, identity,
          [=, kept = std::make_shared<Kept>()](const Grid& grid, const Box& box) {
            std::unique_lock lock(kept->mutex);
            if (!kept->values) kept->values = memory_field({"area", plane}, compute());
            lock.unlock();
            return read_broadcast(*kept->values, grid, box);
          }};
}

double polygon_area(const Vector* corners, Index count) {
  double sum = 0;
  for (Index n = 2; n < count; ++n) sum += triangle_area(corners[0], corners[n - 1], corners[n]);
  return std::abs(sum) * kEarthRadius * kEarthRadius;
}

/// From the corners that the file lists for each cell, if it does; unstructured cells too.
std::optional<Factor> listed_corners(const Dataset& dataset, const Geometry& geometry) {
  if (!geometry.longitude || !geometry.latitude) return std::nullopt;
  const auto bounds_of = [&](const Field& centres) -> FieldPtr {
    const FieldPtr bounds = io::cell_bounds(dataset, centres.info());
    return bounds && bounds->grid().rank() == centres.grid().rank() + 1 ? bounds : nullptr;
  };
  const FieldPtr lon = bounds_of(*geometry.longitude);
  const FieldPtr lat = bounds_of(*geometry.latitude);
  if (!lon || !lat || lon->grid().axes.back()->size < 3) return std::nullopt;
  const Grid cells = geometry.longitude->grid();
  return plane_factor(cells, Digest::of("listed corners", lon->id(), lat->id()), [=] {
    Grid grid = cells;
    grid.axes.push_back(lon->grid().axes.back());
    std::vector<Vector> corners(grid.axes.back()->size);
    std::vector<double> areas;
    for (Box block : split_box(cells.whole(), 1 << 18)) {
      block.push_back({0, std::ssize(corners)});
      const auto x = read_broadcast(*lon, grid, block);
      const auto y = read_broadcast(*lat, grid, block);
      for (std::size_t n = 0; n < x.size();) {
        // Cells with fewer corners than the rest end in missing ones.
        Index count = 0;
        for (const std::size_t end = n + corners.size(); n < end; ++n) {
          corners[count] = to_vector({x[n], y[n]});
          if (!corners[count].is_missing()) ++count;
        }
        areas.push_back(count < 3 ? NAN : polygon_area(corners.data(), count));
      }
    }
    return areas;
  });
}

Factor estimated_corners(const Geometry& geometry, const Footprint& print) {
  const Digest identity = Digest::of("corners", geometry.longitude->id(), geometry.latitude->id());
  return plane_factor(print.plane, identity, [=] {
    const Corners corners = cell_corners(geometry, print);
    std::vector<double> areas(corners.nx * corners.ny, NAN);
    for (Index n = 0; n < std::ssize(areas); ++n) {
      if (corners.placed[n] == 0) continue;
      areas[n] = polygon_area(corners.of_cell(n % corners.nx, n / corners.nx).data(), 4);
    }
    return areas;
  });
}

std::vector<Factor> between_meridians(const Quest& quest, const Footprint& print) {
  quest.require_widths(*print.longitude);
  quest.require_widths(*print.latitude);
  return {
      axis_factor(print.plane.axes[1], longitude_cells(*print.longitude),
                  [](double west, double east) { return kEarthRadius * (east - west) * kDegree; }),
      axis_factor(print.plane.axes[0], latitude_cells(*print.latitude),
                  [](double south, double north) {
                    return kEarthRadius * (std::sin(north * kDegree) - std::sin(south * kDegree));
                  })};
}

Factor side_lengths(const Quest& quest, const AxisPtr& axis) {
  quest.require_widths(*axis);
  const double scale = quest.metres(axis->name, axis->units, 1);
  return axis_factor(axis, axis_cells(*axis),
                     [=](double low, double high) { return (high - low) * scale; });
}

std::vector<Factor> area_factors(const Quest& quest) {
  const Geometry& geometry = quest.info.geometry;
  if (geometry.area) return {quest.converted(geometry.area, 2)};
  if (auto factor = listed_corners(quest.dataset, geometry)) return {std::move(*factor)};
  const AxisPtr x = quest.info.grid.find(Role::x);
  const AxisPtr y = quest.info.grid.find(Role::y);
  if (!x || !y) quest.fail("it has no x and y axes");
  if (!x->values.empty() && !y->values.empty() && in_metres(x->units) && in_metres(y->units)) {
    return {side_lengths(quest, x), side_lengths(quest, y)};
  }
  // Turning the pole changes no area.
  if (attribute_value(x->attributes, "standard_name") == "grid_longitude" &&
      attribute_value(y->attributes, "standard_name") == "grid_latitude") {
    return between_meridians(quest, {{{y, x}}, x, y});
  }
  if (!is_geographic(quest.info)) {
    quest.fail(
        fmt::format("{} and {} are neither lengths nor longitude and latitude", x->name, y->name));
  }
  const Footprint print = footprint(quest.info);
  if (print.longitude) return between_meridians(quest, print);
  return {estimated_corners(geometry, print)};
}

/// The thickness that the file itself gives: CMIP's thkcello, or POP's dz.
FieldPtr stated_thickness(const Quest& quest, const Axis& z) {
  for (const auto* fields : {&quest.dataset.variables, &quest.dataset.auxiliary}) {
    for (const FieldPtr& field : *fields) {
      const FieldInfo& info = field->info();
      const auto shared = [&](const AxisPtr& axis) { return quest.info.grid.position(axis->name); };
      if (((info.name == "dz" && info.grid.rank() == 1) ||
           attribute_value(info.attributes, "standard_name") == "cell_thickness") &&
          info.grid.position(z.name) && in_metres(info.units) &&
          std::all_of(info.grid.axes.begin(), info.grid.axes.end(), shared)) {
        return field;
      }
    }
  }
  return nullptr;
}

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

Factor thickness(const Quest& quest) {
  const AxisPtr z = quest.info.grid.find(Role::z);
  if (!z) quest.fail("it has no vertical axis");
  if (const FieldPtr stated = stated_thickness(quest, *z)) return quest.converted(stated, 1);
  const FieldPtr depth = quest.info.geometry.depth;
  if (depth && depth->grid().position(z->name)) {
    if (z->size < 2) quest.fail(fmt::format("{} has a single level", z->name));
    return level_thickness(depth, z, 1);
  }
  if (z->values.empty()) quest.fail(fmt::format("{} has no coordinates", z->name));
  if (!z->bounds.empty() || z->size < 2) return side_lengths(quest, z);
  if (!z->is_monotonic()) quest.fail(fmt::format("the levels of {} are out of order", z->name));
  return level_thickness(coordinate_field(z), z, quest.metres(z->name, z->units, 1));
}

}  // namespace

FieldPtr cell_area(const Dataset& dataset, const FieldInfo& info) {
  return product_field({.name = "area", .long_name = "cell area", .units = "m2"}, info.grid,
                       area_factors({dataset, info, "area"}));
}

FieldPtr cell_volume(const Dataset& dataset, const FieldInfo& info) {
  const Quest quest{dataset, info, "volume"};
  std::vector<Factor> factors;
  if (info.geometry.volume) {
    factors.push_back(quest.converted(info.geometry.volume, 3));
  } else {
    factors = area_factors(quest);
    factors.push_back(thickness(quest));
  }
  return product_field({.name = "volume", .long_name = "cell volume", .units = "m3"}, info.grid,
                       std::move(factors));
}

}  // namespace sounder
