#pragma once

#include <functional>
#include <span>

#include "core/data/field.h"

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

/// A function of other fields, cell by cell, each repeated along the axes of `info` that it lacks.
/// `formula` gets one value of each input, and is called from any thread.
FieldPtr computed(FieldInfo info, std::vector<FieldPtr> inputs,
                  std::function<double(std::span<const double>)> formula);

/// Whether each axis of `part` is one of `whole`, by name.
bool lies_within(const Grid& part, const Grid& whole);

}  // namespace sounder::io
