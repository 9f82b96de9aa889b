#include "core/compute/computed_field.h"

#include <algorithm>

#include "core/compute/regrid/faces.h"
#include "core/data/chunking.h"
#include "core/lang/staggered.h"

namespace sounder {
namespace {

/// A box isn't grown to whole chunks if that would multiply its size by more than this, as for a
/// profile or a section.
constexpr Index kMostGrowth = 256;

struct ComputedField final : Field, Chunked {
  ComputedField(FieldInfo info, const Digest& identity, std::set<std::string> whole_axes,
                Computation own, bool is_divisible)
      : Field(std::move(info), identity.word()),
        whole(std::move(whole_axes)),
        computation(std::move(own)),
        divisible(is_divisible) {}

  void read(const Box& /*box*/, void* /*out*/) const override {
    throw std::logic_error("a computed field was read outside a request");
  }
  bool is_computed() const override { return true; }
  Chunking chunking() const override { return {lengths}; }

  std::set<std::string> whole;
  Computation computation;
  bool divisible;
  /// The lengths of its chunks, if it has any.
  std::vector<Index> lengths;
  Box bounds;
};

}  // namespace

FieldPtr computed_field(FieldInfo info, const Digest& identity, std::set<std::string> whole,
                        Computation computation, bool divisible) {
  return std::make_shared<ComputedField>(std::move(info), identity, std::move(whole),
                                         std::move(computation), divisible);
}

FieldPtr computed_in_chunks(FieldInfo info, const Digest& identity, std::vector<Index> lengths,
                            Box bounds, Computation computation) {
  const auto field = std::make_shared<ComputedField>(
      std::move(info), identity, std::set<std::string>(), std::move(computation), true);
  field->lengths = std::move(lengths);
  field->bounds = std::move(bounds);
  return field;
}

Box cover(const Field& field, const Box& box, Index most) {
  if (field.pin() != nullptr || step_behind(field) != nullptr) return box;
  const auto& own = dynamic_cast<const ComputedField&>(field);
  Box grown = own.lengths.empty() ? box : whole_chunks(box, own.lengths, own.bounds);
  if (cell_count(grown) > kMostGrowth * cell_count(box)) return box;
  for (std::size_t d = 0; d < box.size(); ++d) {
    const Axis& axis = *field.grid().axes[d];
    if (own.whole.contains(axis.name)) grown[d] = {0, axis.size};
  }
  return own.divisible && cell_count(grown) > std::min(most, kMostCoveredCells) ? box : grown;
}

Task<BufferPtr> compute(Session& session, FieldPtr field, Box box) {
  if (const Pin* pin = field->pin()) {
    return values_of(session, load(pin->parent), pin->parent->grid(),
                     pin->in_parent(std::move(box)));
  }
  if (const Node* step = step_behind(*field))
    return values_of(session, centred(*step, step->operands), field->grid(), std::move(box));
  return dynamic_cast<const ComputedField&>(*field).computation(session, std::move(box));
}

Task<BufferPtr> values_of(Session& session, Expr expr, Grid grid, Box box) {
  const Cells cells{std::move(grid), std::move(box), nullptr};
  const auto pending = session.ask_once(Request::values(cells, std::move(expr)));
  const Result result = co_await pending;
  co_return result.buffer;
}

}  // namespace sounder
