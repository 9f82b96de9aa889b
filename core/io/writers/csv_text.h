#pragma once

#include <string>
#include <string_view>

namespace sounder {

/// `text` as one cell of a CSV file: quoted if need be, and after an apostrophe if a spreadsheet
/// would run it as a formula.
std::string csv_text(std::string_view text);
/// The fewest digits that read back as the same value; none for a missing one.
std::string csv_number(double value);
/// Appends the same to `text`; for a float, the digits that read back as that float.
void append_csv_number(std::string& text, float value);
void append_csv_number(std::string& text, double value);

/// Goes at the start of a file that isn't all ASCII, which Excel would else take for the local code
/// page.
constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
bool is_ascii(const std::string& text);

/// Whether the name ends in .csv.
bool is_csv_path(const std::string& path);
/// Writes a finished table. Throws DataError.
void write_csv(const std::string& path, std::string_view text);

}  // namespace sounder
