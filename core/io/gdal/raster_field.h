#pragma once

#include "core/data/field.h"
#include "core/io/gdal/plugin.h"
#include "core/io/raw/input_file.h"

namespace sounder::gdal {

/// `name` is the file's location or one of its subdatasets. Text is made valid UTF-8.
/// Throws DataError.
RasterInfo describe_raster(const io::KnownFile& file, const std::string& name);

/// A few stored values, while the file is being opened. Throws DataError.
void read_window(const io::KnownFile& file, const Window& window, void* out);

struct StoredRaster {
  io::KnownFile file;
  std::string name;
  /// One for each band but the alpha band, all of one type.
  std::vector<io::Decoder> decoders;
  bool has_mask = false;
  /// Which of the file's bands is 0 where the others are missing. It is no band of the field.
  std::optional<Index> alpha;
};

/// The axes of `info` are bands, rows and columns; a single band needs none. Sets its precision.
FieldPtr raster_field(FieldInfo info, StoredRaster raster);

}  // namespace sounder::gdal
