#include "app/window/tiling.h"

#include <algorithm>
#include <cmath>

#include "core/state/program.h"

namespace sounder {
namespace {

template <class State>
bool is(const View& view) {
  return std::holds_alternative<State>(view.state);
}

bool is_solid(const View& view) { return kind_of(view.state).shape == ViewKind::Shape::box; }

/// Rows of names, or one plot above another, would be illegible in a tile.
bool needs_height(const View& view) {
  const ViewKind::Shape shape = kind_of(view.state).shape;
  return shape == ViewKind::Shape::square || shape == ViewKind::Shape::stack;
}

}  // namespace

Tiling plan_tiling(const Document& document, int across, int down) {
  Tiling tiling;
  std::vector<View> views;
  for (const View& view : document.views) {
    across > 1 && needs_height(view) ? tiling.column.push_back(view.id) : views.push_back(view);
  }
  const auto square = static_cast<std::size_t>(std::ceil(std::sqrt(views.size())));
  const auto columns = std::min<std::size_t>(square, across - (tiling.column.empty() ? 0 : 1));

  // What the user is working on gets the top row to itself: a program's pictures, boxes in three
  // dimensions, and slices in a search for change. The history of a change comes next.
  const bool searching = document.change.method != change::Settings::Method::none;
  std::vector<int> leading;
  std::vector<int> others;
  for (const View& view : views) {
    const bool leads =
        block_of(view.state) != 0 || is_solid(view) || (searching && is<SliceState>(view));
    if (leads && leading.size() < columns) {
      leading.push_back(view.id);
    } else {
      others.insert(searching && is<ProfileState>(view) ? others.begin() : others.end(), view.id);
    }
  }
  if (!leading.empty()) tiling.rows.push_back(leading);
  const std::size_t places = columns * (leading.empty() ? down : std::max(1, down - 2));
  for (std::size_t n = 0; n < others.size(); ++n) {
    if (n < places && n % columns == 0) tiling.rows.emplace_back();
    (n < places ? tiling.rows.back() : tiling.tabs).push_back(others[n]);
  }

  // A new box is lit up from the histogram, which shouldn't hide behind another tab.
  for (const View& view : views) {
    if (is_solid(document.views.back()) && is<HistogramState>(view))
      tiling.raised.push_back(view.id);
  }
  if (!tiling.column.empty() && !tiling.tabs.empty())
    tiling.raised.push_back(tiling.rows.back().back());
  return tiling;
}

}  // namespace sounder
