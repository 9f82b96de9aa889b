#pragma once

#include "core/data/field.h"
#include "core/io/raw/decoder.h"
#include "core/io/raw/input_file.h"

namespace sounder::io {

class GzipIndex;

/// An array that lies in a file at regular steps: an ENVI cube, or a classic NetCDF variable.
struct RawArray {
  KnownFile file;
  /// Where the first cell lies, in bytes.
  std::uint64_t offset = 0;
  /// The bytes from one index to the next, for each axis of the field.
  std::vector<Index> strides;
  /// Set if the file is compressed; `offset` and `strides` then count inflated bytes.
  std::shared_ptr<GzipIndex> gzip;
};

/// A field that threads can read side by side, with no lock. It uses pread, not a mapping, so a
/// file that shrinks is an error and not a crash, and what was read does not stay resident.
/// Sets `info.precision`.
FieldPtr raw_field(FieldInfo info, RawArray array, Decoder decoder);

}  // namespace sounder::io
