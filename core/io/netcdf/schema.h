#pragma once

#include "core/io/cf/container.h"

namespace sounder::netcdf {

/// The caller holds the netcdf-c lock. `path` is for messages. Throws DataError.
cf::Schema read_schema(int ncid, const std::string& path);

}  // namespace sounder::netcdf
