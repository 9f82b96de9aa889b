#include "views/slice/point_values.h"

#include "core/compute/arrays/array_field.h"
#include "core/data/repeated.h"
#include "core/geo/regrid/knots.h"
#include "core/geo/regrid/sampler.h"
#include "core/geo/sphere.h"
#include "views/slice/paint_values.h"

namespace sounder {
namespace {

using kernel::Surround;

/// Sets the weight of `cell` in a point's interpolation. Slot 0 is for the cell that the point lies
/// in, and any other cell takes the next free slot.
void add_weight(Surround& point, Index cell, double weight) {
  if (cell < 0 || !(weight > 0)) return;
  for (int n = 0; n < 4; ++n) {
    if (n > 0 ? point.weights[n] > 0 : point.cells[0] != cell) continue;
    point.cells[n] = static_cast<int>(cell);
    point.weights[n] = static_cast<float>(weight);
    return;
  }
}

void weigh_on_map(const Plane& plane, const Sampler& sampler, const MapWindow& window,
                  PixelSize size, std::vector<Surround>& points) {
  const CellOffsets offsets = plane.offsets_in(plane.cells);
  const bool is_flat = plane.map->kind == Projection::plate_carree;
  in_parallel(size.area(), [&](Range part) {
    std::vector<Index> shown;
    GeoLine places;
    std::optional<MapProjection::Parallel> parallel;
    for (Index n = part.begin; n < part.end(); ++n) {
      const double x = window.column_x(static_cast<int>(n % size.width), size.width);
      const double y = window.row_y(static_cast<int>(n / size.width), size.height);
      if (n == part.begin || n % size.width == 0) parallel = plane.map->parallel_at(y);
      if (points[n].cells[0] < 0) continue;
      const std::optional<LonLat> place =
          is_flat ? LonLat{x, y}
          : parallel
              ? LonLat{plane.map->central_longitude + x / parallel->scale, parallel->latitude}
              : plane.map->inverse(x, y);
      if (!place) continue;
      shown.push_back(n);
      places.push_back({wrap_longitude(place->longitude, -180), place->latitude});
    }
    const SparseWeights weights = sampler(places);
    for (Index k = 0; k < std::ssize(shown); ++k) {
      for (Index e = weights.starts[k]; e < weights.starts[k + 1]; ++e) {
        add_weight(points[shown[k]], offsets.of(weights.sources[e]), weights.values[e]);
      }
    }
  });
}

/// Extends the knots without limit, so that the outer cells keep their values beyond their centres.
Knots unbounded_knots(Knots knots) {
  knots.reach(-1e300, 1e300);
  return knots;
}

void weigh_on_axes(const Plane& plane, const MapWindow& window, PixelSize size,
                   std::vector<Surround>& points) {
  const CellOffsets offsets = plane.offsets_in(plane.cells);
  const Knots columns = Knots::of(*plane.across, RegridMethod::nearest);
  const auto pairs_down = [&](const Knots& rows) {
    std::vector<Knots::Pair> pairs(size.height);
    for (int row = 0; row < size.height; ++row)
      pairs[row] =
          rows.find(plane.true_height(window.row_y(row, size.height)), RegridMethod::linear);
    return pairs;
  };
  std::vector<Knots::Pair> down = pairs_down(Knots::of(*plane.up, RegridMethod::nearest));
  for (int column = 0; column < size.width; ++column) {
    const Knots::Pair along =
        columns.find(window.column_x(column, size.width), RegridMethod::linear);
    if (plane.depths) {
      std::vector<Knots::Knot> levels;
      for (Index k = 0; k < plane.up->size; ++k) {
        const double* row = &(*plane.depths)[k * plane.across->size];
        const double a = row[along.indices[0]];
        const double b = row[along.indices[1]];
        levels.push_back(
            {std::isnan(a + b) ? std::fmax(a, b) : std::lerp(a, b, along.weights[1]), k});
      }
      down = pairs_down(unbounded_knots(Knots(std::move(levels), 0)));
    }
    for (int row = 0; row < size.height; ++row) {
      Surround& point = points[Index{row} * size.width + column];
      for (std::size_t n = 0; n < 4 && point.cells[0] >= 0; ++n) {
        add_weight(point, offsets.of(along.indices.at(n % 2), down[row].indices.at(n / 2)),
                   along.weights.at(n % 2) * down[row].weights.at(n / 2));
      }
    }
  }
}

/// The value at each point: that of its cell, or, if `weigh` is given, interpolated between the
/// cells that `weigh` adds round the point.
Task<BufferPtr> sampled_values(Session& session, const PlaneValues& own, Sampling nearest,
                               PixelSize size, std::function<void(std::vector<Surround>&)> weigh) {
  const Cells& cells = own.plane.cells;
  if (is_large_plane(cells)) {
    std::vector<PaintSource> sources;
    sources.push_back({cells, own.values, kernel::Pooling::mean, nearest});
    const std::vector<PaintValues> pooled = co_await compute_paint_values(session, sources, size);
    co_return pooled[0].values;
  }
  const auto pending = session.ask(Request::values(cells, own.values));
  const BufferPtr values = (co_await pending).buffer;
  const Digest key =
      Digest::of("surrounds", nearest.key, size.width, size.height, weigh != nullptr);
  const BufferPtr table = *session.memo<BufferPtr>(key, size.area() * sizeof(Surround), [&] {
    std::vector<Surround> points;
    points.reserve(size.area());
    // A point that no weights reach has the value of its cell.
    for (const int cell : nearest.offsets()) points.push_back({{cell}, {1e-9F}});
    if (weigh) weigh(points);
    return session.backend().upload(Element::word, size.area() * 8, points.data());
  });
  co_return *session.memo<BufferPtr>(Digest::of(key, values->id()), size.area() * 8, [&] {
    const BufferPtr out = session.backend().allocate(values->element(), size.area());
    with_type(precision_of(*values), [&]<class T>(T) {
      run(session,
          kernel::SurroundMean<T>{data_of<T>(values), data_of<Surround>(table), data_of<T>(out)},
          one_line(size.area()));
    });
    return out;
  });
}

}  // namespace

Task<BufferPtr> values_at_points(Session& session, PlaneValues own, Window window, PixelSize size,
                                 bool smooth) {
  const Plane& plane = own.plane;
  const auto weigh = [&](std::vector<Surround>& points) {
    if (!plane.map || plane.separable)
      return weigh_on_axes(plane, map_window(window), size, points);
    const Ground& ground = *plane.ground;
    const auto sampler =
        session.memo<Sampler>(Digest::of("sampler", ground.key()), 32 * ground.nx() * ground.ny(),
                              [&] { return sampler_of(ground, RegridMethod::linear); });
    weigh_on_map(plane, *sampler, map_window(window), size, points);
  };
  std::function<void(std::vector<Surround>&)> chosen;
  if (smooth) chosen = weigh;
  const Sampling nearest = plane.sampling(plane.cells, window, size, false);
  co_return co_await sampled_values(session, own, nearest, size, chosen);
}

Task<BufferPtr> values_of_cells(Session& session, PlaneValues own, std::vector<Index> columns,
                                std::vector<Index> rows) {
  const PixelSize size{static_cast<int>(columns.size()), static_cast<int>(rows.size())};
  const Cells& cells = own.plane.cells;
  if (size.area() == cell_count(cells.box) &&
      own.plane.offsets_in(cells).sides.back().stride == 1 && !is_large_plane(cells)) {
    const auto pending = session.ask(Request::values(cells, own.values));
    co_return (co_await pending).buffer;
  }
  Sampling picked = own.plane.sampling(own.plane.cells, own.plane.extent, size, false);
  for (const std::vector<Index>* indices : {&columns, &rows})
    picked.key.add("picked", indices->front(), indices->back());
  picked.offsets = [&, offsets = own.plane.offsets_in(own.plane.cells)] {
    std::vector<int> all;
    all.reserve(size.area());
    for (const Index j : rows) {
      for (const Index i : columns) all.push_back(static_cast<int>(offsets.of(i, j)));
    }
    return all;
  };
  co_return co_await sampled_values(session, own, picked, size, nullptr);
}

std::vector<double> doubles_of(const Buffer& values) {
  if (values.element() == Element::f64) return values.to_vector<double>();
  const std::vector<float> floats = values.to_vector<float>();
  return {floats.begin(), floats.end()};
}

}  // namespace sounder
