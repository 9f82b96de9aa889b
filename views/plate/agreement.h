#pragma once

// What the panels of a page agree on: the edges of their frames, and a colour bar.

#include <set>

#include "core/base/error.h"
#include "views/plate/plate.h"

namespace sounder {

/// A view's figure as far as its layout: it has its scales, its colour bar and its margins.
Task<Figure> trial_figure(Session& session, const Document& document, int view, FigureSize size);

/// What a task about one of `count` panels gives. Among several, its UsageError names the panel.
template <class T>
Task<T> naming_panel(std::size_t number, std::size_t count, Task<T> task) {
  try {
    co_return co_await task;
  } catch (const UsageError& error) {
    if (count == 1) throw;
    throw UsageError("panel " + std::to_string(number + 1) + ": " + error.what());
  }
}

/// Widens margins, so that the frames of a row or a column of panels have their edges in line.
Task<bool> line_frames_up(Session& session, const Document& document,
                          std::vector<Plate::Panel>& panels);

struct SharedBar {
  std::set<int> views;
  int label_digits = 0;

  double width() const { return bar_room(label_digits) - 14; }
  /// Beside its panels, which are made.
  Plate::Panel panel_beside(const Plate& plate) const;
};

/// Gives the page's slices in the units of its first one that one's colours, over all their ranges.
/// Throws UsageError unless there are two.
Task<SharedBar> share_color_bar(Session& session, Document& document);

/// Fixes a slice's colours to a range, in a way that leaves round steps round.
void hold_colors(SliceState& slice, Interval range);

}  // namespace sounder
