#include <algorithm>
#include <cmath>

#include "core/geo/axis_cells.h"
#include "core/geo/coverage.h"
#include "core/geo/ground_kinds.h"
#include "core/geo/sphere.h"

namespace sounder {
namespace {

/// For columns along meridians and rows along parallels.
class RectilinearLocator final : public CellLocator {
 public:
  RectilinearLocator(const Ground& ground, const MapProjection& map)
      : CellLocator(ground.nx(), ground.ny()),
        map_(map),
        nx_(ground.nx()),
        columns_(longitude_cells(*ground.meridians())),
        rows_(latitude_cells(*ground.parallels())) {
    drop_repeats(columns_);
    close_seam(columns_);
    MapCoverage coverage(map);
    constexpr int kSteps = 120;
    for (int j = 0; j <= kSteps && !columns_.empty() && !rows_.empty(); ++j) {
      for (int i = 0; i <= kSteps; ++i) {
        coverage.add({std::lerp(columns_.front().low, columns_.back().high, 1.0 * i / kSteps),
                      std::lerp(rows_.front().low, rows_.back().high, 1.0 * j / kSteps)});
      }
    }
    set_extent(coverage.finish(*this));
  }

 private:
  void fill(const MapWindow& window, int width, int height, Range rows,
            std::int32_t* pixels) const override {
    if (columns_.empty()) return;
    Index i = -1;
    Index j = -1;
    const auto cell_at = [&](double longitude) -> std::int32_t {
      i = find_cell(columns_, wrap_longitude(longitude, columns_.front().low), i);
      return i < 0 || j < 0 ? -1 : rows_[j].index * nx_ + columns_[i].index;
    };
    for (Index row = rows.begin; row < rows.end(); ++row) {
      const double y = window.row_y(row, height);
      std::int32_t* line = pixels + row * width;
      if (!map_.has_straight_parallels()) {
        for (int column = 0; column < width; ++column) {
          const auto place = map_.inverse(window.column_x(column, width), y);
          if (!place) continue;
          j = find_cell(rows_, place->latitude, j);
          line[column] = cell_at(place->longitude);
        }
      } else if (const auto parallel = map_.parallel_at(y)) {
        j = find_cell(rows_, parallel->latitude, j);
        for (int column = 0; column < width && j >= 0; ++column) {
          const double east = (window.column_x(column, width) - parallel->centre) / parallel->scale;
          if (std::abs(east) <= 180) line[column] = cell_at(map_.central_longitude + east);
        }
      }
    }
  }

  MapProjection map_;
  Index nx_;
  std::vector<AxisCell> columns_;
  std::vector<AxisCell> rows_;
};

class RectilinearGround final : public Ground {
 public:
  RectilinearGround(FieldInfo info, AxisPtr meridians, AxisPtr parallels)
      : Ground(std::move(info)),
        meridians_(std::move(meridians)),
        parallels_(std::move(parallels)) {}

  bool is_on_earth() const override { return true; }
  AxisPtr meridians() const override { return meridians_; }
  AxisPtr parallels() const override { return parallels_; }

  std::vector<LonLat> places(std::span<const Point> points) const override {
    const AxisPtr continuous = unwrapped(meridians_);
    std::vector<LonLat> found;
    for (const Point at : points) {
      found.push_back({coordinate_at(*continuous, at.x),
                       std::clamp(coordinate_at(*parallels_, at.y), -90.0, 90.0)});
    }
    return found;
  }

  Index period() const override {
    std::vector<AxisCell> cells = longitude_cells(*meridians_);
    drop_repeats(cells);
    return cells.size() > 1 && close_seam(cells) ? std::ssize(cells) : 0;
  }

  CellLocatorPtr locator(const MapProjection& map) const override {
    return std::make_shared<RectilinearLocator>(*this, map);
  }

  std::optional<Factor> counted_once() const override {
    std::vector<AxisCell> cells = longitude_cells(*meridians_);
    if (!drop_repeats(cells)) return std::nullopt;
    return axis_factor(
        plane().axes[1], cells, [](double, double) { return 1.0; }, 0);
  }

  GeoRange range() const override {
    std::vector<AxisCell> columns = longitude_cells(*meridians_);
    const std::vector<AxisCell> rows = latitude_cells(*parallels_);
    if (columns.empty() || rows.empty()) return {-180, 180, -90, 90};
    close_seam(columns);
    const double west = columns.front().low;
    return {west, std::min(columns.back().high, west + 360), rows.front().low, rows.back().high};
  }

 private:
  std::vector<Factor> own_area() const override {
    return area_between_meridians(plane(), *meridians_, *parallels_);
  }

  AxisPtr meridians_;
  AxisPtr parallels_;
};

}  // namespace

GroundPtr rectilinear_ground(FieldInfo info, AxisPtr meridians, AxisPtr parallels) {
  return std::make_shared<RectilinearGround>(std::move(info), std::move(meridians),
                                             std::move(parallels));
}

std::vector<Factor> area_between_meridians(const Grid& plane, const Axis& meridians,
                                           const Axis& parallels) {
  require_widths(meridians);
  require_widths(parallels);
  std::vector<AxisCell> columns = longitude_cells(meridians);
  drop_repeats(columns);
  if (columns.size() > 1) close_seam(columns);
  const auto width = [](double west, double east) {
    return kEarthRadius * (east - west) * kDegree;
  };
  const auto height = [](double south, double north) {
    return kEarthRadius * (std::sin(north * kDegree) - std::sin(south * kDegree));
  };
  return {axis_factor(plane.axes[1], columns, width, 0),
          axis_factor(plane.axes[0], latitude_cells(parallels), height)};
}

}  // namespace sounder
