#include "core/io/csv/table.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "core/io/bands.h"
#include "core/io/csv/cells.h"
#include "core/io/encoding.h"
#include "core/io/raw/input_file.h"

namespace sounder::csv {
namespace {

constexpr std::size_t kSampledRows = 200;
constexpr std::size_t kMostCells = 1 << 22;

bool is_number(const std::string& cell) {
  return !is_blank(cell) && (parse_cell(cell, '.') || parse_cell(cell, ','));
}

/// Whether a row is one of values, perhaps with a mistake in it, rather than a title or a header.
bool holds_values(const Row& row) {
  const auto numbers = std::count_if(row.cells.begin(), row.cells.end(), is_number);
  const auto blanks = std::count_if(row.cells.begin(), row.cells.end(), is_blank);
  return numbers > 0 && 2 * numbers >= static_cast<Index>(row.cells.size()) - blanks;
}

bool all_values(const Row& row) {
  return holds_values(row) &&
         std::all_of(row.cells.begin(), row.cells.end(),
                     [](const std::string& cell) { return is_blank(cell) || is_number(cell); });
}

std::vector<Row> read_rows(std::string_view text, char separator, std::size_t most,
                           std::string_view path) {
  std::vector<Row> rows;
  std::size_t line = 0;
  std::size_t cells = 0;
  while (!text.empty() && rows.size() < most) {
    const std::string_view ahead = text.substr(0, text.find('\n'));
    if (cells + std::count(ahead.begin(), ahead.end(), separator) > kMostCells) {
      io::refuse(path,
                 fmt::format("the table exceeds the limit of {} cells", format_count(kMostCells)));
    }
    Row row = take_row(text, separator, line);
    cells += row.cells.size();
    if (!row.cells.empty()) rows.push_back(std::move(row));
  }
  return rows;
}

/// The one that makes the most rows of several numbers. A comma comes after those that leave it
/// free to be a decimal mark.
char choose_separator(std::string_view text, std::string_view path) {
  char best = ';';
  Index most = 0;
  for (const char separator : {'\t', ';', '|', ',', ' '}) {
    const std::vector<Row> rows = read_rows(text, separator, kSampledRows, path);
    const Index count = std::count_if(rows.begin(), rows.end(), [](const Row& row) {
      return row.width > 1 && holds_values(row);
    });
    if (count > 2 * most) {
      most = count;
      best = separator;
    }
  }
  return best;
}

/// From the cells that can be read in one way only. Refuses to guess at "1,234".
char choose_mark(const std::vector<Row>& rows, char separator, std::string_view path) {
  const std::string* doubtful = nullptr;
  std::size_t line = 0;
  for (const Row& row : rows) {
    for (const std::string& cell : row.cells) {
      const std::optional<double> point = parse_cell(cell, '.');
      const std::optional<double> comma = parse_cell(cell, ',');
      if (point.has_value() != comma.has_value()) return point ? '.' : ',';
      if (point && doubtful == nullptr && cell.find(',') != std::string::npos) {
        doubtful = &cell;
        line = row.line;
      }
    }
  }
  if (doubtful == nullptr) return '.';
  if (separator == ';') return ',';
  io::refuse(path,
             fmt::format("line {}: the comma in \"{}\" may mark decimals or thousands; save the "
                         "table with decimal points and no grouping",
                         line, *doubtful));
}

/// The last row above the values that is as wide as they are, and doesn't just give their units.
const Row* find_header(const std::vector<Row>& above, std::size_t width) {
  const Row* header = nullptr;
  for (auto row = above.rbegin(); row != above.rend(); ++row) {
    if (row->cells.size() < width) {
      if (header != nullptr) break;
      continue;
    }
    const auto is_axis = [](const std::string& cell) {
      return io::squeeze(cell).starts_with("wave") || io::squeeze(cell) == "band";
    };
    if (std::any_of(row->cells.begin(), row->cells.end(), is_axis)) return &*row;
    if (header == nullptr) header = &*row;
  }
  return header;
}

}  // namespace

Table parse_table(std::string_view bytes, std::string_view path, io::Notices& notices) {
  const std::string text = io::decode_text(bytes);
  const char separator = choose_separator(text, path);
  std::vector<Row> rows = read_rows(text, separator, kMostCells, path);

  // A header may have numbers among its names, so the values start at a row of nothing else.
  // A number alone on its line is a title, unless the table has only one column.
  auto first = std::find_if(rows.begin(), rows.end(),
                            [](const Row& row) { return row.cells.size() > 1 && all_values(row); });
  if (first == rows.end()) first = std::find_if(rows.begin(), rows.end(), all_values);
  if (first == rows.end()) io::refuse(path, "no rows of numbers were found in this table");
  const std::vector<Row> above(rows.begin(), first);
  rows.erase(rows.begin(), first);
  std::erase_if(rows, [](const Row& row) {
    return row.cells[0].starts_with('#') && !is_blank(row.cells[0]);
  });
  const auto is_note = [](const Row& row) {
    return !row.cells[0].empty() && !is_number(row.cells[0]) && !is_blank(row.cells[0]);
  };
  while (is_note(rows.back())) {
    notices.push_back(
        fmt::format("Line {} holds no spectrum's values, and is skipped.", rows.back().line));
    rows.pop_back();
  }
  io::check_band_count(static_cast<Index>(rows.size()), path);

  std::size_t width = 0;
  for (const Row& row : rows) width = std::max(width, row.cells.size());
  if (width * rows.size() > kMostCells)
    io::refuse(path,
               fmt::format("the table exceeds the limit of {} cells", format_count(kMostCells)));
  const Row* header = find_header(above, rows.front().cells.size());
  if (header != nullptr) {
    // Rows between the header and the first clean one are values with a mistake in them.
    for (auto row = above.rbegin(); &*row != header; ++row) {
      if (holds_values(*row) && row->width >= header->cells.size()) rows.insert(rows.begin(), *row);
    }
  }
  Table table{header != nullptr ? header->cells : std::vector<std::string>()};
  const std::size_t named = header != nullptr ? header->width : rows.front().width;
  const char mark = choose_mark(rows, separator, path);
  width = std::max(width, table.names.size());
  table.names.resize(width);
  table.columns.resize(width);
  for (const Row& row : rows) {
    if (row.cells.size() > named ||
        (row.width < width && &row == &rows.back() && rows.size() > 1 && !text.ends_with('\n'))) {
      io::refuse(path,
                 fmt::format("line {} has {} cells instead of {}", row.line, row.width, named));
    }
    for (std::size_t c = 0; c < width; ++c) {
      const std::string_view cell = c < row.cells.size() ? std::string_view(row.cells[c]) : "";
      const std::optional<double> value = is_blank(cell) ? NAN : parse_cell(cell, mark);
      if (!value) {
        io::refuse(
            path,
            fmt::format("line {}, column {}: \"{:.40}\" is not a number{}", row.line, c + 1, cell,
                        is_number(std::string(cell))
                            ? fmt::format(" with the decimal mark '{}' of earlier cells", mark)
                            : ""));
      }
      table.columns[c].push_back(std::isfinite(*value) ? *value : NAN);
    }
  }
  return table;
}

}  // namespace sounder::csv
