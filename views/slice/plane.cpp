#include "views/slice/plane.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/error.h"
#include "core/data/broadcast.h"
#include "core/geo/ground.h"
#include "core/lang/lexer.h"
#include "core/lang/parser.h"
#include "views/figure/axis_labels.h"

namespace sounder {
namespace {

using Map = SliceState::Map;

/// A rough size for the cache, which can't see into a locator.
constexpr std::size_t kLocatorBytesPerCell = 32;

Range range_on(const Cells& cells, const Axis& axis) {
  return cells.box[cells.grid.position(axis.name).value()];
}

Index stride_on(const Cells& cells, const Axis& axis) {
  return cell_count({cells.box.begin() + static_cast<Index>(*cells.grid.position(axis.name)) + 1,
                     cells.box.end()});
}

Interval ascending_extent(const Axis& axis, Range range) {
  const double a = axis.edge(range.begin);
  const double b = axis.edge(range.end());
  const Interval extent{std::min(a, b), std::max(a, b)};
  if (!is_latitude(axis)) return extent;
  return {std::max(extent.low, -90.0), std::min(extent.high, 90.0)};
}

Window window_of(const MapWindow& w) { return {{w.x0, w.x1}, {w.y0, w.y1}}; }

template <class Make>
CellLocatorPtr cached_locator(Session& session, const Plane& plane, Make make) {
  const Index cells =
      plane.separable ? plane.across->size + plane.up->size : plane.across->size * plane.up->size;
  return *session.memo<CellLocatorPtr>(plane.key, cells * kLocatorBytesPerCell, make);
}

/// The "longitude", "latitude" or "depth" of a variable in the field language; or "" if that isn't
/// `position`, as for a variable that a subscript has cut.
std::string position_text(const Dataset& data, const FieldInfo& variable, const char* kind,
                          const FieldPtr& position) {
  const std::string name = variable.name + ":" + kind;
  const FieldPtr known = data.find(name);
  return known && known->id() == position->id() ? quote_name(name) : "";
}

void lay_on_axes(Session& session, Plane& plane) {
  plane.x = axis_scale(plane.across);
  plane.y = axis_scale(plane.up);
  const bool has_locator = plane.locator != nullptr;
  plane.separable = !has_locator && plane.across->is_monotonic() && plane.up->is_monotonic();
  if (!has_locator) {
    plane.locator =
        cached_locator(session, plane, [&] { return plane_locator(*plane.across, *plane.up); });
  }
  plane.extent = window_of(plane.locator->extent());
  if (plane.separable) {
    plane.extent = {ascending_extent(*plane.across, range_on(plane.cells, *plane.across)),
                    ascending_extent(*plane.up, range_on(plane.cells, *plane.up))};
  }
  if (has_locator || plane.up->points_down) std::swap(plane.extent.y.low, plane.extent.y.high);
}

void lay_on_map(const Scene& scene, Plane& plane, const FieldInfo& info, Map choice) {
  Session& session = scene.session();
  const Geometry& geometry = info.geometry;
  plane.key.add(choice, geometry.longitude ? geometry.longitude->id() : 0);
  const GroundPtr ground = Ground::of(info);
  const MapProjection map = *session.memo<MapProjection>(Digest::of("map", plane.key), 0, [&] {
    std::optional<Projection> kind;
    if (choice != Map::automatic) {
      kind =
          static_cast<Projection>(static_cast<int>(choice) - static_cast<int>(Map::plate_carree));
    }
    return ground->default_map(kind);
  });
  plane.map = map;
  const bool flat = map.kind == Projection::plate_carree;
  if (flat && is_longitude(*plane.across) && is_latitude(*plane.up) &&
      plane.across->is_monotonic()) {
    lay_on_axes(session, plane);
    return;
  }
  plane.locator = cached_locator(session, plane, [&] { return ground->locator(map); });
  plane.extent = window_of(plane.locator->extent());
  plane.x = flat ? Scale{"Longitude", Scale::Ticks::longitudes} : Scale{"", Scale::Ticks::none};
  plane.y = flat ? Scale{"Latitude", Scale::Ticks::latitudes} : Scale{"", Scale::Ticks::none};
  const auto text = [&](const char* kind, const FieldPtr& field, const AxisPtr& axis) {
    return field ? position_text(scene.data(), info, kind, field) : quote_name(axis->name);
  };
  const std::string longitude = text("longitude", geometry.longitude, plane.across);
  const std::string latitude = text("latitude", geometry.latitude, plane.up);
  if (longitude.empty() || latitude.empty()) return;
  std::tie(plane.x.expression, plane.y.expression) = map.expressions(longitude, latitude);
}

/// A section through levels that follow the terrain, at their true depths.
void lay_on_depths(const Scene& scene, Plane& plane, const FieldInfo& info) {
  const FieldPtr& depth = info.geometry.depth;
  const Grid free{{plane.up, plane.across}};
  const Cells stored =
      cells_of({load(depth), load(index_field(plane.up)), load(index_field(plane.across))},
               scene.document().pinned_except(free, {}));
  plane.key.add(depth->id(), stored.key());
  plane.locator = cached_locator(scene.session(), plane, [&] {
    const std::vector<double> values = read_broadcast(*depth, stored.grid, stored.box);
    const Index row = stride_on(stored, *plane.up);
    const Index column = stride_on(stored, *plane.across);
    std::vector<double> depths;
    for (Index j = 0; j < plane.up->size; ++j) {
      for (Index i = 0; i < plane.across->size; ++i) depths.push_back(values[j * row + i * column]);
    }
    return section_locator(*plane.across, depths);
  });
  lay_on_axes(scene.session(), plane);
  plane.y = {caption(load(depth), "depth"), Scale::Ticks::numbers, nullptr,
             position_text(scene.data(), info, "depth", depth)};
}

}  // namespace

std::optional<std::pair<Index, Index>> Plane::cell_at(Point point) const {
  const Index found = locator->find(point.x, point.y);
  const Index i = found % across->size;
  const Index j = found / across->size;
  if (found < 0 || offset(cells, i, j) < 0) return std::nullopt;
  return std::pair(i, j);
}

Index Plane::offset(const Cells& stored, Index i, Index j) const {
  const Range columns = range_on(stored, *across);
  const Range rows = range_on(stored, *up);
  if (i < columns.begin || i >= columns.end() || j < rows.begin || j >= rows.end()) return -1;
  return (i - columns.begin) * stride_on(stored, *across) +
         (j - rows.begin) * stride_on(stored, *up);
}

void Plane::sample(Picture& picture, const Cells& stored, const Window& window) const {
  const auto layout = [&](const Axis& axis, const Interval& side) {
    const Range range = range_on(stored, axis);
    return Layout{range.count, [&axis, range](Index i) { return axis.edge(range.begin + i); }, side,
                  stride_on(stored, axis), Digest::of(key, axis.name, range.begin)};
  };
  const Layout columns = layout(*across, window.x);
  const Layout rows = layout(*up, {window.y.high, window.y.low});
  if (separable) {
    picture.sample(columns, rows);
    return;
  }
  const Digest seen =
      Digest::of(columns.key, columns.cells, columns.stride, rows.key, rows.cells, rows.stride,
                 window.x.low, window.x.high, window.y.low, window.y.high);
  picture.sample(seen, [&] {
    const PixelSize size = picture.image().size;
    std::vector<int> pixels = locator->rasterise(map_window(window), size.width, size.height);
    const Index first_column = range_on(stored, *across).begin;
    const Index first_row = range_on(stored, *up).begin;
    const auto width = static_cast<int>(across->size);
    for (int& pixel : pixels) {
      if (pixel < 0) continue;
      const Index i = pixel % width - first_column;
      const Index j = pixel / width - first_row;
      const bool kept = i >= 0 && i < columns.cells && j >= 0 && j < rows.cells;
      pixel = kept ? static_cast<int>(i * columns.stride + j * rows.stride) : -1;
    }
    return pixels;
  });
}

Plane make_plane(const Scene& scene, const std::vector<Expr>& fields, const SliceState& state) {
  const Grid grid = common_grid(fields);
  const auto axes = plane_axes(grid, state.plane);
  if (!axes) {
    throw UsageError(fmt::format("{} ({}) has no {}", state.variable, grid.describe(),
                                 grid.rank() < 2 ? "plane to show" : "third axis for a section"));
  }
  Plane plane;
  std::tie(plane.across, plane.up) = *axes;
  plane.cells = scene.section(fields, Grid{{plane.across, plane.up}});
  if (cell_count(plane.cells.box) == 0)
    throw UsageError(fmt::format("{} has no cells", state.variable));
  plane.key =
      Digest::of("plane", coordinate_field(plane.across)->id(), coordinate_field(plane.up)->id());

  const FieldInfo& info = fields.front()->main_field->info();
  const bool horizontal = plane.across->role == Role::x && plane.up->role == Role::y;
  // A projected image is best seen on its own pixels.
  const bool as_map = state.map == Map::automatic
                          ? !scene.data().cube || is_longitude(*plane.across)
                          : state.map != Map::grid;
  if (horizontal && as_map && is_geographic(info)) {
    lay_on_map(scene, plane, info, state.map);
  } else if (plane.up->role == Role::z && plane.up->size > 1 && info.geometry.depth) {
    lay_on_depths(scene, plane, info);
  } else {
    lay_on_axes(scene.session(), plane);
  }
  // A sliver would show nothing, so a very long image is stretched.
  const double aspect = std::abs(plane.extent.x.span() / plane.extent.y.span());
  plane.isotropic = horizontal && (plane.map || plane.across->units == plane.up->units) &&
                    aspect > 1.0 / 12 && aspect < 12;
  return plane;
}

Task<std::optional<Point>> cell_middle(const Scene& scene, const Plane& plane, Scope cell) {
  if (plane.x.expression.empty() || plane.y.expression.empty()) co_return std::nullopt;
  std::vector<double> coordinates;
  for (const Scale* scale : {&plane.x, &plane.y}) {
    const Expr expr = co_await scene.field(scale->expression);
    const Cells cells = cells_of({expr}, cell);
    coordinates.push_back((co_await fetch_values(scene.session(), cells, expr)).at(0));
  }
  co_return Point{coordinates[0], coordinates[1]};
}

}  // namespace sounder
