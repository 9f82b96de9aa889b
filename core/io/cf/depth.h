#pragma once

#include "core/io/cf/names.h"
#include "core/io/metadata.h"

namespace sounder::cf {

/// Whether an axis has the ocean's terrain-following levels of CF's appendix D.
bool follows_sea_floor(const Axis& axis);

/// For a field on terrain-following levels, sets the depth of `info.geometry` if the formula's
/// terms lie on its grid, and the thickness if the levels' interfaces are known too. Both are
/// computed when they are read.
void set_true_depth(const Dataset& dataset, const FieldIndex& fields, FieldInfo& info,
                    io::Notices& notices);

}  // namespace sounder::cf
