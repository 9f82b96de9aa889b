#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sounder::csv {

struct Row {
  /// The row's line number, from 1.
  std::size_t line = 0;
  /// Trimmed and unquoted, without the empty ones at the end.
  std::vector<std::string> cells;
  /// The number of cells, counting the empty ones at the end.
  std::size_t width = 0;
};

/// Takes the next row from `text`. `line` counts the lines taken. A space as the separator stands
/// for any run of spaces and tabs.
Row take_row(std::string_view& text, char separator, std::size_t& line);

/// Whether a cell stands for no value: "", "NA", "#N/A", "NaN", "-".
bool is_blank(std::string_view cell);

/// A cell as a number whose decimal mark is `mark`. The other mark, or a space or apostrophe,
/// may group thousands.
std::optional<double> parse_cell(std::string_view cell, char mark);

}  // namespace sounder::csv
