#include "core/io/netcdf/library.h"

#include <H5Epublic.h>
#include <fmt/core.h>
#include <netcdf.h>

#include "core/base/error.h"

namespace sounder {

std::unique_lock<std::recursive_mutex> lock_netcdf() {
  static std::recursive_mutex mutex;
  std::unique_lock lock(mutex);
  // HDF5 prints a trace for each failed probe, of which netcdf-c makes many on purpose. netcdf-c
  // turns that off, but the setting holds only for the thread that called it first.
  thread_local bool silenced = false;
  if (!silenced) silenced = H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr) >= 0;
  return lock;
}

void check_netcdf(int status, std::string_view path, std::string_view action) {
  if (status == NC_NOERR) return;
  throw DataError(fmt::format("{}: can't {}: {}", path, action, nc_strerror(status)));
}

}  // namespace sounder
