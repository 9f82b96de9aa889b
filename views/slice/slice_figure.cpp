#include <fmt/core.h>

#include <algorithm>

#include "core/compute/resolve.h"
#include "core/geo/coastlines.h"
#include "core/geo/graticule.h"
#include "core/lang/directions.h"
#include "core/state/change.h"
#include "views/figure/axis_labels.h"
#include "views/figure/coloring.h"
#include "views/figure/highlighted.h"
#include "views/figure/placement.h"
#include "views/figure/ticks.h"
#include "views/figures.h"
#include "views/program/legend.h"
#include "views/slice/change_marks.h"
#include "views/slice/classes.h"
#include "views/slice/coats.h"
#include "views/spectra/on_slice.h"

namespace sounder {
namespace {

void add_map_lines(Session& session, Figure& figure, MapProjection map, const SliceState& state,
                   const Placement& placement) {
  const MapWindow window = map_window(figure.window);
  const int width = placement.pixels().width;
  const bool has_ticks = map.kind == Projection::plate_carree;
  if (has_ticks) map.central_longitude = (window.x0 + window.x1) / 2;
  if (state.graticule && has_ticks) {
    Curve& lines = figure.curves.emplace_back(Curve{Curve::Pen::guide});
    for (const Tick& tick : ticks_of(figure.x, figure.window.x, placement.plot.width, true)) {
      lines.lines.push_back({{tick.value, window.y0}, {tick.value, window.y1}});
    }
    for (const Tick& tick : ticks_of(figure.y, figure.window.y, placement.plot.height, false)) {
      lines.lines.push_back({{window.x0, tick.value}, {window.x1, tick.value}});
    }
  } else if (state.graticule) {
    for (GraticuleLine& line : graticule(map, window)) {
      figure.curves.push_back({Curve::Pen::guide, std::move(line.parts), std::move(line.label)});
    }
  }
  if (!has_ticks) figure.curves.push_back({Curve::Pen::coast, {map_outline(map)}});
  if (!state.coastlines) return;
  const Digest key = Digest::of("coasts", map.kind, map.central_longitude, window.x0, window.x1,
                                window.y0, window.y1, width);
  const auto coasts =
      session.memo<Coastlines>(key, 1 << 20, [&] { return coastlines(map, window, width); });
  figure.curves.push_back({Curve::Pen::coast, coasts->lines});
  figure.remark = coasts->problem;
}

void add_probes(Figure& figure, const Plane& plane, const std::vector<std::string>& names,
                const std::vector<Expr>& fields, const std::vector<BufferPtr>& values,
                const std::vector<Class>& classes) {
  figure.pick = [plane](Point at) -> std::map<std::string, Index> {
    const auto cell = plane.cell_at(at);
    if (!cell) return {};
    return {{plane.across->name, cell->first}, {plane.up->name, cell->second}};
  };
  figure.probe = [=](Point at) -> std::vector<std::string> {
    const auto cell = plane.cell_at(at);
    if (!cell) return {};
    const auto [i, j] = *cell;
    std::vector<std::string> lines;
    for (std::size_t f = 0; f < values.size(); ++f) {
      const double value = values[f]->at(plane.offset(plane.cells, i, j));
      if (names[f].empty()) {
        lines.push_back("image: " + describe_color(value));
        continue;
      }
      const auto known = std::ranges::find(classes, value, &Class::value);
      lines.push_back(names[f] + ": " +
                      (known != classes.end() ? known->name : with_units(value, fields[f])));
    }
    std::optional<LonLat> place;
    if (plane.map && !plane.ground->has_degrees_as_axes())
      place = plane.x.is_circle ? LonLat{at.x, at.y} : plane.map->inverse(at.x, at.y);
    lines.push_back(
        place ? fmt::format("{}, {}", format_latitude(place->latitude, 0.01),
                            format_longitude(place->longitude, 0.01))
              : describe_position({{{plane.up, plane.across}}, {{j, 1}, {i, 1}}, nullptr}));
    lines.push_back(fmt::format("cell [{}, {}]", i, j));
    return lines;
  };
}

}  // namespace

template <>
Task<Figure> make_figure(const Scene& scene, SliceState state, int view, FigureSize size) {
  Session& session = scene.session();
  const Subject subject = co_await subject_of(scene, state);
  const std::vector<Expr>& fields = subject.fields;
  const Plane plane = make_plane(scene, fields, state);
  const std::vector<Highlight> highlights = co_await scene.highlights();

  std::vector<Session::Pending> planes;
  planes.reserve(fields.size());
  for (const Expr& field : fields)
    planes.push_back(session.ask(Request::values(plane.cells, field)));
  const Highlighted selected(scene, highlights, Request::values(plane.cells, fields[0]));
  // The same request as the statistics panel's, so it is computed once.
  const Highlighted everywhere(scene, highlights,
                               Request::moments(scene.cells({fields[0]}), fields[0]));

  Figure figure;
  figure.x = plane.x;
  figure.y = plane.y;
  figure.extent = plane.extent;
  figure.isotropic = plane.isotropic;
  figure.stretch = plane.stretch;
  figure.map = plane.map;
  figure.bounded = figure.shaded = true;
  const std::string at = describe_position(plane.cells);
  figure.title = subject.title + (at.empty() ? "" : " at " + at);
  std::vector<Class> classes;
  if (!subject.is_programmed() && !state.composite && state.classes)
    classes = classes_of(scene.document(), fields[0]);
  Coats coats;
  if (classes.empty()) {
    coats = co_await coats_of(scene, subject, plane.cells, state);
  } else {
    coats.coats.push_back({class_colors(classes, fields[0]), {.style = kernel::Style::color}});
    figure.legend = co_await class_legend(session, classes, fields[0], plane.cells);
  }
  figure.color_bar = coats.bar;
  const Placement placement = lay_out(figure, size, scene.document(), view,
                                      figure.color_bar ? label_digits(*figure.color_bar) : 0);

  Picture picture(session, placement.pixels());
  // The mean of 350° and 10° is no direction that either has.
  plane.sample(picture, plane.cells, figure.window, !Directions::of(fields[0]));
  std::vector<BufferPtr> values;
  for (const Session::Pending& pending : planes) {
    const Result own = co_await pending;
    if (values.empty()) figure.summary = count_of(own.moments.count, "cell");
    values.push_back(own.buffer);
  }
  for (const Coats::Coat& coat : coats.coats) {
    const auto pending = session.ask(Request::values(plane.cells, coat.values));
    const Result own = co_await pending;
    picture.paint(own.buffer, coat.look,
                  coat.look.style == kernel::Style::ramp ? coats.bar->map : nullptr);
  }
  for (std::size_t s = 0; s < highlights.size(); ++s) {
    const Highlighted::Part& part = selected.parts()[s];
    figure.tallies.push_back(part.tally());
    if (!part.pending || !everywhere.parts()[s].pending) continue;
    const Result own = co_await *part.pending;
    const Result total = co_await *everywhere.parts()[s].pending;
    figure.tallies.back().count = total.moments.count;
    if (own.moments.count != total.moments.count) figure.tallies.back().here = own.moments.count;
    plane.sample(picture, *part.cells, figure.window);
    // What has changed is what the user wants to see.
    const int alpha = part.highlight.name == change::kChosenName ? 30 : 200;
    picture.paint(own.buffer, tint_look(with_alpha(part.highlight.color, alpha)));
  }
  if (plane.map) add_map_lines(session, figure, *plane.map, state, placement);
  co_await add_change_marks(scene, plane, fields[0]->main_field->info(), picture, figure);
  figure.rasters.push_back({Raster::Place::plot, picture.image()});

  const Document& document = scene.document();
  if (std::ranges::any_of(document.views, &View::shows_cell)) {
    const Scope current = document.pinned_except({}, {});
    figure.marker = co_await cell_middle(scene, plane, current, figure.window.x);
  }
  figure.marks = co_await endmember_marks(scene, plane, figure.window.x);
  add_probes(figure, plane, subject.names, fields, values, classes);
  co_return figure;
}

}  // namespace sounder
