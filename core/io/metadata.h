#pragma once

#include <string_view>

#include "core/data/types.h"

namespace sounder::io {

/// Sentences for the user on what was assumed or skipped.
using Notices = std::vector<std::string>;

/// The pieces of `text` between spaces and commas.
std::vector<std::string_view> words(std::string_view text);

/// "a, b, c and 12 more", for a notice.
std::string list_names(const std::vector<std::string>& names);

}  // namespace sounder::io
