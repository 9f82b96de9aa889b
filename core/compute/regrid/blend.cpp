#include "core/compute/regrid/blend.h"

#include "core/compute/boxes.h"
#include "core/compute/chunk_order.h"
#include "core/compute/lookahead.h"
#include "core/lang/deferred.h"
#include "core/lang/node.h"

namespace sounder {
namespace {

struct AxisBlend {
  Expr values;
  std::size_t dimension;
  SparseWeights weights;
  kernel::Needs needs;
};

Task<BufferPtr> blend_axis_box(Session& session, std::shared_ptr<const AxisBlend> step, Box box) {
  const std::size_t d = step->dimension;
  const BufferPtr out =
      session.backend().allocate(element_of(step->values->precision), cell_count(box));
  const Box axis{{0, step->weights.targets()}};
  for (Pieces pieces(box); !pieces.done();) {
    const Box piece = pieces.current();
    const Box targets{piece[d]};
    SparseWeights own = step->weights.of_targets(flat_indices(targets, axis));
    ScatteredCells cells{step->values->grid, piece, d, 1, own.renumber()};
    if (cells.indices.empty()) cells.indices.push_back(0);
    const kernel::Lines from = cells.lines();
    if (from.size() > session.part_cells(2 * sizeof(double)) && pieces.halve()) continue;
    const BufferPtr in = co_await read_scattered(session, step->values, cells);
    run_blend(session, *in, from, *out, pieces.offset(), lines_of(piece, d),
              UploadedWeights(session.backend(), own), UploadedWeights(), step->needs);
    pieces.next();
  }
  co_return out;
}

/// The weights for a box of the target's plane, ready for the kernel.
struct UploadedPlaneWeights {
  UploadedWeights cells;
  UploadedWeights columns;
};

Task<UploadedPlaneWeights> upload_part(Session& session, SharedPlaneWeights plane, Box target) {
  const PlaneWeights part = plane.weights->part(target);
  UploadedPlaneWeights uploaded;
  uploaded.cells = UploadedWeights(session.backend(), part.cells);
  if (part.columns) uploaded.columns = UploadedWeights(session.backend(), *part.columns);
  co_return uploaded;
}

Task<std::shared_ptr<const UploadedPlaneWeights>> uploaded_part(Session& session,
                                                                const SharedPlaneWeights& plane,
                                                                const Box& target,
                                                                const Box& source) {
  const Index entries = plane.weights->columns
                            ? source[0].count + source[1].count + target[0].count + target[1].count
                            : 2 * (cell_count(source) + cell_count(target));
  return session.share<UploadedPlaneWeights>(
      box_key(Digest::of("uploaded", plane.key), target), 16 * entries,
      [=](Session& own) { return upload_part(own, plane, target); });
}

Task<BufferPtr> blend_plane_box(Session& session, Expr values, SharedPlaneWeights plane, Box box) {
  const PlaneWeights& weights = *plane.weights;
  const Grid grid = ending_in(values->grid, plane.from, plane.from);
  const BufferPtr out = session.backend().allocate(element_of(values->precision), cell_count(box));
  const auto others = std::ssize(grid.axes) - std::ssize(plane.from.axes);
  std::vector<Box> pieces;
  std::vector<Box> reads;
  for (Pieces left(box); !left.done();) {
    Box read = left.current();
    const Box target(read.begin() + others, read.end());
    const Box source = *session.memo<Box>(box_key(Digest::of("footprint", plane.key), target), 64,
                                          [&] { return weights.footprint(target); });
    read.resize(others);
    read.insert(read.end(), source.begin(), source.end());
    if (cell_count(read) > session.part_cells(2 * sizeof(double)) && left.halve()) continue;
    pieces.push_back(left.current());
    reads.push_back(std::move(read));
    left.next();
  }
  const Cells all{grid, grid.whole(), nullptr};
  Lookahead lookahead(session.blocks(), inputs_of(Request::values(all, values)), grid, reads);
  for (std::size_t n = 0; n < pieces.size(); ++n) {
    lookahead.reach(n);
    const Box target(pieces[n].begin() + others, pieces[n].end());
    const Box source(reads[n].begin() + others, reads[n].end());
    const auto part = co_await uploaded_part(session, plane, target, source);
    const Cells cells{grid, reads[n], nullptr};
    const BufferPtr in = co_await borrowed_values(session, cells, values);
    const Index planes = cell_count(reads[n]) / cell_count(source);
    run_blend(session, *in, weights.lines(source, planes), *out, offset_of(pieces[n], box),
              weights.lines(target, planes), part->cells, part->columns, weights.needs);
    co_await session.pause();
  }
  co_return out;
}

struct DepthBlend {
  Expr values;
  Expr depths;
  Expr wanted;
  Grid from;
  Grid to;
  std::size_t dimension;
  bool nearest;
};

Task<BufferPtr> blend_depth_box(Session& session, DepthBlend step, Box box) {
  const std::size_t d = step.dimension;
  const BufferPtr out =
      session.backend().allocate(element_of(step.values->precision), cell_count(box));
  const bool same_depths = step.depths->grid.rank() == 1;
  for (Pieces pieces(box); !pieces.done();) {
    const Box piece = pieces.current();
    Box columns = piece;
    columns[d] = step.from.whole()[d];
    const Index cells = std::max(cell_count(columns), cell_count(piece));
    if (cells > session.part_cells(4 * sizeof(double)) && pieces.halve()) continue;
    const Grid depth_grid = same_depths ? step.depths->grid : step.from;
    const Box depth_box = same_depths ? depth_grid.whole() : columns;
    const BufferPtr in = co_await values_of(session, step.values, step.from, columns);
    const BufferPtr depths = co_await values_of(session, step.depths, depth_grid, depth_box);
    const BufferPtr wanted = co_await values_of(session, step.wanted, step.to, piece);
    const kernel::Lines to = lines_of(piece, d);
    with_type(step.values->precision, [&]<class T>(T) {
      run(session,
          kernel::AtDepth<T>{data_of<T>(*in), lines_of(columns, d), data_of<double>(*depths),
                             same_depths, data_of<T>(*out) + pieces.offset(), to,
                             data_of<double>(*wanted), nullptr, step.nearest},
          to);
    });
    pieces.next();
  }
  co_return out;
}

}  // namespace

Grid ending_in(Grid grid, const Grid& gone, const Grid& last) {
  for (const AxisPtr& axis : gone.axes) grid = without(grid, axis->name);
  grid.axes.insert(grid.axes.end(), last.axes.begin(), last.axes.end());
  return grid;
}

Expr blend_along(const Expr& values, const std::string& from, const AxisPtr& to,
                 SparseWeights weights, kernel::Needs needs) {
  ArrayInfo info{Digest::of("blend", values->key, from, needs), values->grid, values->precision};
  for (const Index start : weights.starts) info.key.add(start);
  for (std::size_t e = 0; e < weights.sources.size(); ++e)
    info.key.add(weights.sources[e], weights.values[e]);
  const std::size_t d = info.grid.position(from).value();
  info.grid.axes[d] = to;
  const auto step =
      std::make_shared<const AxisBlend>(AxisBlend{values, d, std::move(weights), needs});
  return array_field(info, [step](Session& session, Box box) {
    return blend_axis_box(session, step, std::move(box));
  });
}

Task<SharedPlaneWeights> weights_between(Session& session, GroundPtr from, GroundPtr to,
                                         RegridMethod method) {
  SharedPlaneWeights plane{Digest::of("weights", from->key(), to->key(), method), from->plane(),
                           place_axes(*to), nullptr};
  const Index cells =
      from->meridians() && to->meridians()
          ? from->nx() + from->ny() + to->nx() + to->ny()
          : cell_count(plane.to.whole()) + (to->has_points() ? 0 : from->nx() * from->ny());
  const std::size_t most = std::min<std::size_t>(session.memory().most_at_once(), INT64_MAX);
  const std::function<PlaneWeights(WorkProgress&)> make = [=](WorkProgress& progress) {
    progress.bytes_left = static_cast<std::int64_t>(most);
    return plane_weights(*from, *to, method, progress);
  };
  plane.weights = co_await computed_once(session, plane.key, 40 * cells, make);
  co_return plane;
}

Expr blend_plane(const Expr& values, const SharedPlaneWeights& plane) {
  const ArrayInfo info{Digest::of("plane", values->key, plane.key),
                       ending_in(values->grid, plane.from, plane.to), values->precision};
  return array_field(info, [=](Session& session, Box box) {
    return blend_plane_box(session, values, plane, std::move(box));
  });
}

Expr at_depths(const Expr& values, const Expr& depths, const std::string& from, const Expr& wanted,
               const AxisPtr& to, RegridMethod method) {
  // With the levels last, a part of a box still holds whole columns.
  Grid columns;
  for (const Expr& own : {values, depths, wanted}) {
    for (const AxisPtr& axis : own->grid.axes) {
      if (axis->name != from && axis->name != to->name && !columns.position(axis->name))
        columns.axes.push_back(axis);
    }
  }
  const AxisPtr levels = values->grid.axes[values->grid.position(from).value()];
  const DepthBlend step{values,
                        depths,
                        wanted,
                        ending_in(columns, {}, {{levels}}),
                        ending_in(columns, {}, {{to}}),
                        columns.rank(),
                        method == RegridMethod::nearest};
  const ArrayInfo info{
      Digest::of("depths", values->key, depths->key, wanted->key, from, step.nearest), step.to,
      values->precision};
  return array_field(info, [step](Session& session, Box box) {
    return blend_depth_box(session, step, std::move(box));
  });
}

}  // namespace sounder
