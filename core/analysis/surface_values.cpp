#include "core/analysis/isosurface.h"
#include "core/analysis/slabs.h"
#include "core/compute/computed_field.h"
#include "core/compute/space_kernels.h"

namespace sounder {
namespace {

/// For each plane, and once more, how many vertices lie in the planes before it.
Task<std::vector<kernel::U32>> plane_starts(Session& session, MeshPtr mesh) {
  const Index count = mesh->lattice.range(2).count + 1;
  const BufferPtr starts = allocate_for<kernel::U32>(session, count);
  const kernel::FindPlanes step{data_of<kernel::Edge>(mesh->edges),
                                static_cast<kernel::U32>(mesh->vertex_count()),
                                data_of<kernel::U32>(starts)};
  co_await run_step(session, step, count, 64);
  co_return starts->to_vector<kernel::U32>();
}

Task<BufferPtr> sample_vertices(Session& session, MeshPtr mesh, Cells cells, Expr value,
                                bool nearest) {
  const Element element = element_of(value->precision);
  const BufferPtr out = session.backend().allocate(element, mesh->vertex_count());
  if (mesh->vertex_count() == 0) co_return out;
  const std::vector<kernel::U32> starts = co_await plane_starts(session, mesh);
  // Only the planes that the surface passes through are read.
  const Index first = std::ranges::upper_bound(starts, 0U) - starts.begin() - 1;
  const Index last = std::ranges::lower_bound(starts, starts.back()) - starts.begin();
  const Index end = std::min(last + 1, mesh->lattice.range(2).count);
  // Both ends of every edge have passed the filter.
  cells.filter = nullptr;
  Slabs slab(session, mesh->lattice, cells, value, {{first, end - first}, 1});
  while (co_await slab.next()) {
    const kernel::Points& points = slab.points();
    const Index from = starts[points.first];
    const Index to = starts[points.first + points.size[2] - (slab.is_last() ? 0 : 1)];
    const kernel::Interpolate step{points, data_of<kernel::Edge>(mesh->edges) + from,
                                   data_of<char>(out) + from * size_of(element), nearest};
    const Interval progress = slab.progress();
    co_await run_step(session, step, to - from, 16, progress);
  }
  co_return out;
}

Task<BufferPtr> interpolate(Session& session, SurfaceMesh recipe, Expr value) {
  const MeshPtr mesh = co_await extract_within(session, recipe.lattice, recipe.field, recipe.level,
                                               recipe.most_triangles);
  const Cells cells = recipe.lattice.cells_for(value);
  co_return co_await sample_vertices(session, mesh, cells, value, false);
}

}  // namespace

Expr on_vertices(const MeshPtr& mesh, const Expr& value) {
  FieldInfo info = value->field ? value->field->info() : FieldInfo{"the value on the surface"};
  info.grid = {{mesh->vertex_axis}};
  info.precision = value->precision;
  info.geometry = {};
  const Digest identity = Digest::of(mesh->key, value->key, mesh->lattice.cells_for(value).key());
  // The field captures the mesh's recipe and not the mesh, whose buffers would otherwise stay in
  // memory without the cache counting them.
  const SurfaceMesh recipe{mesh->lattice, mesh->field, mesh->level, mesh->most_triangles};
  return load(computed_field(std::move(info), identity, {mesh->vertex_axis->name},
                             [recipe, value](Session& session, const Box&) {
                               return interpolate(session, recipe, value);
                             }));
}

Task<BufferPtr> at_nearest_cells(Session& session, MeshPtr mesh, Cells cells, Expr value) {
  const Digest key = Digest::of("nearest cells", mesh->key, cells.key(), value->key);
  const std::function<Task<BufferPtr>(Session&)> job = [=](Session& own) {
    return sample_vertices(own, mesh, cells, value, true);
  };
  const std::size_t bytes = mesh->vertex_count() * size_of(value->precision);
  co_return *co_await session.share_briefly<BufferPtr>(key, bytes, job);
}

}  // namespace sounder
