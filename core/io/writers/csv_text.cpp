#include "core/io/writers/csv_text.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "core/base/staged_file.h"
#include "core/base/text.h"

namespace sounder {
namespace {

template <class T>
void append_number(std::string& text, T value) {
  if (std::isnan(value)) return;
  std::array<char, 32> digits;
  const bool whole = std::abs(value) < 1e15 && value == std::floor(value);
  const auto end = whole ? std::to_chars(digits.begin(), digits.end(), static_cast<Index>(value))
                         : std::to_chars(digits.begin(), digits.end(), value);
  text.append(digits.begin(), end.ptr);
}

}  // namespace

std::string csv_text(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  const bool formula = first != std::string_view::npos && text.find_first_of("=+-@") == first;
  std::string cell = formula ? "'" : "";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  // Some spreadsheets split at semicolons or tabs.
  return cell.find_first_of("\",;\t\r\n") == std::string::npos ? cell : '"' + cell + '"';
}

void append_csv_number(std::string& text, float value) { append_number(text, value); }
void append_csv_number(std::string& text, double value) { append_number(text, value); }

std::string csv_number(double value) {
  std::string text;
  append_number(text, value);
  return text;
}

bool is_ascii(const std::string& text) {
  return std::all_of(text.begin(), text.end(), [](unsigned char c) { return c < 128; });
}

bool is_csv_path(const std::string& path) { return to_lower(path).ends_with(".csv"); }

void write_csv(const std::string& path, std::string_view text) { replace_file(path, text); }

}  // namespace sounder
