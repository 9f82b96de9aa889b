#pragma once

#include <optional>

#include "core/base/digest.h"
#include "core/data/color_maps.h"
#include "core/geo/map_types.h"

namespace sounder {

/// The default colour of lines over the colours of data, in either theme.
constexpr Rgba kLayerInk = rgba(17, 17, 17);

/// What one layer draws, in the plot's coordinates: fills, then lines, then labels. Lengths on
/// screen are in points.
struct Drawing {
  struct Fill {
    /// The rings are filled by the even-odd rule.
    std::vector<Polyline> rings;
    /// 0: the theme's land.
    Rgba color = 0;
  };

  struct Lines {
    Rgba color = kLayerInk;
    double width = 1;
    /// Whether the lines get a contrasting edge: pale round dark lines, and dark round pale ones.
    bool is_cased = true;
    bool is_dashed = false;
    /// A line of one point is a dot.
    std::vector<Polyline> lines;
    /// Filled triangles.
    std::vector<Polyline> heads;
  };

  struct Label {
    Point at;
    std::string text;
    /// 0: the theme's ink, with no backing. Such a label may lie outside the plot.
    Rgba color = 0;
    int size = 10;
    /// In degrees, clockwise.
    double angle = 0;
    /// The direction on screen from `at` to the label. With (0, 0) the label is centred on `at`.
    Point away;
  };

  /// The layer's entry in the key under the plot.
  struct Key {
    enum class Sample { line, arrow, rising, falling, crossed, dots, dot };

    Sample sample = Sample::line;
    std::string text;
    Rgba color = kLayerInk;
    double width = 1;
    double length = 18;
  };

  /// A fingerprint of the whole drawing.
  Digest digest;
  std::vector<Fill> fills;
  std::vector<Lines> lines;
  std::vector<Label> labels;
  std::optional<Key> key;
  /// A remark that the figure shows to the user; or empty.
  std::string remark;
  /// A value that the layer chose automatically, such as the interval between contours; or 0.
  double chosen = 0;
};

/// On screen: the shaft and the head of an arrow that ends at `tip`.
std::array<Polyline, 2> arrow_between(Point tail, Point tip, double width);

}  // namespace sounder
