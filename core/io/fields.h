#pragma once

#include <functional>
#include <span>

#include "core/base/digest.h"
#include "core/data/formula.h"

namespace sounder::io {

/// The values of `field` under another description. Its grid may gain or lose axes of one index,
/// and is otherwise of the same shape.
FieldPtr redescribed(const FieldPtr& field, FieldInfo info);

/// `field` × gain + offset, in double, with a pair for each index of its axis number `dimension`.
/// A gain of NaN makes those cells missing.
FieldPtr calibrated(const FieldPtr& field, std::size_t dimension, std::vector<double> gains,
                    std::vector<double> offsets);

/// `field`, missing where `mask` is 0 or missing. The mask has no axes but the field's.
FieldPtr masked(const FieldPtr& field, FieldPtr mask);

using Formula = CellFormula;

/// A function of other fields, cell by cell, each repeated along the axes of `info` that it lacks.
/// `formula` gets one value of each input, and is called from any thread.
FieldPtr computed(FieldInfo info, std::vector<FieldPtr> inputs, Formula formula);

/// As `computed`, on those of the axes of `info` that an input has. `recipe` names the formula with
/// its constants: fields of one recipe and the same inputs share their place in caches.
FieldPtr derived(std::string_view recipe, FieldInfo info, std::vector<FieldPtr> inputs,
                 Formula formula);

/// `field` with `axis` in place of its axis number `dimension`. Index i has the values of the old
/// index `source(i)`, and is missing if there is no such index. `recipe` names `source`.
FieldPtr picked(const FieldPtr& field, std::size_t dimension, AxisPtr axis, Digest recipe,
                std::function<Index(Index)> source);
/// Picks the old index i + `by`.
FieldPtr shifted(const FieldPtr& field, std::size_t dimension, AxisPtr axis, Index by);
/// Picks `indices[i]`.
FieldPtr picked(const FieldPtr& field, std::size_t dimension, AxisPtr axis,
                std::vector<Index> indices);

/// Whether each axis of `part` is one of `whole`, by name.
bool lies_within(const Grid& part, const Grid& whole);

}  // namespace sounder::io
