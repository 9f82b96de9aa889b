#include "core/analysis/write_outline.h"

#include <fmt/ranges.h>

#include "core/analysis/geojson.h"
#include "core/analysis/write_field.h"
#include "core/base/error.h"
#include "core/base/staged_file.h"
#include "core/geo/graticule.h"
#include "core/geo/ground.h"
#include "core/geo/projected_plane.h"
#include "core/geo/rings.h"
#include "core/lang/parser.h"

namespace sounder {
namespace {

/// The brush's outline as a closed ring with extra points, since its straight sides are curves in
/// degrees.
Polyline fine_ring(const Brush& brush) {
  constexpr double kSteps = 400;
  Polyline corners = brush.outline();
  corners.push_back(corners.front());
  MapWindow extent{INFINITY, -INFINITY, INFINITY, -INFINITY};
  for (const Point at : corners) extent.include(at);
  const double longest = std::hypot(extent.x1 - extent.x0, extent.y1 - extent.y0) / kSteps;
  GeoLine line;
  for (const Point at : corners) line.push_back({at.x, at.y});
  Polyline ring;
  for (const LonLat at : longest > 0 ? in_steps(line, longest) : line)
    ring.push_back({at.longitude, at.latitude});
  return ring;
}

/// What lies beyond the map is drawn in to its edge.
GeoLine ring_on_map(const Brush& brush, const MapProjection& map) {
  const double top = map.bounds().y1 * (1 - 1e-9);
  GeoLine ring;
  for (const Point at : fine_ring(brush)) {
    const auto drawn_in = [&](double share) {
      // Along a straight parallel it keeps its latitude.
      return map.inverse(at.x * share,
                         map.has_straight_parallels() ? std::clamp(at.y, -top, top) : at.y * share);
    };
    double share = drawn_in(1) ? 1 : 0;
    for (int halving = 1; share < 1 && halving < 30; ++halving) {
      if (drawn_in(share + std::ldexp(1, -halving))) share += std::ldexp(1, -halving);
    }
    ring.push_back(drawn_in(share).value());
  }
  return map.has_seam() ? ring : without_jumps(std::move(ring));
}

std::optional<Role> role_of(const Field& field, const Dataset& data) {
  const AxisPtr axis = data.find_axis(field.name());
  if (!axis) return data.position_role(field);
  return is_longitude(*axis) ? Role::x : is_latitude(*axis) ? std::optional(Role::y) : std::nullopt;
}

/// Empty if the brush isn't one of a map.
GeoLine ring_of_brush(const Brush& brush, const Dataset& data) {
  if (brush.y.empty()) return {};
  if (brush.map && brush.map->kind != Projection::plate_carree)
    return ring_on_map(brush, *brush.map);
  const FieldPtr x = parse_expression(brush.x, data)->field;
  const FieldPtr y = parse_expression(brush.y, data)->field;
  if (!x || !y) return {};
  if (role_of(*x, data) == Role::x && role_of(*y, data) == Role::y) {
    GeoLine ring;
    for (const Point at : brush.outline()) ring.push_back({at.x, std::clamp(at.y, -90.0, 90.0)});
    ring.push_back(ring.front());
    // Add points, so that no reader mistakes a long side for a short one across the antimeridian.
    return in_steps(ring, 90);
  }
  for (const FieldPtr& variable : data.variables) {
    const GroundPtr ground = Ground::of(variable->info());
    const MapPlacement* own = ground->projection();
    if (own == nullptr || own->x_axis != x->name() || own->y_axis != y->name()) continue;
    GeoLine ring = ProjectedPlane(ground->plane(), *own).places_at(fine_ring(brush));
    std::erase_if(ring, [](LonLat at) { return std::isnan(at.longitude); });
    return without_jumps(std::move(ring));
  }
  return {};
}

}  // namespace

int write_outline(const Document& document, const std::string& path) {
  check_not_input(path, document);
  if (!document.is_selecting()) throw UsageError("nothing is selected");
  const Selection& selection = *document.find_selection(document.active);
  std::vector<std::string> features;
  for (const Step& step : selection.steps) {
    const auto* brush = std::get_if<Brush>(&step.test);
    const GeoLine ring = brush != nullptr ? ring_of_brush(*brush, *document.data) : GeoLine();
    const bool adds =
        step.combine == Combine::add || (features.empty() && step.combine != Combine::subtract);
    if (ring.size() < 4 || !adds) {
      throw UsageError(
          fmt::format("an outline is of brushes that add cells on a map, and this selection is: "
                      "{}. Write its mask instead",
                      describe(selection.steps)));
    }
    features.push_back(
        fmt::format(R"({{"type":"Feature","properties":{{"name":{}}},"geometry":{}}})",
                    json_string(selection.name), geojson_geometry(ring, true)));
  }
  replace_file(path, fmt::format("{{\"type\":\"FeatureCollection\",\"features\":[\n{}\n]}}\n",
                                 fmt::join(features, ",\n")));
  return static_cast<int>(features.size());
}

}  // namespace sounder
