#pragma once

#include <string>
#include <vector>

namespace sounder {

/// How views are set as a figure for print.
struct Page {
  /// (a), a or A before each panel's title. A single panel has none.
  enum class Letters { bracketed, lower, upper, none };

  /// The ids of the views, in reading order. Empty: all.
  std::vector<int> panels;
  /// 0: as many as suit the panels.
  int columns = 0;
  /// In mm. A height of 0 is one that suits the panels.
  double width = 180;
  double height = 0;
  double dpi = 300;
  /// A family's name; empty for the usual one.
  std::string font;
  /// Of the axes' labels, in typographic points. All other lettering keeps its proportion.
  double font_size = 8;
  std::string title;
  Letters letters = Letters::bracketed;
  /// No white behind the panels.
  bool clear = false;
  /// Whether the line of counts under each title shows.
  bool counts = true;
  /// Slices of one quantity have one colour range, and one bar beside them all.
  bool shares_bar = false;

  bool operator==(const Page&) const = default;
};

}  // namespace sounder
