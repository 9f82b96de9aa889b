#include "core/io/writers/raster_layout.h"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "core/base/error.h"
#include "core/geo/degrees.h"
#include "core/io/writers/formats.h"

namespace sounder::io {
namespace {

/// The coordinate of an index, continuous across a jump of 360° in longitude.
std::vector<double> coordinates(const Axis& axis, Range range) {
  std::vector<double> values(axis.values.begin() + range.begin, axis.values.begin() + range.end());
  const bool wraps = is_longitude(axis) && !axis.is_monotonic();
  for (std::size_t i = 1; wraps && i < values.size(); ++i) {
    values[i] -= 360 * std::round((values[i] - values[i - 1]) / 360);
  }
  return values;
}

bool rises(const RasterLayout::Side& side) {
  const std::vector<double> values = coordinates(*side.axis, side.range);
  return values.front() < values.back();
}

/// A block's part of one side: its place in the image, and how to step through its values.
struct Walk {
  Range placed{0, 1};
  Index first = 0;
  Index step = 0;

  Walk(const RasterLayout::Side& side, const Box& block) {
    if (!side.axis) return;
    const Range part = block[side.dimension];
    step = cell_count(Box(block.begin() + static_cast<Index>(side.dimension) + 1, block.end()));
    placed = {side.reversed ? side.range.end() - part.end() : part.begin - side.range.begin,
              part.count};
    if (side.reversed) first = (part.count - 1) * std::exchange(step, -step);
  }
};

template <class Stored, class T>
void gather(const T* values, const Walk& bands, const Walk& rows, const Walk& columns,
            const std::function<void(const gdal::Window&, const void*)>& put) {
  std::vector<Stored> plane(rows.placed.count * columns.placed.count);
  for (Index b = 0; b < bands.placed.count; ++b) {
    Stored* next = plane.data();
    for (Index j = 0; j < rows.placed.count; ++j) {
      const T* row = values + b * bands.step + rows.first + j * rows.step + columns.first;
      for (Index i = 0; i < columns.placed.count; ++i) {
        const T value = row[i * columns.step];
        const bool is_absent = std::is_unsigned_v<Stored> && std::isnan(value);
        *next++ = is_absent ? std::numeric_limits<Stored>::max() : static_cast<Stored>(value);
      }
    }
    put({{bands.placed.begin + b, 1}, rows.placed, columns.placed}, plane.data());
  }
}

}  // namespace

RasterLayout::RasterLayout(std::string path, Output output)
    : path_(std::move(path)), output_(std::move(output)) {
  if (cell_count(output_.box) == 0)
    throw UsageError(fmt::format("{}: the result has no cells", path_));
}

RasterLayout::Side RasterLayout::side_of(const AxisPtr& axis) const {
  const std::size_t dimension = *output_.info.grid.position(axis->name);
  return {axis, dimension, output_.box[dimension]};
}

RasterLayout::Side RasterLayout::other_side(const AxisPtr& a, const AxisPtr& b,
                                            std::string_view holds) const {
  Side other;
  for (const AxisPtr& axis : output_.info.grid.axes) {
    if (axis == a || axis == b) continue;
    const Side side = side_of(axis);
    if (side.range.count > 1 && other.range.count > 1) {
      throw UsageError(
          fmt::format("{}: this format holds {} and one more dimension, not both {} and {}; "
                      "keep one index with --at, or write NetCDF",
                      path_, holds, other.axis->name, axis->name));
    }
    if (!other.axis || side.range.count > 1) other = side;
  }
  return other;
}

RasterLayout RasterLayout::image(const std::string& path, const Output& output) {
  const Grid& grid = output.info.grid;
  AxisPtr x = grid.find(Role::x);
  AxisPtr y = grid.find(Role::y);
  if (grid.rank() < 2) {
    throw UsageError(
        fmt::format("{}: an image needs two dimensions, and the result is {}; write "
                    "NetCDF or CSV",
                    path, grid.describe()));
  }
  if (!x || !y) {
    x = grid.axes[grid.rank() - 1];
    y = grid.axes[grid.rank() - 2];
  }
  RasterLayout layout(path, output);
  layout.bands = layout.other_side(x, y, "a plane");
  layout.rows = layout.side_of(y);
  layout.columns = layout.side_of(x);
  if (layout.has_coordinates()) {
    layout.columns.reversed = !rises(layout.columns);
    layout.rows.reversed = rises(layout.rows) != y->points_down;
  }
  return layout;
}

RasterLayout RasterLayout::library(const std::string& path, const Output& output) {
  const AxisPtr band = output.info.grid.find(Role::band);
  if (!band) throw UsageError(fmt::format("{}: a spectral library needs a band axis", path));
  RasterLayout layout(path, output);
  layout.rows = layout.other_side(band, nullptr, "bands");
  layout.columns = layout.side_of(band);
  return layout;
}

std::pair<double, double> RasterLayout::spacing(const Side& side) const {
  const Axis& axis = *side.axis;
  const std::vector<double> values = coordinates(axis, side.range);
  const Index n = side.range.count;
  double step = std::abs(axis.edge(side.range.end()) - axis.edge(side.range.begin));
  if (n == 1 && &side == &rows && !axis.points_down) step = -step;
  if (n == 1) return {values[0] - step / 2, step};
  step = (values.back() - values.front()) / static_cast<double>(n - 1);
  for (Index i = 0; i < n; ++i) {
    // Coordinates are often stored as floats, or with few decimals.
    const double rounding = axis.precision == Precision::f32 ? 2e-7 * std::abs(values[i]) : 0;
    const double error = std::abs(values[i] - values[0] - step * static_cast<double>(i));
    if (step == 0 || !(error <= 0.02 * std::abs(step) + rounding)) {
      throw UsageError(
          fmt::format("{}: this format needs evenly spaced pixels, and {} is uneven; "
                      "write NetCDF or CSV",
                      path_, axis.name));
    }
  }
  if (side.reversed) return {values.back() + step / 2, -step};
  return {values.front() - step / 2, step};
}

Transform RasterLayout::transform() const {
  if (!has_coordinates()) {
    return {static_cast<double>(columns.range.begin) - 0.5, 1, 0,
            static_cast<double>(rows.range.begin) - 0.5,    0, 1};
  }
  // The source's own numbers have no rounding errors, so the two files overlay exactly.
  const auto exact_spacing = [&](const Side& side) {
    const auto [edge, step] = spacing(side);
    auto stated = stated_spacing(*side.axis).value_or(std::pair(edge, step));
    stated.first += stated.second * static_cast<double>(side.range.begin);
    const double error = std::abs(stated.first - edge) + std::abs(stated.second - step);
    return error <= 1e-6 * std::abs(step) ? stated : std::pair(edge, step);
  };
  const auto [x, dx] = exact_spacing(columns);
  const auto [y, dy] = exact_spacing(rows);
  return {x, dx, 0, y, 0, dy};
}

std::vector<std::string> RasterLayout::names(const Side& side) const {
  if (!side.axis) return {output_.info.name};
  const Axis& axis = *side.axis;
  std::vector<std::string> names;
  for (Index i = side.range.begin; i < side.range.end(); ++i) {
    names.push_back(!axis.labels.empty()      ? axis.labels[i]
                    : !axis.values.empty()    ? axis.label(i)
                    : axis.role == Role::band ? band_name(i)
                                              : fmt::format("{} {}", axis.name, i));
  }
  return names;
}

void RasterLayout::rearrange(
    const Box& block, const void* values,
    const std::function<void(const gdal::Window&, const void*)>& put) const {
  const Walk b(bands, block);
  const Walk j(rows, block);
  const Walk i(columns, block);
  with_type(output_.info.precision, [&]<class T>(T) {
    const auto* own = static_cast<const T*>(values);
    const Index bytes = stored_size(output_);
    if (bytes == 1) return gather<std::uint8_t>(own, b, j, i, put);
    if (bytes == 2) return gather<std::uint16_t>(own, b, j, i, put);
    if (output_.counts) return gather<std::int64_t>(own, b, j, i, put);
    gather<T>(own, b, j, i, put);
  });
}

}  // namespace sounder::io
