#pragma once

#include "core/io/gdal/plugin.h"
#include "core/io/metadata.h"

namespace sounder::gdal {

/// What an HDF4 product means by `scale_factor` and `add_offset`.
enum class Hdf4Packing {
  /// scale × (stored − offset), as HDF4 defines.
  offset_first,
  /// scale × stored + offset: MODIS's land surface temperatures.
  offset_last,
  /// (stored − offset) / scale: its vegetation indices and surface reflectances, which state 10000.
  divided,
};

/// The product is known by the file's metadata, or else by its name.
Hdf4Packing packing_of(double scale, const std::vector<Attribute>& metadata,
                       const std::string& path);

/// The stated scale of an array, or 1.
double scale_of(const RasterInfo& array);

/// Applies `valid_range`, `valid_min` and `valid_max`, after the scale and offset are set. Returns
/// false, and applies nothing, if they leave no value.
bool limit_values(const std::vector<Attribute>& attributes, io::Decoder& decoder);

/// For the array called `name`, by its fill values, valid range, scale and offset.
io::Decoder hdf4_decoder(const RasterInfo& array, Hdf4Packing packing, const std::string& name,
                         io::Notices& notices);

}  // namespace sounder::gdal
