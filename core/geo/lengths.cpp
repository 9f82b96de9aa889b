#include "core/geo/lengths.h"

#include "core/base/error.h"
#include "core/geo/degrees.h"
#include "core/geo/ground.h"
#include "core/geo/sphere.h"

namespace sounder {
namespace {

/// Each cell's length, from the middle of one face to that of the opposite one.
Factor length_between_faces(const GroundPtr& ground, Role role) {
  const Point step = role == Role::x ? Point{0.5, 0} : Point{0, 0.5};
  return box_factor(
      ground->plane(), Digest::of("length", ground->key(), role), [=](const Box& box) {
        std::vector<double> lengths;
        for (Index j = box[0].begin; j < box[0].end(); ++j) {
          std::vector<Point> faces;
          for (Index i = box[1].begin; i < box[1].end(); ++i) {
            const Point centre{static_cast<double>(i) + 0.5, static_cast<double>(j) + 0.5};
            faces.push_back({centre.x - step.x, centre.y - step.y});
            faces.push_back({centre.x + step.x, centre.y + step.y});
          }
          const std::vector<LonLat> places = ground->places(faces);
          for (std::size_t n = 0; n < places.size(); n += 2) {
            const double chord = length(to_vector(places[n + 1]) - to_vector(places[n]));
            lengths.push_back(2 * kEarthRadius * std::asin(chord / 2));
          }
        }
        return lengths;
      });
}

double arc_between(double low, double high) { return kEarthRadius * (high - low) * kDegree; }

std::vector<Factor> length_factors(const FieldInfo& info, Role role) {
  const AxisPtr axis = info.grid.find(role);
  const GroundPtr ground = Ground::of(info);
  if (ground->is_mesh()) throw DataError("the cells of a mesh have no length along one axis");
  const AxisPtr parallels =
      role == Role::y && is_latitude(*axis) && !ground->is_on_earth() ? axis : ground->parallels();
  if (parallels && role == Role::y) {
    require_widths(*parallels);
    return {axis_factor(axis, latitude_cells(*parallels), arc_between)};
  }
  if (parallels) {
    require_widths(*ground->meridians());
    std::vector<AxisCell> columns = longitude_cells(*ground->meridians());
    drop_repeats(columns);
    if (columns.size() > 1) close_seam(columns);
    std::vector<AxisCell> rows;
    for (Index j = 0; j < parallels->size; ++j) rows.push_back({parallels->value(j), 0, j});
    const auto shrunk = [](double latitude, double) { return std::cos(latitude * kDegree); };
    return {axis_factor(axis, columns, arc_between, 0),
            axis_factor(ground->plane().axes[0], rows, shrunk)};
  }
  if (!ground->is_on_earth()) return {width_factor(axis)};
  std::vector factors{length_between_faces(ground, role)};
  if (auto once = ground->counted_once()) factors.push_back(std::move(*once));
  return factors;
}

}  // namespace

FieldPtr cell_length(const FieldInfo& info, Role role) {
  return product_field({.name = "length", .long_name = "cell length", .units = "m"}, info.grid,
                       length_factors(info, role), Measure::thickness);
}

}  // namespace sounder
