#pragma once

#include <functional>
#include <map>

#include "core/data/dataset.h"

namespace sounder::io {

/// Puts `change(field)` in the place of each variable and auxiliary field, and of the cube.
void replace_fields(Dataset& dataset, const std::function<FieldPtr(const FieldPtr&)>& change);

/// Puts axes of the same sizes in the place of those named by the keys, in every field too.
void replace_axes(Dataset& dataset, const std::map<std::string, AxisPtr>& axes);

/// Gives every field the name that `renamed` makes of its own, those of geometries too.
void rename_fields(Dataset& dataset, const std::function<std::string(const std::string&)>& renamed);

}  // namespace sounder::io
