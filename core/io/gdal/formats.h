#pragma once

#include "core/io/gdal/plugin.h"
#include "core/io/metadata.h"
#include "core/io/open.h"
#include "core/io/raw/input_file.h"

namespace sounder::gdal {

/// Both add to a data set whose path is set. `info` describes the file as a whole.
void read_geotiff(const io::KnownFile& file, const RasterInfo& info, const Source& source,
                  Dataset& dataset);
void read_hdf4(const io::KnownFile& file, const RasterInfo& info, const Source& source,
               Dataset& dataset);

/// When the picture was taken, from the first of the usual items of metadata that says.
std::optional<double> stated_date(const std::vector<Attribute>& metadata);

/// Whether stored values are to be divided by `scale`. MODIS's vegetation indices and surface
/// reflectances state 10000 where the rest of HDF4 would state 0.0001; other products don't.
bool is_modis_divisor(double scale, const std::vector<Attribute>& metadata,
                      const std::string& path);

}  // namespace sounder::gdal
