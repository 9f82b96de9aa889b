#include "views/figure/placement.h"

#include <algorithm>
#include <cmath>

#include "views/figure/heading.h"
#include "views/figure/ticks.h"
#include "views/figure/typesetting.h"

namespace sounder {
namespace {

constexpr double kSmallestPlot = 16;

/// A stretch of that length round the middle of `wanted`, moved to lie within `extent`.
Interval confined(const Interval& wanted, double length, const Interval& extent) {
  if (length >= std::abs(extent.span()) * (1 - 1e-12)) return extent;  // but for rounding
  const auto [least, most] = std::minmax(extent.low, extent.high);
  const double middle =
      std::max(least + length / 2, std::min((wanted.low + wanted.high) / 2, most - length / 2));
  const double half = std::copysign(length / 2, extent.span());
  return {middle - half, middle + half};
}

}  // namespace

Point Placement::to_screen(Point data) const {
  return {plot.x + plot.width * (data.x - window.x.low) / window.x.span(),
          plot.bottom() - plot.height * (data.y - window.y.low) / window.y.span()};
}

Point Placement::to_data(Point screen) const {
  return {window.x.low + window.x.span() * (screen.x - plot.x) / plot.width,
          window.y.low + window.y.span() * (plot.bottom() - screen.y) / plot.height};
}

Polyline Placement::line_on_screen(Polyline line) const {
  for (Point& at : line) at = to_screen(at);
  return line;
}

Polyline Placement::line_in_data(Polyline line) const {
  for (Point& at : line) at = to_data(at);
  return line;
}

Rect Placement::rect(Raster::Place place) const {
  if (place == Raster::Place::top)
    return {plot.x, plot.y - kStripGap - kStripSize, plot.width, kStripSize};
  if (place == Raster::Place::right)
    return {plot.right() + kStripGap, plot.y, kStripSize, plot.height};
  return plot;
}

PixelSize Placement::pixels(Raster::Place place) const {
  const Rect area = rect(place);
  return {std::max(1, static_cast<int>(std::lround(area.width * ratio))),
          std::max(1, static_cast<int>(std::lround(area.height * ratio)))};
}

std::size_t legend_columns(const Figure& figure, const FigureSize& size) {
  const double rows = std::max(1.0, std::floor((size.height - kHeadingHeight - 4) / kLegendRow));
  return static_cast<std::size_t>(std::ceil(static_cast<double>(figure.legend.size()) / rows));
}

Window wanted_window(const Figure& figure, const Document& document, int view) {
  const auto camera = document.navigation.cameras.find(view);
  const bool zoomed = camera != document.navigation.cameras.end() &&
                      camera->second.coordinates == figure.coordinates();
  if (!zoomed) return figure.extent;
  const Window& window = camera->second.window;
  return {window.x, figure.fits_height ? figure.extent.y : window.y};
}

Placement place(const Figure& figure, const FigureSize& size, const Document& document, int view) {
  Window window = wanted_window(figure, document, view);
  const Margins& out = figure.outside;
  const Margins m{figure.margins.left + out.left, figure.margins.top + out.top,
                  figure.margins.right + out.right, figure.margins.bottom + out.bottom};
  const Rect room{m.left, m.top, std::max(kSmallestPlot, size.width - m.left - m.right),
                  std::max(kSmallestPlot, size.height - m.top - m.bottom)};
  Rect plot = room;
  if (figure.bounded) {
    const auto per_point = [](const Interval& shown, const Interval& all, double points) {
      return std::min(std::abs(shown.span()), std::abs(all.span())) / points;
    };
    double x_step = per_point(window.x, figure.extent.x, room.width);
    double y_step = per_point(window.y, figure.extent.y, room.height);
    if (figure.isotropic) {
      y_step = std::max(x_step * figure.stretch, y_step);
      x_step = y_step / figure.stretch;
    }
    Interval turn = figure.extent.x;
    if (figure.x.is_circle) {
      // Shifts the extent's longitudes to the turn of the globe that the camera looks at.
      turn = turned_towards(turn, middle_of(window.x));
    }
    window = {confined(window.x, x_step * room.width, turn),
              confined(window.y, y_step * room.height, figure.extent.y)};
    plot.width = std::abs(window.x.span()) / x_step;
    plot.height = std::abs(window.y.span()) / y_step;
    plot.x += (room.width - plot.width) / 2;
    plot.y += (room.height - plot.height) / 2;
  }
  for (double* length : {&plot.x, &plot.y, &plot.width, &plot.height}) {
    *length = std::max(1.0, std::round(*length * size.ratio)) / size.ratio;
  }
  return {plot, window, size.ratio};
}

Placement lay_out(Figure& figure, const FigureSize& size, const Document& document, int view,
                  int bar_digits) {
  const double strip = figure.has_strips ? kStripGap + kStripSize : 0;
  const double bar = bar_digits > 0 && !size.leaves_bar_out ? bar_room(bar_digits) : 18;
  const bool bare = figure.x.ticks == Scale::Ticks::none;
  figure.margins = {12, kHeadingHeight + strip, strip + bar, bare ? 12.0 : 42};
  // A map without axes needs margins for the labels of its graticule.
  if (bare && figure.map) figure.margins = {44, kHeadingHeight, bar, 24};
  if (figure.x.place_at) figure.margins.bottom += kPlaceRows;
  const auto columns = static_cast<double>(size.on_paper ? legend_columns(figure, size) : 1);
  for (const LegendEntry& entry : figure.legend) {
    const double wanted = 10 + columns * (26 + estimated_width(entry.text, 11));
    figure.margins.right = std::max(figure.margins.right,
                                    std::min(wanted, (size.on_paper ? 0.55 : 0.28) * size.width));
  }
  if (!bare) {
    const Placement draft = place(figure, size, document, view);
    const int digits = widest(ticks_of(figure.y, draft.window.y, draft.plot.height, false));
    figure.margins.left = 32 + std::max(digits, 4) * kDigitWidth;
  }
  // Names stand at right angles to their side.
  const auto room_for = [](const Scale& scale, double side) {
    return 12 + std::min((widest(scale.names) + 2) * kDigitWidth, side / 4);
  };
  if (!figure.x.names.empty()) figure.margins.bottom = room_for(figure.x, size.height);
  if (!figure.y.names.empty()) figure.margins.left = room_for(figure.y, size.width);
  double row = INFINITY;
  figure.key_rows = 0;
  for (const double width : figure.key_widths) {
    row += width;
    if (row > size.width - figure.margins.left) {
      ++figure.key_rows;
      row = width;
    }
    row += kKeyGap;
  }
  Margins& m = figure.margins;
  m = {std::max(m.left, size.least.left), std::max(m.top, size.least.top),
       std::max(m.right, size.least.right),
       std::max(m.bottom + kKeyRow * figure.key_rows, size.least.bottom)};
  if (size.is_trial) throw LaidOut(figure);
  const Placement placement = place(figure, size, document, view);
  figure.window = placement.window;
  return placement;
}

Interval turned_towards(const Interval& longitudes, double middle) {
  const double own = middle_of(longitudes);
  const double shift =
      std::abs(longitudes.span()) > 359.99 ? middle - own : turns_towards(own, middle);
  return {longitudes.low + shift, longitudes.high + shift};
}

Interval padded(const Interval& range, double share) {
  return {range.low - share * range.span(), range.high + share * range.span()};
}

}  // namespace sounder
