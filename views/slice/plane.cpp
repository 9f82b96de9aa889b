#include "views/slice/plane.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/error.h"
#include "core/data/broadcast.h"
#include "core/geo/ground.h"
#include "core/geo/sphere.h"
#include "core/geo/vertical.h"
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
  if (is_longitude(axis)) return {extent.low, std::min(extent.high, extent.low + 360)};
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

/// Whether an axis's cells lie in their stored order. Those of a region that the file's own seam
/// splits (0.5, 325.5 … 355.5) don't, though their numbers rise.
bool lies_in_order(const Axis& axis) {
  if (!axis.is_monotonic()) return false;
  if (!is_longitude(axis) || axis.size == 0) return true;
  const std::vector<AxisCell> cells = longitude_cells(axis);
  return cells.empty() || cells[0].index == 0 || cells[0].index == axis.size - 1;
}

void lay_on_axes(Session& session, Plane& plane) {
  plane.x = axis_scale(plane.across);
  plane.y = axis_scale(plane.up);
  const bool has_locator = plane.locator != nullptr;
  plane.separable = !has_locator && *session.memo<bool>(Digest::of("in order", plane.key), 0, [&] {
    return lies_in_order(*plane.across) && plane.up->is_monotonic();
  });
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

void lay_on_map(const Scene& scene, Plane& plane, const FieldInfo& info, const SliceState& state) {
  Session& session = scene.session();
  const Ground& ground = *plane.ground;
  plane.key.add(state.map, ground.key());
  MapProjection map = *session.memo<MapProjection>(Digest::of("map", plane.key), 0, [&] {
    if (state.map == Map::automatic) return ground.default_map();
    return ground.default_map(
        static_cast<Projection>(static_cast<int>(state.map) - static_cast<int>(Map::plate_carree)));
  });
  // A flat map's locator serves every centre, since it only slides.
  const bool flat = map.kind == Projection::plate_carree;
  if (!flat && state.centre) map.central_longitude = *state.centre;
  plane.key.add(map.central_longitude);
  plane.map = map;
  if (flat && ground.has_degrees_as_axes()) return lay_on_axes(session, plane);

  plane.locator = cached_locator(session, plane, [&] { return ground.locator(map); });
  plane.extent = window_of(plane.locator->extent());
  plane.x = flat ? Scale{.label = "Longitude", .ticks = Scale::Ticks::longitudes, .is_circle = true}
                 : Scale{"", Scale::Ticks::none};
  plane.y = flat ? Scale{"Latitude", Scale::Ticks::latitudes} : Scale{"", Scale::Ticks::none};
  // So that a region keeps its shape, and square cells stay square.
  const Interval& rows = plane.extent.y;
  if (flat && state.map == Map::automatic && !ground.meridians() && rows.span() < 45)
    plane.stretch = std::cos((rows.low + rows.high) / 2 * kDegree);
  if (ground.has_degrees_as_axes()) {
    plane.x.expression = quote_name(plane.across->name);
    plane.y.expression = quote_name(plane.up->name);
    return;
  }
  const GroundPtr whole = Ground::of(info);
  const std::string longitude = position_text(scene.data(), info, "longitude", whole->longitude());
  const std::string latitude = position_text(scene.data(), info, "latitude", whole->latitude());
  if (longitude.empty() || latitude.empty()) return;
  plane.x.expression = longitude;
  plane.y.expression = latitude;
}

/// A projected image is best seen on its own pixels, if its axes are those of its map.
bool suits_a_map(const Scene& scene, const Plane& plane) {
  const MapPlacement* own = plane.ground->projection();
  return !scene.data().cube || own == nullptr || !own->gives_positions ||
         plane.across->values.empty();
}

/// A section through levels that follow the terrain, at their true depths.
void lay_on_depths(const Scene& scene, Plane& plane, const FieldInfo& info) {
  const FieldPtr depth = Vertical(info).depth();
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

/// From every turn of the globe that the window reaches.
std::vector<int> cells_at_pixels(const Plane& plane, const MapWindow& window, PixelSize size) {
  const MapWindow& all = plane.locator->extent();
  const double nearest =
      plane.x.is_circle ? 360 * std::round((all.x0 + all.x1 - window.x0 - window.x1) / 720) : 0;
  const auto rasterise = [&](double shift) {
    const MapWindow moved{window.x0 + shift, window.x1 + shift, window.y0, window.y1};
    return plane.locator->rasterise(moved, size.width, size.height);
  };
  std::vector<int> pixels = rasterise(nearest);
  for (const double shift : {nearest - 360, nearest + 360}) {
    if (!plane.x.is_circle || window.x1 + shift <= all.x0 || window.x0 + shift >= all.x1) continue;
    const std::vector<int> more = rasterise(shift);
    for (std::size_t n = 0; n < pixels.size(); ++n) {
      if (pixels[n] < 0) pixels[n] = more[n];
    }
  }
  return pixels;
}

}  // namespace

std::optional<std::pair<Index, Index>> Plane::cell_at(Point point) const {
  const MapWindow& all = locator->extent();
  if (x.is_circle) point.x = wrap_longitude(point.x, all.x0);
  const Index found = locator->find(point.x, point.y);
  const Index i = found % across->size;
  const Index j = found / across->size;
  if (found < 0 || offset(cells, i, j) < 0) return std::nullopt;
  return std::pair(i, j);
}

double Plane::nearest_turn(double at, const Interval& seen) const {
  return x.is_circle ? wrap_longitude(at, (seen.low + seen.high) / 2 - 180) : at;
}

Index Plane::offset(const Cells& stored, Index i, Index j) const {
  const Range columns = range_on(stored, *across);
  const Range rows = range_on(stored, *up);
  if (i < columns.begin || i >= columns.end() || j < rows.begin || j >= rows.end()) return -1;
  return (i - columns.begin) * stride_on(stored, *across) +
         (j - rows.begin) * stride_on(stored, *up);
}

void Plane::sample(Picture& picture, const Cells& stored, const Window& window, bool pooled) const {
  const auto layout = [&](const Axis& axis, const Interval& side) {
    const Range range = range_on(stored, axis);
    return Layout{range.count, [&axis, range](Index i) { return axis.edge(range.begin + i); }, side,
                  stride_on(stored, axis), Digest::of(key, axis.name, range.begin)};
  };
  Layout columns = layout(*across, window.x);
  if (x.is_circle) columns.period = 360;
  const Layout rows = layout(*up, {window.y.high, window.y.low});
  if (separable && pooled) {
    picture.sample(columns, rows);
    return;
  }
  const Digest seen =
      Digest::of(columns.key, columns.cells, columns.stride, rows.key, rows.cells, rows.stride,
                 window.x.low, window.x.high, window.y.low, window.y.high);
  picture.sample(seen, [&] {
    const PixelSize size = picture.image().size;
    std::vector<int> pixels = cells_at_pixels(*this, map_window(window), size);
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
  plane.ground = Ground::of(info, scene.document().pinned_except({}, {}));
  const bool as_map =
      state.map == Map::automatic ? suits_a_map(scene, plane) : state.map != Map::grid;
  if (horizontal && as_map && plane.ground->is_on_earth()) {
    lay_on_map(scene, plane, info, state);
  } else if (plane.up->role == Role::z && plane.up->size > 1 && Vertical(info).follows_terrain()) {
    lay_on_depths(scene, plane, info);
  } else {
    lay_on_axes(scene.session(), plane);
  }
  if (plane.x.is_circle && state.centre) {
    Interval& side = plane.extent.x;
    const double apart = *state.centre - (side.low + side.high) / 2;
    const double shift = side.span() > 359.99 ? apart : 360 * std::round(apart / 360);
    side = {side.low + shift, side.high + shift};
  }

  // A sliver would show nothing, so a very long image is stretched.
  const double aspect = std::abs(plane.extent.x.span() / plane.extent.y.span());
  plane.isotropic = horizontal && (plane.map || plane.across->units == plane.up->units) &&
                    aspect > 1.0 / 12 && aspect < 12;
  return plane;
}

Task<std::optional<Point>> cell_middle(const Scene& scene, const Plane& plane, Scope cell,
                                       Interval seen) {
  if (plane.x.expression.empty() || plane.y.expression.empty()) co_return std::nullopt;
  std::vector<double> coordinates;
  for (const Scale* scale : {&plane.x, &plane.y}) {
    const Expr expr = co_await scene.field(scale->expression);
    const Cells cells = cells_of({expr}, cell);
    coordinates.push_back((co_await fetch_values(scene.session(), cells, expr)).at(0));
  }
  if (plane.map && !plane.x.is_circle) co_return plane.map->forward(coordinates[0], coordinates[1]);
  co_return Point{plane.nearest_turn(coordinates[0], seen), coordinates[1]};
}

}  // namespace sounder
