#pragma once

#include <mutex>
#include <string_view>

namespace sounder {

/// netcdf-c is not thread-safe: every call into it, from any module, is made under this lock.
[[nodiscard]] std::unique_lock<std::recursive_mutex> lock_netcdf();

/// Throws DataError, as "path: can't `action`: cause", unless `status` is NC_NOERR.
void check_netcdf(int status, std::string_view path, std::string_view action);

}  // namespace sounder
