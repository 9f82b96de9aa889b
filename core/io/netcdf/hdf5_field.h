#pragma once

#include "core/io/cf/container.h"
#include "core/io/netcdf/handle.h"

namespace sounder::netcdf {

/// A numeric variable of a NetCDF-4 file. Sets `info.precision`. Throws DataError.
FieldPtr hdf5_field(FieldInfo info, std::shared_ptr<const Handle> handle, const cf::Schema& schema,
                    const cf::Variable& variable, io::Decoder decoder);

}  // namespace sounder::netcdf
