#pragma once

#include <set>

#include "core/compute/session.h"

namespace sounder {

/// Gives the cells of a box in stored order and in the field's precision. It captures by value.
using Computation = std::function<Task<BufferPtr>(Session&, Box)>;

/// A field whose values are computed when a request needs them, once for all requests. They stay in
/// the back end's memory like those of a file. Boxes always span the axes named in `whole`, except
/// that a `divisible` field leaves a box as it is if that would make it too large. Fields with
/// equal `identity` share their cached values.
FieldPtr computed_field(FieldInfo info, const Digest& identity, std::set<std::string> whole,
                        Computation computation, bool divisible = false);

/// A computed field for which part of a chunk costs as much as the whole chunk. So its boxes are
/// grown to whole chunks where memory allows, as far as those lie within `bounds`.
FieldPtr computed_in_chunks(FieldInfo info, const Digest& identity, std::vector<Index> lengths,
                            Box bounds, Computation computation);

/// A block finds its cells in a box by 32-bit offsets.
constexpr Index kMostCoveredCells = Index{1} << 32;

/// The box that is really computed when `box` of a computed field is wanted. A divisible field's
/// box isn't grown beyond `most` cells.
Box cover(const Field& field, const Box& box, Index most);
/// Computes the cells of a box that `cover` gave.
Task<BufferPtr> compute(Session& session, FieldPtr field, Box box);

/// The values of a resolved expression over `box` of `grid`, which aren't kept afterwards.
Task<BufferPtr> values_of(Session& session, Expr expr, Grid grid, Box box);

}  // namespace sounder
