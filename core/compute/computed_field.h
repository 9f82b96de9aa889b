#pragma once

#include <set>

#include "core/compute/session.h"

namespace sounder {

/// Gives the cells of a box in stored order and in the field's precision. It captures by value.
using Computation = std::function<Task<BufferPtr>(Session&, Box)>;

/// A field whose values are computed when a request needs them, once for all who do. They stay in
/// the back end's memory like those of a file. Boxes always span the axes named in `whole`.
/// `identity` stands for the values: an equal one finds them in the cache. If it is `divisible`, a
/// box that would grow too large by that stays as it is.
FieldPtr computed_field(FieldInfo info, const Digest& identity, std::set<std::string> whole,
                        Computation computation, bool divisible = false);

/// One that costs as much for a part of a chunk as for all of it. So its boxes are grown to whole
/// chunks where memory allows, as far as those lie within `bounds`.
FieldPtr computed_in_chunks(FieldInfo info, const Digest& identity, std::vector<Index> lengths,
                            Box bounds, Computation computation);

/// A block finds its cells in a box by 32-bit offsets.
constexpr Index kMostCoveredCells = Index{1} << 32;

/// The box of a computed field that is computed for `box`. More than `most` cells are too many.
Box cover(const Field& field, const Box& box, Index most);
/// The cells of such a box.
Task<BufferPtr> compute(Session& session, FieldPtr field, Box box);

/// The values of a resolved expression over `box` of `grid`, which aren't kept afterwards.
Task<BufferPtr> values_of(Session& session, Expr expr, Grid grid, Box box);

}  // namespace sounder
