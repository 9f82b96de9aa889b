#pragma once

#include <optional>
#include <string_view>

#include "core/data/types.h"

namespace sounder::netcdf {

/// Where the values of a classic, 64-bit offset or CDF-5 file lie. All in bytes.
struct ClassicLayout {
  /// The offset of each variable's first value, by the variable's number.
  std::vector<Index> begins;
  /// From one record to the next.
  Index record_size = 0;
  /// The end of the last value: the least size of a complete file.
  Index end = 0;
};

/// Whether a file that starts with these bytes is in one of the three classic formats.
bool is_classic(std::string_view bytes);

/// netcdf-c tells neither where values lie nor whether they are there (it gives zeros), and it
/// allocates by whatever counts a header claims. So the header is checked here first.
/// None if `bytes` end before the header does. `path` is for messages. Throws DataError.
std::optional<ClassicLayout> parse_classic_header(std::string_view bytes, std::string_view path);

}  // namespace sounder::netcdf
