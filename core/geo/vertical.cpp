#include "core/geo/vertical.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/data/repeated.h"
#include "core/data/units.h"

namespace sounder {
namespace {

/// The thickness of levels at true depths, which may differ from column to column.
class LevelThickness final : public Field {
 public:
  LevelThickness(FieldPtr depth, const Axis& z)
      : Field({"thickness", depth->grid(), Precision::f64},
              Digest::of("thickness", depth->id(), z.name).word()),
        depth_(std::move(depth)),
        dimension_(grid().position(z.name).value()) {}

  void read(const Box& box, void* out) const override {
    constexpr Index kPieceCells = 1 << 21;
    if (cell_count(box) == 0) return;
    const Range wanted = box[dimension_];
    // One level more on each side, so that only the grid's own outer levels are extrapolated.
    const Index top = std::max<Index>(wanted.begin - 1, 0);
    const Range levels{top, std::min(wanted.end() + 1, grid().axes[dimension_]->size) - top};
    const Index inner = cell_count({box.begin() + static_cast<Index>(dimension_) + 1, box.end()});
    Box columns = box;
    columns[dimension_] = {top, 1};
    Index done = 0;
    for (Box piece : split_box(columns, 1 + kPieceCells / levels.count)) {
      const Index count = cell_count(piece);
      const Index run = std::min(count, inner);
      piece[dimension_] = levels;
      const BroadcastValues depths(*depth_, grid(), piece);
      in_parallel(count, [&](Range part) {
        for (Index n = part.begin; n < part.end();) {
          const Index width = std::min({kWidth, part.end() - n, run - n % run});
          const Index column = done + n;
          const auto read_level = [&](Index k, Row& row) {
            depths.copy({(n / run * levels.count + k - top) * run + n % run, width}, row.data());
          };
          write_columns(
              read_level, wanted, width, inner,
              static_cast<double*>(out) + column / inner * wanted.count * inner + column % inner);
          n += width;
        }
      });
      done += count;
    }
  }

 private:
  static constexpr Index kWidth = 256;
  using Row = std::array<double, kWidth>;

  /// Writes the thicknesses of neighbouring columns, whose levels lie `stride` apart in `out`.
  void write_columns(const auto& read_level, Range wanted, Index width, Index stride,
                     double* out) const {
    const Index last = grid().axes[dimension_]->size - 1;
    std::array<Row, 3> rows{};
    const auto level = [&](Index k) -> Row& { return rows[(k + 3) % 3]; };
    if (wanted.begin > 0) read_level(wanted.begin - 1, level(wanted.begin - 1));
    read_level(wanted.begin, level(wanted.begin));
    for (Index k = wanted.begin; k < wanted.end(); ++k, out += stride) {
      if (k < last) read_level(k + 1, level(k + 1));
      const Row& above = level(k - 1);
      const Row& own = level(k);
      const Row& below = level(k + 1);
      if (k > 0 && k < last) {
        Row sizes;
        for (Index i = 0; i < kWidth; ++i)
          sizes[i] = std::abs((own[i] + below[i]) / 2 - (above[i] + own[i]) / 2);
        std::copy_n(sizes.begin(), width, out);
        continue;
      }
      for (Index i = 0; i < width; ++i) {
        const std::array pair{own[i], k == 0 ? below[i] : above[i]};
        std::array<double, 3> edges{};
        level_edges(pair.data(), 2, edges.data());
        out[i] = std::abs(edges[1] - edges[0]);
      }
    }
  }

  FieldPtr depth_;
  std::size_t dimension_;
};

Factor level_thickness(const FieldPtr& depth, const AxisPtr& z, double scale) {
  return field_factor(std::make_shared<LevelThickness>(depth, *z), scale);
}

}  // namespace

Vertical::Vertical(const FieldInfo& info)
    : axis_(info.grid.find(Role::z)), geometry_(geometry_on(info)) {}

FieldPtr Vertical::depth() const {
  if (geometry_.depth || !axis_ || axis_->values.empty()) return geometry_.depth;
  const std::optional<double> metres = in_metres(axis_->units);
  if (!metres) return nullptr;
  // Depths below zero are heights, whatever the file calls them.
  const bool down = axis_->points_down && std::ranges::max(axis_->values) > 0;
  if (down && *metres == 1) return coordinate_field(axis_);
  return product_field({.name = "depth", .long_name = "depth", .units = "m"}, {{axis_}},
                       {field_factor(coordinate_field(axis_), down ? *metres : -*metres)},
                       Measure::depth);
}

Index Vertical::surface_level() const {
  if (!axis_ || axis_->size < 2) return 0;
  const Axis& z = *axis_;
  const bool rises = z.value(z.size - 1) > z.value(0);
  if (follows_terrain()) return rises != z.points_down ? z.size - 1 : 0;
  if (z.values.empty()) return 0;
  // The air's surface has the greatest pressure, and the sea's the least.
  const std::string units = to_lower(z.units);
  if (units.ends_with("pa") || units.starts_with("mb") || units.starts_with("millibar"))
    return z.nearest(std::ranges::max(z.values));
  return units.ends_with("bar") || in_metres(z.units) ? z.nearest(0) : 0;
}

Factor Vertical::thickness() const {
  if (geometry_.thickness && axis_) return measure_factor(geometry_.thickness, 1);
  if (!axis_) throw DataError("it has no vertical axis");
  const Axis& z = *axis_;
  if (geometry_.depth && geometry_.depth->grid().position(z.name)) {
    if (z.size < 2) throw DataError(fmt::format("{} has a single level", z.name));
    return level_thickness(geometry_.depth, axis_, 1);
  }
  if (z.values.empty()) throw DataError(fmt::format("{} has no coordinates", z.name));
  if (!z.bounds.empty() || z.size < 2) return width_factor(axis_);
  if (!z.is_monotonic()) throw DataError(fmt::format("the levels of {} are out of order", z.name));
  return level_thickness(coordinate_field(axis_), axis_, metres_in(z.name, z.units, 1));
}

std::optional<Factor> Vertical::stated_volume() const {
  if (!geometry_.volume) return std::nullopt;
  return measure_factor(geometry_.volume, 3);
}

}  // namespace sounder
