#pragma once

#include "core/data/axis.h"

namespace sounder {

/// The step of an axis that a person means by a date, a number with or without units, a label, or
/// an index in brackets. A year, a month or a day stands for the first step within it. Throws
/// UsageError if the text is ambiguous or of another kind, or lies well beyond the axis.
Index typed_index(std::string_view text, const Axis& axis);

}  // namespace sounder
