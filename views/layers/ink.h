#pragma once

#include "views/layers/layers.h"

namespace sounder {

/// The colour of a layer's marks: the user's, or else dark or pale against what lies beneath each.
struct Ink {
  /// A fingerprint of the other members.
  Digest digest;
  Rgba usual = kLayerInk;
  /// Whether the ink is pale in each of `size` equal parts of the plot, row by row from the top.
  /// Empty if the colour is `usual` everywhere.
  std::vector<bool> is_pale;
  PixelSize size;

  /// At a point that is counted from the plot's top left corner.
  bool is_pale_at(Point at, const Rect& plot) const;
};

constexpr Rgba kPaleInk = rgba(245, 245, 245);

/// `color` is as the user typed it, or empty.
Task<Ink> ink_over_colors(const LayerTarget& target, std::string color);

}  // namespace sounder
