#pragma once

#include "views/layers/layers.h"

namespace sounder {

/// A flow at the centres of equal parts of a plot, row by row from the top.
struct ScreenFlow {
  /// Stands for all of it.
  Digest digest;
  PixelSize size;
  /// Each points the way that the flow goes on screen, and is as long as its speed; or is NaN.
  std::vector<Point> vectors;
  /// The speed that the key shows, and what it says.
  double key = 0;
  std::string key_text;
};

/// Null if the style lacks a component.
Task<std::shared_ptr<const ScreenFlow>> flow_on_screen(const LayerTarget& target, FlowStyle style,
                                                       double spacing);

}  // namespace sounder
