#pragma once

#include <array>

#include "core/io/envi/header.h"
#include "core/io/raw/decoder.h"

namespace sounder::envi {

/// Where a header says that the values lie in the data file.
struct Layout {
  Index bands = 1;
  Index lines = 0;
  Index samples = 0;
  /// Each line is a spectrum, and the samples are its bands.
  bool library = false;
  io::StoredType type = io::StoredType::u8;
  bool big_endian = false;
  bool compressed = false;
  /// In bytes: of the first value, and of the end of the last.
  Index offset = 0;
  Index end = 0;
  /// The bytes from one band, line and sample to the next.
  std::array<Index, 3> strides{};
};

/// Throws DataError if the header doesn't tell, or exceeds a limit.
Layout read_layout(const Header& header, io::Notices& notices);

}  // namespace sounder::envi
