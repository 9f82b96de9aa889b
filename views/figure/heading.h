#pragma once

#include "views/figure/figure.h"

namespace sounder {

// In points.
constexpr int kTitleSize = 13;
constexpr double kTitleRow = 17;
constexpr double kHeadingRow = 14;
constexpr double kTallyKey = 12;
constexpr double kTallyGap = 12;
/// The height of a title with one line under it.
constexpr double kHeadingHeight = 44;

/// A figure's summary, or what it says of one selection after a square of its colour.
struct HeadingPart {
  std::string text;
  Rgba color = 0;
};

/// The summary, then a part for each selection, the active one first. Without `counts` there is no
/// summary, and the parts only name the selections.
std::vector<HeadingPart> heading_parts(const Figure& figure, bool counts);

/// A heading on paper, in as many lines as it needs.
struct WrappedHeading {
  WrappedHeading(const Figure& figure, const FigureSize& size, bool counts);

  /// The height that the heading needs beyond `kHeadingHeight`.
  double extra_height() const;
  /// The estimated width of the longest line.
  double width() const;

  std::vector<std::string> title;
  std::vector<std::vector<HeadingPart>> rows;
};

}  // namespace sounder
