#pragma once

#include "core/io/metadata.h"
#include "core/io/netcdf/names.h"

namespace sounder::netcdf {

/// `field`, whose last two axes are those of ROMS's rho points, on the u, v or psi points that are
/// the last two of `target`: the mean of the neighbours on either side. Null if the grids aren't
/// so.
FieldPtr from_rho_points(const FieldPtr& field, const Grid& target);

/// The land mask of ROMS or CROCO for a field on `grid`, 0 on land; or null.
FieldPtr roms_mask(const FieldIndex& fields, const FieldInfo& info, io::Notices& notices);

}  // namespace sounder::netcdf
