#pragma once

#include <QSize>

#include "core/state/document.h"

namespace sounder {

/// Where views go, by their ids.
struct ViewTiling {
  std::vector<std::vector<int>> rows;
  /// If not 0, the view that lies beside the rows, and is as high as all of them.
  int column = 0;
  bool column_at_left = false;

  bool operator==(const ViewTiling&) const = default;
};

/// The even rows that give those views the largest plots in that room. A view that is narrower than
/// `bar_width` has to fold its controls away.
ViewTiling plan_tiling(std::vector<View> views, QSize room, int bar_width);

}  // namespace sounder
