#pragma once

#include <string>
#include <string_view>

namespace sounder {

/// `text` as one cell of a CSV file: quoted if need be, and after an apostrophe if a spreadsheet
/// would run it as a formula.
std::string csv_text(std::string_view text);

}  // namespace sounder
