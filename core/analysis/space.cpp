#include "core/analysis/space.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/compute/space_kernels.h"
#include "core/data/broadcast.h"
#include "core/data/memory_field.h"
#include "core/data/units.h"
#include "core/geo/axis_cells.h"
#include "core/geo/ground.h"
#include "core/geo/sphere.h"
#include "core/geo/vertical.h"

namespace sounder {
namespace {

constexpr double kMetresPerDegree = kEarthRadius * kDegree;

using Numbers = std::vector<double>;

AxisPtr meaning(std::string name, Role role, std::string units) {
  return std::make_shared<Axis>(Axis{.name = std::move(name),
                                     .size = 1,
                                     .role = role,
                                     .units = std::move(units),
                                     .values = {0},
                                     .points_down = role == Role::z});
}

/// Missing values are allowed.
Positions make_positions(AxisPtr axis, const Numbers& values, const std::array<int, 3>& strides,
                         const Numbers& edges = {}) {
  Moments all{};
  for (const Numbers* part : {&values, &edges}) {
    for (const double value : *part) {
      if (kernel::present(value)) all.add(value);
    }
  }
  Positions own{axis, in_metres(axis->units), range_of(all)};
  own.origin = (own.extent.low + own.extent.high) / 2;
  own.strides = strides;
  const auto offset = [&](double value) { return static_cast<float>(value - own.origin); };
  std::transform(values.begin(), values.end(), std::back_inserter(own.values), offset);
  std::transform(edges.begin(), edges.end(), std::back_inserter(own.edges), offset);
  return own;
}

/// The same meridian, within 180° of `near`, if that is known.
double unwrap(double longitude, double near) {
  return kernel::present(near) ? wrap_longitude(longitude, near - 180) : longitude;
}

/// `axis`, made continuous if it holds longitudes; or its indices, if it doesn't rise or fall.
AxisPtr steady(const AxisPtr& axis) {
  if (axis->is_monotonic()) return axis;
  AxisPtr own = is_longitude(*axis) ? unwrapped(axis) : axis;
  if (own->is_monotonic()) return own;
  return std::make_shared<Axis>(
      Axis{.name = axis->name + " index", .size = axis->size, .points_down = axis->points_down});
}

/// `closes` repeats the first longitude after the last.
Positions along_axis(const AxisPtr& stored, Range range, int d, bool closes = false) {
  const AxisPtr axis = steady(stored);
  Numbers values(range.count);
  Numbers edges(range.count + 1);
  for (Index i = 0; i < range.count; ++i) values[i] = axis->value(range.begin + i);
  for (Index i = 0; i <= range.count; ++i) edges[i] = axis->edge(range.begin + i);
  if (axis->role == Role::z && axis->points_down && axis->bounds.empty()) {
    level_edges(values.data(), range.count, edges.data());
  }
  if (is_latitude(*axis)) {
    for (double& edge : edges) edge = std::clamp(edge, -90.0, 90.0);
  }
  if (closes && is_longitude(*axis)) {
    values.push_back(values[0] + std::copysign(360, values[1] - values[0]));
  }
  std::array<int, 3> strides{};
  strides.at(d) = 1;
  return make_positions(axis, values, strides, edges);
}

/// Longitudes and latitudes on the lattice's columns, x fastest.
struct Columns {
  Numbers x;
  Numbers y;
  Index columns;

  Index rows() const { return static_cast<Index>(x.size()) / columns; }

  /// Repeats the first column after the last.
  void close_seam() {
    for (Numbers* values : {&x, &y}) {
      Numbers longer;
      for (auto row = values->begin(); row != values->end(); row += columns) {
        longer.insert(longer.end(), row, row + columns);
        longer.push_back(*row);
      }
      *values = std::move(longer);
    }
    ++columns;
  }

  /// Makes each row's longitudes continuous. Near a pole two rows may diverge; the points between
  /// them are dropped, since their cells would streak across the map.
  void flatten() {
    double start = NAN;
    for (Index j = 0; j < rows(); ++j) {
      double near = start;
      bool begun = false;
      for (Index at = j * columns; at < (j + 1) * columns; ++at) {
        if (!kernel::present(x[at] + y[at])) continue;
        near = x[at] = unwrap(x[at], near);
        if (!std::exchange(begun, true)) start = near;
      }
    }
    for (Index at = 0; at + columns < static_cast<Index>(x.size()); ++at) {
      if (std::abs(x[at + columns] - x[at]) > 90) x[at] = NAN;
    }
  }

  void project(const MapProjection& map) {
    for (std::size_t at = 0; at < x.size(); ++at) {
      const Point point = map.forward(x[at], y[at]).value_or(Point{NAN, NAN});
      x[at] = point.x * kMetresPerDegree / 1000;
      y[at] = point.y * kMetresPerDegree / 1000;
    }
  }
};

void lay_curvilinear(Space& space, const Lattice& lattice, const Ground& ground, bool closes) {
  const Grid plane{{lattice.axis(1), lattice.axis(0)}};
  const Box box{lattice.range(1), lattice.range(0)};
  Columns places{read_broadcast(*ground.longitude(), plane, box),
                 read_broadcast(*ground.latitude(), plane, box), box[1].count};
  if (closes) places.close_seam();
  space.map = ground.default_map();
  const bool polar = space.map->is_polar();
  polar ? places.project(*space.map) : places.flatten();
  const std::array strides{1, static_cast<int>(places.columns), 0};
  space.positions[0] = make_positions(meaning(polar ? "Polar stereographic x" : "Longitude",
                                              Role::x, polar ? "km" : "degrees_east"),
                                      places.x, strides);
  space.positions[1] = make_positions(meaning(polar ? "Polar stereographic y" : "Latitude", Role::y,
                                              polar ? "km" : "degrees_north"),
                                      places.y, strides);
  space.size[0] = static_cast<int>(places.columns);

  const Index width = lattice.axis(0)->size;
  std::vector<float> placed(cell_count(plane.whole()), 1);
  for (Index at = 0; at < static_cast<Index>(places.x.size()); ++at) {
    if (kernel::present(places.x[at] + places.y[at])) continue;
    const Index i = at % places.columns % box[1].count;
    placed[(box[0].begin + at / places.columns) * width + box[1].begin + i] = 0;
  }
  if (std::ranges::min(placed) == 0) space.placed = load(memory_field({"placed", plane}, placed));
}

void lay_ground(Space& space, const Lattice& lattice, const Ground& ground) {
  std::array axes{lattice.axis(0), lattice.axis(1)};
  const bool on_earth =
      ground.is_on_earth() && ground.plane().axes == std::vector{axes[1], axes[0]};
  const Index columns = lattice.range(0).count;
  const bool closes = on_earth && columns > 2 && ground.period() == columns;
  if (on_earth && ground.meridians()) {
    axes = {ground.meridians(), ground.parallels()};
  } else if (on_earth && !in_metres(axes[0]->units)) {
    // Projected axes are true positions as they stand; others aren't.
    return lay_curvilinear(space, lattice, ground, closes);
  }
  for (int d = 0; d < 2; ++d)
    space.positions.at(d) = along_axis(axes.at(d), lattice.range(d), d, closes && d == 0);
  space.size[0] = static_cast<int>(space.positions[0].values.size());
}

void measure_degrees(Space& space) {
  auto& [x, y, z] = space.positions;
  if (!is_longitude(*x.meaning) || !is_latitude(*y.meaning)) return;
  space.map = MapProjection{Projection::plate_carree, x.origin};
  y.metres = kMetresPerDegree;
  x.metres = kMetresPerDegree * (x.extent.span() > 180 ? 1 : std::cos(y.origin * kDegree));
}

/// `depths` are those of the cells.
Positions on_terrain(const Numbers& depths, const std::array<int, 3>& size, Index columns) {
  const auto [nx, ny, nz] = size;
  Numbers values;
  values.reserve(Index{nx} * ny * nz);
  for (Index column = 0; column < Index{nx} * ny; ++column) {
    for (Index k = 0; k < nz; ++k) {
      values.push_back(depths[(k * ny + column / nx) * columns + column % nx % columns]);
    }
  }
  Numbers edges(Index{nx} * ny * (nz + 1));
  for (Index column = 0; column < Index{nx} * ny; ++column) {
    level_edges(&values[column * nz], nz, &edges[column * (nz + 1)]);
  }
  return make_positions(meaning("depth", Role::z, "m"), values, {nz, nz * nx, 1}, edges);
}

Task<Space> make_space(Session& session, Lattice lattice, GroundPtr ground, Expr depth,
                       Digest key) {
  Space space;
  space.key = key;
  for (int d = 0; d < 3; ++d) space.size.at(d) = static_cast<int>(lattice.range(d).count);
  lay_ground(space, lattice, *ground);
  measure_degrees(space);
  if (depth) {
    const Numbers depths = co_await fetch_values(session, lattice.cells_for(depth), depth);
    space.positions[2] = on_terrain(depths, space.size, lattice.range(0).count);
    space.height = depth;
    space.placed = both(space.placed, operation(Op::equal, std::vector(2, depth)));
  } else {
    space.positions[2] = along_axis(lattice.axis(2), lattice.range(2), 2);
    const bool own = space.positions[2].meaning == lattice.axis(2);
    space.height = load(own ? coordinate_field(lattice.axis(2)) : index_field(lattice.axis(2)));
  }
  for (Positions& own : space.positions) own.buffer = upload_words(session, own.values);
  co_return space;
}

}  // namespace

Task<std::shared_ptr<const Space>> find_space(Session& session, Lattice lattice, FieldPtr like) {
  const FieldInfo info = like ? like->info() : FieldInfo{.grid = lattice.cells.grid};
  Scope kept;
  for (std::size_t d = 0; d < lattice.cells.grid.rank(); ++d)
    kept[lattice.cells.grid.axes[d]->name] = lattice.cells.box[d];
  const GroundPtr ground = Ground::of(info, kept);
  const Vertical vertical(info);
  Digest key = Digest::of("space", ground->key());
  for (int d = 0; d < 3; ++d) {
    key.add(coordinate_field(lattice.axis(d))->id(), lattice.range(d).begin,
            lattice.range(d).count);
  }
  lattice.cells.filter = nullptr;
  Index numbers = ground->meridians() ? 0 : 2 * lattice.range(0).count * lattice.range(1).count;
  Expr depth;
  if (vertical.follows_terrain() && lattice.axis(2)->role == Role::z) {
    if (cell_count(lattice.cells.box) > kMostHeldCells) {
      throw UsageError(
          "no more than 2^30 cells on levels that follow the terrain can be seen in three "
          "dimensions at once");
    }
    depth = load(vertical.depth());
    key.add(depth->key, lattice.cells_for(depth).key());
    numbers += 2 * cell_count(lattice.cells.box);
  }
  const std::function<Task<Space>(Session&)> job = [=](Session& own) {
    return make_space(own, lattice, ground, depth, key);
  };
  co_return co_await session.share<Space>(key, 2 * numbers * sizeof(float), job);
}

}  // namespace sounder
