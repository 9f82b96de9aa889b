#include <algorithm>
#include <cmath>

#include "core/geo/axis_cells.h"
#include "core/geo/cell_locator.h"

namespace sounder {
namespace {

/// Each cell lies round its stored coordinate, which is what a brush on the picture tests;
/// a longitude, on any turn of the globe.
std::vector<AxisCell> drawn_cells(const Axis& axis) {
  if (is_latitude(axis)) return latitude_cells(axis);
  if (is_longitude(axis)) {
    std::vector<AxisCell> cells = longitude_cells(axis);
    drop_repeats(cells);
    if (cells.size() > 1) close_seam(cells);
    return cells;
  }
  std::vector<AxisCell> cells = axis_cells(axis);
  if (axis.role == Role::z && axis.bounds.empty() && !axis.values.empty() && cells.size() > 1) {
    if (axis.value(cells.front().index) >= 0) cells.front().low = std::max(cells.front().low, 0.0);
    if (axis.value(cells.back().index) <= 0) cells.back().high = std::min(cells.back().high, 0.0);
  }
  return cells;
}

class PlaneLocator final : public CellLocator {
 public:
  PlaneLocator(const Axis& horizontal, const Axis& vertical)
      : CellLocator(horizontal.size, vertical.size),
        nx_(horizontal.size),
        columns_(drawn_cells(horizontal)),
        rows_(drawn_cells(vertical)) {
    if (columns_.empty() || rows_.empty()) return;
    set_extent({columns_.front().low, columns_.back().high, rows_.front().low, rows_.back().high});
  }

 private:
  void fill(const MapWindow& window, int width, int height, Range rows,
            std::int32_t* pixels) const override {
    std::vector<Index> i(width);
    Index found = -1;
    for (int column = 0; column < width; ++column) {
      found = find_cell(columns_, window.column_x(column, width), found);
      i[column] = found < 0 ? -1 : columns_[found].index;
    }
    for (Index row = rows.begin; row < rows.end(); ++row) {
      found = find_cell(rows_, window.row_y(row, height));
      if (found < 0) continue;
      for (int column = 0; column < width; ++column) {
        if (i[column] >= 0) pixels[row * width + column] = rows_[found].index * nx_ + i[column];
      }
    }
  }

  Index nx_;
  std::vector<AxisCell> columns_;
  std::vector<AxisCell> rows_;
};

/// The boundaries between levels run straight from one column's middle to the next.
class SectionLocator final : public CellLocator {
 public:
  SectionLocator(const Axis& horizontal, const std::vector<double>& depths, Index levels)
      : CellLocator(horizontal.size, levels),
        nx_(horizontal.size),
        levels_(levels),
        columns_(drawn_cells(horizontal)),
        edges_(nx_ * (levels + 1), NAN) {
    MapWindow extent{INFINITY, -INFINITY, INFINITY, -INFINITY};
    std::vector<double> column(levels);
    for (const AxisCell& cell : columns_) {
      for (Index k = 0; k < levels; ++k) column[k] = depths[k * nx_ + cell.index];
      const auto missing = [](double depth) { return !std::isfinite(depth); };
      if (levels < 2 || std::any_of(column.begin(), column.end(), missing)) continue;
      double* edges = &edges_[cell.index * (levels + 1)];
      level_edges(column.data(), levels, edges);
      extent.y0 = std::min({extent.y0, edges[0], edges[levels]});
      extent.y1 = std::max({extent.y1, edges[0], edges[levels]});
    }
    if (extent.y0 > extent.y1) return;
    set_extent({columns_.front().low, columns_.back().high, extent.y0, extent.y1});
  }

 private:
  const double* edges_of(Index position) const {
    return &edges_[columns_[position].index * (levels_ + 1)];
  }

  void edges_at(Index position, double x, std::vector<double>& edges) const {
    const auto middle = [&](Index n) { return (columns_[n].low + columns_[n].high) / 2; };
    Index other = x < middle(position) ? position - 1 : position + 1;
    if (other < 0 || other == std::ssize(columns_) || std::isnan(*edges_of(other)))
      other = position;
    const double apart = middle(other) - middle(position);
    const double share = apart == 0 ? 0 : (x - middle(position)) / apart;
    for (Index k = 0; k <= levels_; ++k) {
      edges[k] = edges_of(position)[k] + share * (edges_of(other)[k] - edges_of(position)[k]);
    }
  }

  void fill(const MapWindow& window, int width, int height, Range rows,
            std::int32_t* pixels) const override {
    std::vector<double> edges(levels_ + 1);
    Index position = -1;
    for (int column = 0; column < width; ++column) {
      const double x = window.column_x(column, width);
      position = find_cell(columns_, x, position);
      if (position < 0 || std::isnan(*edges_of(position))) continue;
      edges_at(position, x, edges);
      const double sign = edges.front() <= edges.back() ? 1 : -1;
      for (Index row = rows.begin; row < rows.end(); ++row) {
        const double y = window.row_y(row, height);
        const auto passed = [&](double edge) { return sign * edge <= sign * y; };
        const Index k =
            std::partition_point(edges.begin(), edges.end(), passed) - edges.begin() - 1;
        if (k >= 0 && k < levels_)
          pixels[row * width + column] = k * nx_ + columns_[position].index;
      }
    }
  }

  Index nx_;
  Index levels_;
  std::vector<AxisCell> columns_;
  /// `levels_ + 1` for each stored column; NaN for one that has no cells.
  std::vector<double> edges_;
};

}  // namespace

CellLocatorPtr plane_locator(const Axis& horizontal, const Axis& vertical) {
  return std::make_shared<PlaneLocator>(horizontal, vertical);
}

CellLocatorPtr section_locator(const Axis& horizontal, const std::vector<double>& depths) {
  const Index levels = horizontal.size == 0 ? 0 : std::ssize(depths) / horizontal.size;
  return std::make_shared<SectionLocator>(horizontal, depths, levels);
}

}  // namespace sounder
