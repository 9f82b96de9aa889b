#pragma once

#include <cmath>

#include "views/figure/figure.h"

namespace sounder {

/// In points, with y downwards.
struct Rect {
  double x = 0;
  double y = 0;
  double width = 0;
  double height = 0;

  double right() const { return x + width; }
  double bottom() const { return y + height; }
  MapWindow box(double margin = 0) const {
    return {x - margin, right() + margin, y - margin, bottom() + margin};
  }
  bool contains(Point p) const { return p.x >= x && p.x <= right() && p.y >= y && p.y <= bottom(); }
};

// Lengths in points.
constexpr double kStripSize = 38;
constexpr double kStripGap = 4;
constexpr double kBarGap = 12;
constexpr double kBarWidth = 12;
constexpr double kDigitWidth = 7;
constexpr double kLegendRow = 15;
constexpr double kKeyRow = 16;
constexpr double kKeyGap = 16;
/// The height of the latitudes and longitudes under a section's ticks.
constexpr double kPlaceRows = 26;

/// The margin that a colour bar takes, if its labels have so many digits.
inline double bar_room(int digits) { return kBarGap + kBarWidth + digits * kDigitWidth + 28; }
/// How many columns the figure's legend has on paper.
std::size_t legend_columns(const Figure& figure, const FigureSize& size);

/// Where a plot lies in its figure, and what it shows.
struct Placement {
  Rect plot;
  Window window;
  double ratio = 1;

  Point to_screen(Point data) const;
  Point to_data(Point screen) const;
  Polyline line_on_screen(Polyline line) const;
  Polyline line_in_data(Polyline line) const;
  Rect rect(Raster::Place place) const;
  PixelSize pixels(Raster::Place place = Raster::Place::plot) const;
};

/// What the view's camera asks to see of the figure.
Window wanted_window(const Figure& figure, const Document& document, int view);

/// Fits the figure's plot, as the view's camera sees it, between its margins on whole pixels.
Placement place(const Figure& figure, const FigureSize& size, const Document& document, int view);

/// Thrown by `lay_out` to stop a job whose figure is wanted only for its margins and colour bar.
struct LaidOut : std::exception {
  explicit LaidOut(Figure own) : figure(std::make_shared<Figure>(std::move(own))) {}

  std::shared_ptr<const Figure> figure;
};

/// Sets the margins that the figure's labels need, places the plot, and records the window. The
/// figure's scales, extent and flags must be set. `bar_digits` is 0 without a colour bar.
Placement lay_out(Figure& figure, const FigureSize& size, const Document& document, int view,
                  int bar_digits);

/// The multiple of 360° that brings a longitude nearest to another.
inline double turns_towards(double from, double to) { return 360 * std::round((to - from) / 360); }
inline double middle_of(const Interval& range) { return (range.low + range.high) / 2; }
/// Shifts a range of longitudes by whole turns until its middle is nearest to `middle`. A range
/// that goes right round the globe is centred on `middle` exactly.
Interval turned_towards(const Interval& longitudes, double middle);

/// `range`, widened by a share of its span at each end.
Interval padded(const Interval& range, double share);

}  // namespace sounder
