#pragma once

#include "views/figure/placement.h"

namespace sounder {

/// The lines of one level, on screen.
struct LevelLines {
  std::string label;
  std::vector<Polyline> lines;
};

constexpr int kContourLabelSize = 9;

/// Finds straight stretches for labels that keep clear of one another, and cuts them out of the
/// lines. The labels' places are on screen too.
std::vector<Drawing::Label> label_contours(std::vector<LevelLines>& levels, const Rect& plot);

}  // namespace sounder
