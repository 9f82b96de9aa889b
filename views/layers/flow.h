#pragma once

#include "views/layers/layers.h"

namespace sounder {

/// A flow at the centres of equal parts of a plot, row by row from the top.
struct ScreenFlow {
  /// A fingerprint of the whole flow.
  Digest digest;
  PixelSize size;
  /// Each vector has the flow's direction on screen, and its speed as length; or is NaN.
  std::vector<Point> vectors;
  /// The speed of the sample arrow in the key, and the key's text.
  double key = 0;
  std::string key_text;
};

/// Null if the style lacks a component.
Task<std::shared_ptr<const ScreenFlow>> flow_on_screen(const LayerTarget& target, FlowStyle style,
                                                       double spacing);

}  // namespace sounder
