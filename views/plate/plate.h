#pragma once

#include "core/compute/session.h"
#include "views/figure/placement.h"
#include "views/plate/paper.h"

namespace sounder {

/// The document's page, computed: views as lettered panels.
struct Plate {
  /// Of the page's title, in points.
  static constexpr double kTitleHeight = 26;

  struct Panel {
    int view = 0;
    /// Its top left corner, which lies on a pixel's.
    Point origin;
    FigureSize size;
    Figure figure;
    Placement placement;
  };

  Page page;
  /// They lend the outlines of their brushes.
  std::vector<Selection> selections;
  FigureSize size;
  std::vector<Panel> panels;
  /// For a colour bar that slices share: a panel that has nothing else.
  std::optional<Panel> bar;
  /// What the user should know of the panels that are left out.
  std::vector<std::string> remarks;
};

/// Computes every panel afresh at the page's resolution. Those with nothing to show are left out,
/// except in a frame of an animation, which keeps its sliders' lines too. Throws UsageError or
/// DataError.
Task<Plate> make_plate(Session& session, Document document, bool is_frame = false);

/// What the user should know of its panels.
std::vector<std::string> remarks_on(const Plate& plate);

}  // namespace sounder
