// A point takes up to two steps in time, and in each up to four of the source's columns. As on a
// grid, the columns are interpolated in depth, those values in the plane, and those in time.

#include "core/compute/regrid/points.h"

#include <numeric>

#include "core/data/broadcast.h"
#include "core/geo/regrid/axis_weights.h"

namespace sounder {
namespace {

using SamplingPtr = std::shared_ptr<const PointSampling>;

/// For each cell of a box on `grid`, its flat index on those axes that `part` has too.
std::vector<Index> indices_on(const Grid& part, const Grid& grid, const Box& box) {
  std::vector<Index> indices{0};
  const Box whole = part.whole();
  for (std::size_t d = 0; d < box.size(); ++d) {
    const auto own = part.position(grid.axes[d]->name);
    const Index stride =
        own ? cell_count({whole.begin() + static_cast<Index>(*own) + 1, whole.end()}) : 0;
    std::vector<Index> finer;
    for (const Index outer : indices) {
      for (Index i = box[d].begin; i < box[d].end(); ++i) finer.push_back(outer + i * stride);
    }
    indices = std::move(finer);
  }
  return indices;
}

/// How some points are made of the source's columns.
struct PointWeights {
  /// From the steps of all points to the points.
  SparseWeights in_time;
  /// From `columns` to those steps.
  SparseWeights in_plane;
  /// Flat indices on the source's time, y and x, ascending.
  std::vector<Index> columns;
  /// One for each entry of `in_plane`, if the plan replaces the levels.
  std::vector<double> depths;

  PointWeights(const PointSampling& sampling, const Box& box) {
    const RegridPlan& plan = sampling.plan;
    const Grid& grid = *plan.points;
    const std::vector<Index> first(cell_count(box), 0);
    const Grid dated = plan.to_dates ? plan.to_dates->grid() : Grid{{plan.to_time}};
    in_time = plan.from_time ? sampling.time->of_targets(indices_on(dated, grid, box))
                             : picking_weights(first);
    const SparseWeights places =
        plan.moves_plane
            ? sampling.plane.weights->cells.of_targets(indices_on(sampling.plane.to, grid, box))
            : picking_weights(first);
    const std::vector<double> own_depths =
        plan.to_levels ? read_broadcast(*plan.to_levels, grid, box) : std::vector<double>();
    const Index plane_cells = cell_count(sampling.plane.from.whole());
    for (Index point = 0; point < in_time.targets(); ++point) {
      const bool is_nowhere = plan.to_levels && std::isnan(own_depths[point]);
      const Range corners = is_nowhere ? Range{} : places.entries(point);
      for (Index step = in_time.starts[point]; step < in_time.starts[point + 1]; ++step) {
        for (Index e = corners.begin; e < corners.end(); ++e) {
          in_plane.add(in_time.sources[step] * plane_cells + places.sources[e], places.values[e]);
          if (plan.to_levels) depths.push_back(own_depths[point]);
        }
        in_plane.end_target();
        in_time.sources[step] = step;
      }
    }
    columns = in_plane.renumber();
    if (columns.empty()) columns.push_back(0);
  }
};

/// The levels that some depths lie between.
Range levels_round(const PointSampling& sampling, const std::vector<double>& depths) {
  const Field& levels = *sampling.plan.from_levels;
  if (levels.grid().rank() > 1) return {0, sampling.plan.from.grid.find(Role::z)->size};
  const std::vector<Index> used =
      level_weights(read_values(levels, levels.grid().whole()), depths, RegridMethod::linear)
          .renumber();
  return used.empty() ? Range{0, 1} : Range{used.front(), used.back() + 1 - used.front()};
}

/// The columns, which are `in`, at the depth of each entry of the weights in the plane.
Task<BufferPtr> at_own_depths(Session& session, SamplingPtr sampling, ScatteredCells cells,
                              BufferPtr in, const PointWeights* weights) {
  const Range levels = cells.box[cells.first - 1];
  const bool same_depths = sampling->depths->grid.rank() == 1;
  BufferPtr depths;
  if (same_depths) {
    const Box box{levels};
    depths = co_await values_of(session, sampling->depths, sampling->depths->grid, box);
  } else {
    depths = co_await read_scattered(session, sampling->depths, cells);
  }
  Backend& backend = session.backend();
  const kernel::Lines from{cells.lines().outer / levels.count, levels.count, cells.lines().length};
  const kernel::Lines to{from.outer, 1, std::ssize(weights->depths)};
  const BufferPtr out = backend.allocate(in->element(), to.size());
  const BufferPtr wanted = backend.upload(Element::f64, to.inner, weights->depths.data());
  const BufferPtr columns =
      backend.upload(Element::count, to.inner, weights->in_plane.sources.data());
  with_type(precision_of(*in), [&]<class T>(T) {
    run(session,
        kernel::AtDepth<T>{data_of<T>(*in), from, data_of<double>(*depths), same_depths,
                           data_of<T>(*out), to, data_of<double>(*wanted),
                           data_of<kernel::I64>(*columns),
                           sampling->method == RegridMethod::nearest},
        to);
  });
  co_return out;
}

/// The source's axes that the plan replaces, in the order z, time, y, x.
Grid replaced_axes(const RegridPlan& plan) {
  Grid gone;
  for (const std::string& name : plan.replaced())
    gone.axes.push_back(plan.from.grid.axes[plan.from.grid.position(name).value()]);
  return gone;
}

Task<BufferPtr> sample_box(Session& session, Expr values, SamplingPtr sampling, Box box) {
  constexpr Index kBytesOfAPoint = 512;
  const RegridPlan& plan = sampling->plan;
  const Grid gone = replaced_axes(plan);
  const Grid grid = ending_in(values->grid, gone, gone);
  const std::size_t kept = grid.rank() - gone.rank();
  const std::size_t first = kept + (plan.from_levels ? 1 : 0);
  Backend& backend = session.backend();
  const BufferPtr out = backend.allocate(element_of(values->precision), cell_count(box));
  for (Pieces pieces(box); !pieces.done();) {
    const Box piece = pieces.current();
    const Box points(piece.begin() + static_cast<Index>(kept), piece.end());
    const Index most = session.part_cells(4 * sizeof(double));
    if ((cell_count(points) > session.part_cells(kBytesOfAPoint) || 8 * cell_count(piece) > most) &&
        pieces.halve())
      continue;
    PointWeights weights(*sampling, points);
    ScatteredCells cells{grid, grid.whole(), first, grid.rank() - first, weights.columns};
    std::copy_n(piece.begin(), kept, cells.box.begin());
    if (plan.from_levels) cells.box[kept] = levels_round(*sampling, weights.depths);
    if (cells.lines().size() > most && pieces.halve()) continue;
    BufferPtr in = co_await read_scattered(session, values, cells);
    kernel::Lines from{cell_count(piece) / cell_count(points), std::ssize(weights.columns), 1};
    if (!weights.depths.empty()) {
      in = co_await at_own_depths(session, sampling, cells, in, &weights);
      from.length = std::ssize(weights.depths);
      std::iota(weights.in_plane.sources.begin(), weights.in_plane.sources.end(), 0);
    }
    const kernel::Lines steps = from.of_length(weights.in_plane.targets());
    const BufferPtr in_steps = backend.allocate(in->element(), std::max<Index>(steps.size(), 1));
    run_blend(session, *in, from, *in_steps, 0, steps, UploadedWeights(backend, weights.in_plane),
              UploadedWeights(), kernel::Needs::heaviest);
    run_blend(session, *in_steps, steps, *out, pieces.offset(), from.of_length(cell_count(points)),
              UploadedWeights(backend, weights.in_time), UploadedWeights(), kernel::Needs::all);
    pieces.next();
  }
  co_return out;
}

}  // namespace

Expr at_points(const Expr& values, const SamplingPtr& sampling) {
  const ArrayInfo info{
      Digest::of("points", values->key, sampling->key),
      ending_in(values->grid, replaced_axes(sampling->plan), *sampling->plan.points),
      values->precision};
  return array_field(info, [=](Session& session, Box box) {
    return sample_box(session, values, sampling, std::move(box));
  });
}

}  // namespace sounder
