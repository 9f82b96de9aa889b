#include <fmt/core.h>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/geo/regrid/track.h"
#include "core/io/metadata.h"
#include "core/io/time/time_axis.h"
#include "core/io/time/typed_date.h"
#include "core/state/commands.h"
#include "views/figure/ticks.h"
#include "views/layers/chart.h"

namespace sounder {
namespace {

double coordinate_typed(std::string_view word, const Scale& side) {
  const auto units =
      side.dates ? time_units(side.dates->units, side.dates->attributes) : std::nullopt;
  if (units && word.find('-', 1) != std::string_view::npos) {
    const TypedDate typed = parse_typed_date(word);
    const Date date{typed.year.value_or(0), typed.month.value_or(1), typed.day.value_or(1)};
    if (is_valid(date, units->calendar)) {
      return units->value(static_cast<double>(day_number(date, units->calendar)) * kSecondsPerDay +
                          typed.seconds.value_or(0));
    }
  }
  const std::optional<double> number = parse_number(word);
  if (!number || !std::isfinite(*number))
    throw UsageError(fmt::format("'{}' is no coordinate of this plot", word));
  return *number;
}

/// Parses `count` points, which are in degrees on a map, and else in the units of the axes.
Polyline typed_points(const std::string& text, std::size_t count, const Figure& figure) {
  const std::vector<std::string_view> words = io::words(text);
  if (words.size() != 2 * count)
    throw UsageError(fmt::format("'{}' is not {}", text,
                                 count == 1 ? "a place, as X,Y" : "two places, as X,Y X,Y"));
  Polyline points;
  for (std::size_t n = 0; n < words.size() && !figure.map; n += 2)
    points.push_back(
        {coordinate_typed(words[n], figure.x), coordinate_typed(words[n + 1], figure.y)});
  for (const LonLat place : figure.map ? parse_track(text, 1) : GeoLine())
    points.push_back({place.longitude, place.latitude});
  return points;
}

Polyline in_the_plot(const Polyline& typed, const LayerTarget& target, const Chart& chart) {
  Polyline points;
  for (const Point at : typed) {
    const LonLat place{at.x, at.y};
    points.push_back(target.figure.map ? chart.points({&place, 1})[0] : chart.on_axes(at));
  }
  return points;
}

/// The outline of a box. On a map it follows meridians and parallels, eastwards from `a`.
std::vector<Polyline> box_between(Point a, Point b, const LayerTarget& target, const Chart& chart) {
  if ((target.figure.map || target.figure.x.is_circle) && b.x < a.x)
    b.x += 360 * std::ceil((a.x - b.x) / 360);
  if (!target.figure.map) return chart.lines_on_axes({a, {b.x, a.y}, b, {a.x, b.y}, a});
  return chart.lines({{a.x, a.y}, {b.x, a.y}, {b.x, b.y}, {a.x, b.y}, {a.x, a.y}});
}

Drawing draw_note(const LayerTarget& target, NoteShape shape, const Polyline& typed,
                  const std::string& text, Rgba color) {
  constexpr double kWidth = 1.3;
  const Chart chart(target);
  const Placement& placement = target.placement;
  const Polyline points = in_the_plot(typed, target, chart);
  Drawing drawing{.lines = {{color, kWidth}}};
  Drawing::Label label{points[0], text, color, 11};
  if (shape == NoteShape::arrow) {
    const Polyline ends = placement.line_on_screen(points);
    const Point way{ends[0].x - ends[1].x, ends[0].y - ends[1].y};
    const double longer = std::max(std::abs(way.x), std::abs(way.y));
    if (!(longer > 0)) return drawing;
    const auto [shaft, head] = arrow_between(ends[0], ends[1], 1.4 * kWidth);
    drawing.lines[0].lines = {placement.line_in_data(shaft)};
    drawing.lines[0].heads = {placement.line_in_data(head)};
    label.away = {way.x / longer, way.y / longer};
  } else if (shape == NoteShape::box) {
    drawing.lines[0].lines = box_between(typed[0], typed[1], target, chart);
    // The label stands over the middle of the box's upper side.
    const bool is_first_higher =
        placement.to_screen(points[0]).y < placement.to_screen(points[1]).y;
    const double width = typed[1].x - typed[0].x;
    const Point middle{typed[0].x + (target.figure.map && width < 0 ? width + 360 : width) / 2,
                       typed[is_first_higher ? 0 : 1].y};
    label.at = in_the_plot({middle}, target, chart)[0];
    label.away = {0, -1};
  }
  if (!text.empty()) drawing.labels = {label};
  return drawing;
}

/// `to` is in the units of `typed_points`.
template <class Note>
Command move_note(int view, std::size_t layer, Polyline typed, std::size_t vertex,
                  std::optional<Point> to) {
  typed[vertex] = to.value_or(typed[vertex]);
  std::string place;
  for (const Point at : typed)
    place += fmt::format("{}{:.7g},{:.7g}", place.empty() ? "" : " ", at.x, at.y);
  return {"Move Note", [=](Document& document) {
            const View* own = document.find_view(view);
            const auto* old = own != nullptr ? std::get_if<SliceState>(&own->state) : nullptr;
            if (old == nullptr || layer >= old->layers.size()) return;
            SliceState slice = *old;
            if (auto* note = std::get_if<Note>(&slice.layers[layer])) note->place = place;
            commands::change_view(view, slice).apply(document);
          }};
}

}  // namespace

template <NoteShape shape>
Task<bool> draw_layer(const LayerTarget& target, NoteLayer<shape> layer) {
  Figure& figure = target.figure;
  const Polyline typed = typed_points(layer.place, shape == NoteShape::text ? 1 : 2, figure);
  const Rgba color = parse_color(layer.ink, kLayerInk);
  target.add(Digest::of("note", shape, layer.place, layer.text, color),
             [&] { return draw_note(target, shape, typed, layer.text, color); });
  const Chart chart(target);
  const auto as_typed = [chart, is_map = figure.map.has_value(),
                         by_roots = figure.y.ticks ==
                                    Scale::Ticks::roots](Point at) -> std::optional<Point> {
    if (!is_map) return Point{at.x, by_roots ? signed_square(at.y) : at.y};
    const LonLat place = chart.places({&at, 1})[0];
    if (std::isnan(place.longitude)) return std::nullopt;
    return Point{place.longitude, place.latitude};
  };
  const Polyline points = in_the_plot(typed, target, chart);
  for (std::size_t n = 0; n < points.size(); ++n) {
    const auto move = [=, view = target.view, number = figure.settled_layers.size() - 1](Point to) {
      return move_note<NoteLayer<shape>>(view, number, typed, n, as_typed(to));
    };
    figure.grips.push_back({points[n], move, shape != NoteShape::text});
  }
  co_return true;
}

template Task<bool> draw_layer(const LayerTarget&, NoteLayer<NoteShape::text>);
template Task<bool> draw_layer(const LayerTarget&, NoteLayer<NoteShape::arrow>);
template Task<bool> draw_layer(const LayerTarget&, NoteLayer<NoteShape::box>);

}  // namespace sounder
