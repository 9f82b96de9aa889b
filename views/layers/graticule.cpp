#include "core/geo/graticule.h"

#include "views/figure/ticks.h"
#include "views/figure/typesetting.h"
#include "views/layers/chart.h"

namespace sounder {
namespace {

/// Where a line's label can stand outside the map: where it leaves the plot to the left or below,
/// or the edge of a map of the world.
std::optional<Drawing::Label> outer_label(const GraticuleLine& line, const MapProjection& map,
                                          const Placement& placement) {
  for (const Polyline& part : line.parts) {
    for (const Point end : {part.front(), part.back()}) {
      const Point at = placement.to_screen(end);
      const bool is_left = at.x < placement.plot.x + 0.01;
      const bool is_low = at.y > placement.plot.bottom() - 0.01;
      const bool is_world = map.has_straight_parallels();
      if (!is_world && !map.inverse(end.x * 1.001, end.y * 1.001)) continue;
      if (line.is_parallel ? is_left || (is_world && !is_low) : is_left && !is_low && !is_world) {
        // The edge of a world map slants over the label.
        const double out = is_left ? 0 : 6 * std::pow(end.y / map.bounds().y1, 2);
        return Drawing::Label{
            placement.to_data({at.x - std::min(out, at.x - placement.plot.x), at.y}),
            line.label,
            0,
            10,
            0,
            {-1, 0}};
      }
      // Mollweide's meridians all end in one point.
      const bool is_pole = map.kind == Projection::mollweide && end.y < 0.999 * map.bounds().y0;
      if (is_low && !line.is_parallel && !is_pole)
        return Drawing::Label{end, line.label, 0, 10, 0, {0, 1}};
    }
  }
  return std::nullopt;
}

bool crowds(const Drawing::Label& a, const Drawing::Label& b, const Placement& placement) {
  const Point first = placement.to_screen(a.at);
  const Point second = placement.to_screen(b.at);
  return a.away == b.away && std::abs(first.y - second.y) < 11 &&
         std::abs(first.x - second.x) < (estimated_width(a.text + b.text, 10) + 8) / 2;
}

void draw_on_map(const LayerTarget& target, const MapProjection& map) {
  const MapWindow window = map_window(target.figure.window);
  std::vector<Drawing::Label> labels;
  for (GraticuleLine& line : graticule(map, window)) {
    const std::optional<Drawing::Label> label = outer_label(line, map, target.placement);
    const auto is_near = [&](const Drawing::Label& other) {
      return crowds(*label, other, target.placement);
    };
    if (label && std::ranges::none_of(labels, is_near)) labels.push_back(*label);
    const bool is_inside =
        !label && (map.is_polar() || (line.is_parallel && map.kind == Projection::lambert));
    target.figure.curves.push_back(
        {Curve::Pen::guide, std::move(line.parts), is_inside ? line.label : ""});
  }
  target.add(Digest::of("graticule"), [&] { return Drawing{.labels = labels}; });
}

void draw_on_projection(const LayerTarget& target) {
  const Chart chart(target);
  if (!chart.range()) return;
  const auto [west, east, south, north] = *chart.range();
  for (const GraticuleLine& line :
       graticule({Projection::plate_carree, (west + east) / 2}, {west, east, south, north})) {
    Curve& curve = target.figure.curves.emplace_back(Curve{Curve::Pen::guide, {}, line.label});
    for (const Polyline& part : line.parts) {
      const GeoLine ends{{part.front().x, part.front().y}, {part.back().x, part.back().y}};
      std::ranges::move(chart.lines(ends), std::back_inserter(curve.lines));
    }
  }
}

/// Draws the graticule of a flat map, with a line at each tick of its axes.
void draw_between_ticks(const LayerTarget& target) {
  Figure& figure = target.figure;
  const MapWindow window = map_window(figure.window);
  const Rect& plot = target.placement.plot;
  Curve& lines = figure.curves.emplace_back(Curve{Curve::Pen::guide});
  for (const Tick& tick : ticks_of(figure.x, figure.window.x, plot.width, true))
    lines.lines.push_back({{tick.value, window.y0}, {tick.value, window.y1}});
  for (const Tick& tick : ticks_of(figure.y, figure.window.y, plot.height, false))
    lines.lines.push_back({{window.x0, tick.value}, {window.x1, tick.value}});
}

}  // namespace

Task<bool> draw_layer(const LayerTarget& target, GraticuleLayer /*layer*/) {
  if (const auto map = target.figure.brush_map()) {
    draw_on_map(target, *map);
  } else if (target.figure.map) {
    draw_between_ticks(target);
  } else if (target.plane.is_own_map) {
    draw_on_projection(target);
  }
  co_return target.figure.map || target.plane.is_own_map;
}

}  // namespace sounder
