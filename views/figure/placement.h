#pragma once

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
  bool contains(Point p) const { return p.x >= x && p.x <= right() && p.y >= y && p.y <= bottom(); }
};

// Lengths in points.
constexpr double kStripSize = 38;
constexpr double kStripGap = 4;
constexpr double kBarGap = 12;
constexpr double kBarWidth = 12;
constexpr double kDigitWidth = 7;

/// Where a plot lies in its figure, and what it shows.
struct Placement {
  Rect plot;
  Window window;
  double ratio = 1;

  Point to_screen(Point data) const;
  Point to_data(Point screen) const;
  Rect rect(Raster::Place place) const;
  PixelSize pixels(Raster::Place place = Raster::Place::plot) const;
};

/// What the view's camera asks to see of the figure.
Window wanted_window(const Figure& figure, const Document& document, int view);

/// Fits the figure's plot, as the view's camera sees it, between its margins on whole pixels.
Placement place(const Figure& figure, const FigureSize& size, const Document& document, int view);

/// Sets the margins that the figure's labels need, places it, and records the window.
/// Its scales, extent and flags must be set. `bar_digits` is 0 without a colour bar.
Placement lay_out(Figure& figure, const FigureSize& size, const Document& document, int view,
                  int bar_digits);

/// `range`, widened by a share of its span at each end.
Interval padded(const Interval& range, double share);

}  // namespace sounder
