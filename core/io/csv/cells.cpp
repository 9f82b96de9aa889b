#include "core/io/csv/cells.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/io/encoding.h"

namespace sounder::csv {
namespace {

std::string replaced(std::string_view text, std::string_view from, char to) {
  std::string result;
  while (!text.empty()) {
    const bool found = text.starts_with(from);
    result += found ? to : text[0];
    text.remove_prefix(found ? from.size() : 1);
  }
  return result;
}

/// Removes `separator` if it parts the leading digits into threes. False if it stands elsewhere.
bool ungroup(std::string& text, char separator) {
  const std::size_t first = text.find(separator);
  if (first == std::string::npos) return true;
  const std::size_t start = text.find_first_not_of("+-");
  const std::size_t end =
      std::min(text.find_first_not_of(std::string("0123456789") + separator, start), text.size());
  if (first == start || first - start > 3 || text[start] == '0' || text.rfind(separator) >= end ||
      (end - first) % 4 != 0)
    return false;
  for (std::size_t i = first; i < end; ++i) {
    if ((text[i] == separator) != ((i - first) % 4 == 0)) return false;
  }
  std::erase(text, separator);
  return true;
}

}  // namespace

Row take_row(std::string_view& text, char separator, std::size_t& line) {
  Row row{++line};
  std::string cell;
  bool quoted = false;
  const auto end_cell = [&] {
    if (separator != ' ' || !cell.empty()) row.cells.emplace_back(trim(cell));
    cell.clear();
  };
  while (!text.empty()) {
    const char c = text.front();
    text.remove_prefix(1);
    if (c == '"' && quoted && text.starts_with('"')) {
      cell += c;
      text.remove_prefix(1);
    } else if (c == '"' && (quoted || (trim(cell).empty() && text.find('"') != text.npos))) {
      quoted = !quoted;
    } else if (quoted) {
      line += c == '\n' ? 1 : 0;
      cell += c == '\n' ? ' ' : c;
    } else if (c == '\n') {
      break;
    } else if (c == separator || (separator == ' ' && c == '\t')) {
      end_cell();
    } else {
      cell += c;
    }
  }
  end_cell();
  row.width = row.cells.size();
  while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
  return row;
}

bool is_blank(std::string_view cell) {
  return cell.empty() ||
         (cell.size() <= 4 && io::is_one_of(to_lower(cell), "na n/a #n/a nan null none - -- — –"));
}

std::optional<double> parse_cell(std::string_view cell, char mark) {
  if (cell.size() > 64) return std::nullopt;
  if (mark == '.') {
    if (const std::optional<double> plain = parse_number(cell)) return plain;
  }
  // A minus sign, and a narrow no-break space.
  std::string text = replaced(replaced(cell, "\u2212", '-'), "\u202f", ' ');
  for (const char separator : {mark == '.' ? ',' : '.', ' ', '\''}) {
    if (!ungroup(text, separator)) return std::nullopt;
  }
  std::replace(text.begin(), text.end(), mark, '.');
  return parse_number(text);
}

}  // namespace sounder::csv
