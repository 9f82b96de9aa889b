#pragma once

#include "core/data/types.h"

namespace sounder {

/// "0, 4:6" is 0, 4, 5 and 6. Throws UsageError.
std::vector<Index> parse_band_list(std::string_view text);
std::string format_band_list(const std::vector<Index>& bands);

}  // namespace sounder
