#pragma once

#include "core/io/metadata.h"
#include "core/io/netcdf/names.h"

namespace sounder::netcdf {

/// The depth in metres of each cell of a field on the terrain-following levels of CF's appendix D,
/// computed when it is read. Null on other levels, and with a notice if the terms aren't there.
FieldPtr true_depth(const Dataset& dataset, const FieldIndex& fields, const FieldInfo& info,
                    io::Notices& notices);

}  // namespace sounder::netcdf
