#include "core/io/csv/table.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "core/io/bands.h"
#include "core/io/csv/cells.h"
#include "core/io/csv/columns.h"
#include "core/io/encoding.h"
#include "core/io/raw/input_file.h"

namespace sounder::csv {
namespace {

constexpr std::size_t kSampledRows = 200;
constexpr std::size_t kMostCells = 1 << 22;

void check_cell_count(std::size_t cells, std::string_view path) {
  if (cells <= kMostCells) return;
  io::refuse(path,
             fmt::format("the table exceeds the limit of {} cells", format_count(kMostCells)));
}

bool is_number(const std::string& cell) {
  return !is_blank(cell) && (parse_cell(cell, '.') || parse_cell(cell, ','));
}
bool is_text(const std::string& cell) { return !is_blank(cell) && !is_number(cell); }

bool names_axis(const Row& row) {
  return std::any_of(row.cells.begin(), row.cells.end(), [](const std::string& cell) {
    const std::string word = io::lower_alnum(cell);
    return word == "band" || word.starts_with("wavelength") || word.starts_with("wavenumber");
  });
}

/// Whether a row is one of values, perhaps with a mistake in it, rather than a title or a header.
bool holds_values(const Row& row) {
  const auto numbers = std::count_if(row.cells.begin(), row.cells.end(), is_number);
  return numbers > 0 && numbers >= std::count_if(row.cells.begin(), row.cells.end(), is_text) &&
         !names_axis(row);
}

bool all_values(const Row& row) {
  return holds_values(row) && std::none_of(row.cells.begin(), row.cells.end(), is_text);
}

std::vector<Row> read_rows(std::string_view text, char separator, std::size_t most,
                           std::string_view path) {
  std::vector<Row> rows;
  std::size_t line = 0;
  std::size_t cells = 0;
  while (!text.empty() && rows.size() < most) {
    const std::string_view ahead = text.substr(0, text.find('\n'));
    check_cell_count(cells + std::count(ahead.begin(), ahead.end(), separator), path);
    Row row = take_row(text, separator, line);
    cells += row.cells.size();
    if (!row.cells.empty()) rows.push_back(std::move(row));
  }
  return rows;
}

/// Chooses the separator that gives the most rows of several numbers. The comma is tried after the
/// tab, the semicolon and the bar, since beside those it may be a decimal mark.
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

/// Empties the columns that hold remarks or band names and never a number, and returns which.
std::vector<bool> clear_text_columns(std::vector<Row>& rows) {
  std::vector<Row*> body;
  std::vector<std::size_t> texts;
  std::vector<std::size_t> numbers;
  for (Row& row : rows) {
    if (row.width < 2 || !holds_values(row)) continue;
    body.push_back(&row);
    texts.resize(std::max(texts.size(), row.cells.size()));
    numbers.resize(texts.size());
    for (std::size_t c = 0; c < row.cells.size(); ++c) {
      if (!is_blank(row.cells[c])) ++(is_number(row.cells[c]) ? numbers : texts)[c];
    }
  }
  std::vector<bool> cleared(texts.size());
  for (std::size_t c = 0; c < texts.size(); ++c)
    cleared[c] = numbers[c] == 0 && texts[c] > 0 && body.size() > 1;
  for (Row* row : body) {
    for (std::size_t c = 0; c < row->cells.size(); ++c) {
      if (cleared[c]) row->cells[c].clear();
    }
  }
  return cleared;
}

/// The last row above the values that is as wide as they are, and doesn't just give their units.
const Row* find_header(const std::vector<Row>& above, std::size_t width) {
  const Row* header = nullptr;
  for (const Row& row : above) {
    if (row.cells.size() < width) continue;
    if (header == nullptr || names_axis(row) || (!names_axis(*header) && !holds_values(row)))
      header = &row;
  }
  return header;
}

/// Leaves the rows of values in `rows`, and returns their header, if they have one.
std::optional<Row> take_header(std::vector<Row>& rows, std::string_view path,
                               io::Notices& notices) {
  // A header may have numbers among its names, so the values start at a row of nothing else.
  // A number alone on its line is a title, unless the table has only one column.
  auto first = std::find_if(rows.begin(), rows.end(),
                            [](const Row& row) { return row.cells.size() > 1 && all_values(row); });
  if (first == rows.end()) first = std::find_if(rows.begin(), rows.end(), all_values);
  if (first == rows.end()) {
    io::refuse(path, "no rows of numbers were found in this table, and " + lacks_positions("it"));
  }
  const std::vector<Row> above(rows.begin(), first);
  rows.erase(rows.begin(), first);
  std::erase_if(rows, [](const Row& row) {
    return row.cells[0].starts_with('#') && is_text(row.cells[0]) && !holds_values(row);
  });
  while (is_text(rows.back().cells[0])) {
    notices.push_back(
        fmt::format("Line {} holds no band's values, and is skipped.", rows.back().line));
    rows.pop_back();
  }
  const Row* header = find_header(above, rows.front().cells.size());
  if (header == nullptr) return std::nullopt;
  // Values with a mistake in them must not pass for a part of the header.
  for (auto row = above.rbegin(); &*row != header; ++row) {
    if (holds_values(*row) && row->width >= header->cells.size()) rows.insert(rows.begin(), *row);
  }
  return *header;
}

/// Infers the decimal mark from the cells that can be read in one way only. Refuses to guess at
/// "1,234".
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

double cell_value(const Row& row, std::size_t column, char mark, std::string_view path) {
  if (column >= row.cells.size() || is_blank(row.cells[column])) return NAN;
  const std::string& cell = row.cells[column];
  const std::optional<double> value = parse_cell(cell, mark);
  if (!value) {
    io::refuse(path,
               fmt::format("line {}, column {}: \"{:.40}\" is not a number{}", row.line, column + 1,
                           cell, is_number(cell) ? " with the decimal mark of earlier cells" : ""));
  }
  return std::isfinite(*value) ? *value : NAN;
}

}  // namespace

Table parse_table(std::string_view text, std::string_view path, io::Notices& notices) {
  const char separator = choose_separator(text, path);
  std::vector<Row> rows = read_rows(text, separator, kMostCells, path);
  std::vector<bool> textual = clear_text_columns(rows);
  const std::optional<Row> header = take_header(rows, path, notices);
  io::check_band_count(static_cast<Index>(rows.size()), path);

  const std::size_t width = header ? header->width : rows.front().width;
  check_cell_count(width * rows.size(), path);
  for (const Row& row : rows) {
    // Spreadsheets may leave off empty cells at a row's end, but a last line that stops short is
    // cut.
    const bool cut =
        &row == &rows.back() && !text.ends_with('\n') && row.width < rows.front().width;
    // Among spaces, nothing shows which cell is the absent one.
    if (row.cells.size() > width || cut || (separator == ' ' && row.width != width)) {
      io::refuse(path,
                 fmt::format("line {} has {} cells instead of {}", row.line, row.width, width));
    }
  }

  const char mark = choose_mark(rows, separator, path);
  textual.resize(width);
  Table table;
  for (std::size_t c = 0; c < width; ++c) {
    std::string name = header && c < header->cells.size() ? header->cells[c] : "";
    if (textual[c]) {
      notices.push_back(fmt::format("Column {} holds text, and is skipped.", c + 1));
      continue;
    }
    table.names.push_back(std::move(name));
    std::vector<double>& column = table.columns.emplace_back();
    for (const Row& row : rows) column.push_back(cell_value(row, c, mark, path));
  }
  return table;
}

}  // namespace sounder::csv
