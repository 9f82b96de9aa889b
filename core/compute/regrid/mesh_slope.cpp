#include "core/compute/regrid/mesh_slope.h"

#include "core/compute/boxes.h"
#include "core/geo/mesh/neighbourhoods.h"
#include "core/lang/deferred.h"
#include "core/lang/node.h"

namespace sounder {
namespace {

struct MeshSlopes {
  /// With the mesh's axes last.
  Expr values;
  GroundPtr mesh;
  std::shared_ptr<const Neighbourhoods> neighbours;
  bool northwards;
};

using UploadedOffsets = std::array<UploadedWeights, 2>;

Task<BufferPtr> slope_box(Session& session, MeshSlopes step, Box box) {
  const Box whole = step.mesh->plane().whole();
  const auto others = std::ssize(box) - std::ssize(whole);
  const BufferPtr out =
      session.backend().allocate(element_of(step.values->precision), cell_count(box));
  for (Pieces pieces(box); !pieces.done();) {
    Box read = pieces.current();
    const Box target(read.begin() + others, read.end());
    std::ranges::copy(whole, read.begin() + others);
    const Index planes = cell_count(read) / cell_count(whole);
    if (planes > 1 && cell_count(read) > session.part_cells(2 * sizeof(double)) && pieces.halve())
      continue;
    const auto offsets = session.memo<UploadedOffsets>(
        box_key(Digest::of("offsets", step.mesh->key()), target), 400 * cell_count(target), [&] {
          const std::vector<Index> cells = flat_indices(target, whole);
          return UploadedOffsets{
              UploadedWeights(session.backend(), step.neighbours->east.of_targets(cells)),
              UploadedWeights(session.backend(), step.neighbours->north.of_targets(cells))};
        });
    const BufferPtr in = co_await values_of(session, step.values, step.values->grid, read);
    const kernel::Lines from{planes, cell_count(whole), 1};
    const kernel::Lines to = from.of_length(cell_count(target));
    with_type(step.values->precision, [&]<class T>(T) {
      run(session,
          kernel::MeshSlope<T>{data_of<T>(*in), from, data_of<T>(*out) + pieces.offset(), to,
                               offsets->at(step.northwards ? 1 : 0).for_kernel(),
                               offsets->at(step.northwards ? 0 : 1).for_kernel().values},
          to);
    });
    pieces.next();
  }
  co_return out;
}

}  // namespace

Task<Expr> slope_on_mesh(Session& session, Expr values, GroundPtr mesh, bool northwards) {
  const std::function<Neighbourhoods(WorkProgress&)> make =
      [mesh, most = std::min<std::size_t>(session.memory().most_at_once(), INT64_MAX)](
          WorkProgress& progress) {
        progress.bytes_left = static_cast<std::int64_t>(most);
        return neighbourhoods_of(*mesh, progress);
      };
  const Grid grid = ending_in(values->grid, mesh->plane(), mesh->plane());
  MeshSlopes step{view(values, grid, {}), mesh, nullptr, northwards};
  step.neighbours = co_await computed_once(session, Digest::of("neighbours", mesh->key()),
                                           400 * mesh->nx() * mesh->ny(), make);
  const ArrayInfo info{Digest::of("slope", values->key, mesh->key(), northwards), grid,
                       values->precision};
  co_return array_field(
      info, [step](Session& own, Box box) { return slope_box(own, step, std::move(box)); });
}

}  // namespace sounder
