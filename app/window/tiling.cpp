#include "app/window/tiling.h"

#include <algorithm>

#include "core/state/program.h"

namespace sounder {
namespace {

/// Maps, boxes and a program's pictures come first, where a short row has the widest tiles.
bool comes_first(const View& view) {
  const ViewKind::Shape shape = kind_of(view.state).shape;
  return block_of(view.state) != 0 || shape == ViewKind::Shape::map ||
         shape == ViewKind::Shape::box;
}

/// The height of the largest plot of usual proportions in a tile.
double plot_height(double width, double height, int bar_width) {
  constexpr double kAspect = 1.3;
  // The room that a tile needs beside its plot, for the axis and the colour bar; and above and
  // below it, for the axis, the title and the controls.
  constexpr double kBeside = 130;
  constexpr double kAboveAndBelow = 140;
  constexpr double kFoldingCost = 20;
  return std::min((width - kBeside) / kAspect, height - kAboveAndBelow) -
         (width < bar_width ? kFoldingCost : 0);
}

}  // namespace

ViewTiling plan_tiling(std::vector<View> views, QSize room, int bar_width) {
  ViewTiling tiling;
  // A view of stacked plots would be illegible in a tile, so it gets a whole column, unless there
  // are several such views.
  const auto is_stack = [](const View& view) {
    return kind_of(view.state).shape == ViewKind::Shape::stack;
  };
  if (views.size() > 1 && std::ranges::count_if(views, is_stack) == 1) {
    tiling.column = std::ranges::find_if(views, is_stack)->id;
    std::erase_if(views, is_stack);
  }
  std::ranges::stable_partition(views, comes_first);
  const auto count = static_cast<int>(views.size());
  const auto merit = [&](int rows) {
    const int across = (count + rows - 1) / rows + (tiling.column != 0 ? 1 : 0);
    return plot_height(1.0 * room.width() / across, 1.0 * room.height() / rows, bar_width);
  };
  int rows = std::min(count, 1);
  for (int more = 2; more <= count; ++more) {
    if (merit(more) > merit(rows)) rows = more;
  }
  // An image that had a whole row to itself would leave most of it blank.
  if (count == 3 && rows == 2 && tiling.column == 0 && comes_first(views[0]))
    return {{{views[1].id}, {views[2].id}}, views[0].id, true};
  tiling.rows.resize(rows);
  auto next = views.begin();
  for (int row = 0; row < rows; ++row) {
    for (int n = (count + row) / rows; n > 0; --n) tiling.rows[row].push_back((next++)->id);
  }
  return tiling;
}

}  // namespace sounder
