

#include "views/figure/coloring.h"
#include "views/figure/highlighted.h"
#include "views/figure/pair_plot.h"
#include "views/figure/ticks.h"
#include "views/figures.h"
#include "views/histogram/isopycnals.h"

namespace sounder {
namespace {

constexpr Rgba kBarColor = rgba(128, 140, 160);

/// The 1-D histogram along one side, as bars.
class Strip {
 public:
  Strip(Session& session, const Placement& placement, Raster::Place place,
        const HistogramState& state)
      : session_(session),
        place_(place),
        columns_(state.x_bins),
        picture_(session, placement.pixels(place)) {
    picture_.sample(Layout::filling(state.x_bins, 1, false),
                    Layout::filling(state.y_bins, 1, true));
  }

  /// The first bins set the scale.
  void add(const BufferPtr& bins, Rgba color) {
    const bool upright = place_ == Raster::Place::top;
    const BufferPtr sums = margin(session_, bins, columns_, upright);
    if (!tallest_) tallest_ = summarize(session_, sums).max();
    picture_.paint(sums, {.style = upright ? kernel::Style::column_bars : kernel::Style::row_bars,
                          .skip_zero = true,
                          .high = *tallest_,
                          .color = color});
  }

  Raster raster() const { return {place_, picture_.image()}; }

 private:
  Session& session_;
  Raster::Place place_;
  int columns_;
  Picture picture_;
  std::optional<double> tallest_;
};

}  // namespace

template <>
Task<Figure> make_figure(const Scene& scene, HistogramState state, int view, FigureSize size) {
  Session& session = scene.session();
  PairPlot plot = co_await make_pair_plot(scene, state.x, state.y);
  Figure& figure = plot.figure;
  figure.has_strips = true;
  const Expr pair = plot.x + plot.y;
  const Expr weight = co_await scene.weight(state.weight, pair);
  const std::vector<Highlight> highlights = co_await scene.highlights();

  const Placement placement = lay_out(figure, size, scene.document(), view, 5);
  const Request request =
      Request::bins(scene.cells({plot.x, plot.y, weight}), plot.x, {figure.window.x, state.x_bins},
                    plot.y, {figure.window.y, state.y_bins}, weight);
  const auto bins = session.ask(request);
  const Highlighted selected(scene, highlights, request);

  const Result all = co_await bins;
  figure.empty = all.moments.count == 0;
  const std::string noun = weight ? weight_caption(state.weight, weight) : "cells";
  const Moments amounts = summarize(session, all.buffer);

  figure.color_bar = make_color_bar(noun + " per bin", state.scale, amounts);
  Picture picture(session, placement.pixels());
  picture.sample(Layout::filling(state.x_bins, 1, false),
                 Layout::filling(state.y_bins, state.x_bins, true));
  const auto paint = [&](const BufferPtr& buffer, kernel::Look look, const ColorMap* map) {
    look.skip_zero = true;
    picture.paint(buffer, look, map);
  };
  paint(all.buffer, ramp_look(*figure.color_bar), figure.color_bar->map);
  std::vector<Strip> strips;
  for (const Raster::Place place : {Raster::Place::top, Raster::Place::right}) {
    strips.emplace_back(session, placement, place, state).add(all.buffer, kBarColor);
  }
  for (const Highlighted::Part& part : selected.parts()) {
    figure.tallies.push_back(part.tally());
    if (!part.pending) continue;
    const Result own = co_await *part.pending;
    figure.tallies.back().count = own.moments.count;
    paint(own.buffer, tint_look(with_alpha(part.highlight.color, 190)), nullptr);
    for (Strip& strip : strips) strip.add(own.buffer, part.highlight.color);
  }

  figure.rasters.push_back({Raster::Place::plot, picture.image()});
  for (const Strip& strip : strips) figure.rasters.push_back(strip.raster());
  figure.summary =
      count_of(all.moments.count, "cell") + (figure.window == figure.extent ? "" : " in view");
  if (state.isopycnals) add_isopycnals(figure, plot.x, plot.y);
  figure.probe = bin_probe(figure, request, all.buffer, noun);
  co_return figure;
}

}  // namespace sounder
