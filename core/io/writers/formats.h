#pragma once

#include "core/io/write.h"

namespace sounder::io {

std::unique_ptr<Writer> netcdf_writer(const std::string& path, const std::vector<Output>& outputs);
std::unique_ptr<Writer> envi_writer(const std::string& path, const Output& output);
std::unique_ptr<Writer> envi_library_writer(const std::string& path, const Output& output);
std::unique_ptr<Writer> geotiff_writer(const std::string& path, const Output& output);
std::unique_ptr<Writer> csv_writer(const std::string& path, const Output& output);

/// The files that either ENVI writer replaces or removes.
std::vector<std::string> envi_files(const std::string& path);
/// Those that the GeoTIFF writer removes, since they describe the old file.
std::vector<std::string> geotiff_companions(const std::string& path);

/// The size of one value in a binary file.
inline Index stored_size(const Output& output) {
  return output.counts ? 8 : static_cast<Index>(size_of(output.info.precision));
}

/// The output's call after the time, and then the source's own history.
std::string history_of(const Output& output);

}  // namespace sounder::io
