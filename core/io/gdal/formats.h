#pragma once

#include "core/io/envi/header.h"
#include "core/io/gdal/plugin.h"
#include "core/io/metadata.h"
#include "core/io/open.h"
#include "core/io/raw/input_file.h"

namespace sounder::gdal {

/// Both readers add to a data set whose path is set. `info` describes the file as a whole. `header`
/// is the ENVI header beside the TIFF, or empty.
void read_geotiff(const io::KnownFile& file, RasterInfo info, envi::Header header,
                  const Source& source, Dataset& dataset);
void read_hdf4(const io::KnownFile& file, const RasterInfo& info, const Source& source,
               Dataset& dataset);

/// When the picture was taken, from the first of the usual items of metadata that says.
std::optional<double> stated_date(const std::vector<Attribute>& metadata);

}  // namespace sounder::gdal
