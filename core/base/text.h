#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sounder {

std::string_view trim(std::string_view text);
/// Lowers ASCII letters only, whatever the locale.
std::string to_lower(std::string_view text);
/// The pieces between separators, each trimmed. Empty pieces are kept.
std::vector<std::string_view> split(std::string_view text, char separator);

/// The whole of `text`, less surrounding space, as a number. Independent of the locale.
std::optional<double> parse_number(std::string_view text);
std::optional<std::int64_t> parse_integer(std::string_view text);

/// "1,296,000".
std::string format_count(std::uint64_t count);
/// "512 B", "1.5 MB".
std::string format_bytes(std::uint64_t bytes);

/// A sentence that offers the `known` names nearest to `unknown`, with a leading space; or "".
std::string suggest(std::string_view unknown, const std::vector<std::string>& known);

}  // namespace sounder
