#include "core/io/csv/point_table.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.h"
#include "core/io/csv/cells.h"
#include "core/io/encoding.h"
#include "core/io/metadata.h"
#include "core/io/raw/input_file.h"

namespace sounder::csv {
namespace {

constexpr std::size_t kMostTitleLines = 2000;
constexpr std::size_t kLongestHeader = 1 << 16;  // bytes
constexpr std::size_t kMostPointCells = 1 << 25;

struct Header {
  char separator;
  std::vector<Heading> headings;
  /// The text after the header, and the number of the header's last line.
  std::string_view rest;
  std::size_t line;
};

std::size_t column_of(const std::vector<Heading>& headings, Meaning meaning) {
  return std::ranges::find(headings, meaning, &Heading::meaning) - headings.begin();
}

/// Whether the row has digits in those of its cells that are positions, or only blanks.
bool holds_point(const Row& row, const Header& header) {
  bool placed = false;
  bool blank = true;
  for (const Meaning meaning : {Meaning::longitude, Meaning::latitude}) {
    const std::size_t c = column_of(header.headings, meaning);
    if (c >= row.cells.size() || is_blank(row.cells[c])) continue;
    blank = false;
    const std::string word = io::lower_alnum(row.cells[c]);
    placed = placed || word.substr(0, 2).find_first_of("0123456789") != std::string::npos;
  }
  const auto is_figure = [](const std::string& cell) {
    return parse_cell(cell, '.') || parse_cell(cell, ',');
  };
  return placed || (blank && row.width > 2 && std::ranges::any_of(row.cells, is_figure));
}

/// The last row above the points that names both positions, since a title may name them too.
std::optional<Header> find_point_header(std::string_view text) {
  std::optional<Header> found;
  std::string_view own = text;
  for (std::size_t line = 0; !own.empty() && line < kMostTitleLines; ++line) {
    const std::string_view start = own;
    const std::string_view cells = io::take_line(own);
    if (cells.size() > kLongestHeader) continue;
    if (found && !cells.starts_with('#')) {
      std::string_view one = cells;
      std::size_t unused = 0;
      if (holds_point(take_row(one, found->separator, unused), *found)) break;
    }
    const std::string lower = to_lower(cells);
    if (lower.find("lat") == std::string::npos && lower.find("breite") == std::string::npos)
      continue;
    for (const char separator : {'\t', ';', '|', ',', ' '}) {
      Header header{separator, {}, start, line};
      if (separator == ' ' && start.starts_with('#')) header.rest.remove_prefix(1);
      const Row row = take_row(header.rest, separator, header.line);
      for (const std::string& cell : row.cells) header.headings.push_back(Heading::of(cell));
      header.headings.resize(row.width);
      if (std::max(column_of(header.headings, Meaning::longitude),
                   column_of(header.headings, Meaning::latitude)) < row.width) {
        found = std::move(header);
        break;
      }
    }
  }
  return found;
}

/// Takes the columns' units from a row under the header, as ERDDAP writes it:
/// ",UTC,degrees_north,degrees_east,m".
void take_units(const Row& row, std::vector<TextColumn>& columns) {
  for (std::size_t c = 0; c < std::min(row.cells.size(), columns.size()); ++c) {
    Heading& heading = columns[c].heading;
    std::string_view units = row.cells[c];
    if (units.size() > 1 && units.find_first_of("([") == 0)
      units = units.substr(1, units.size() - 2);
    if (is_blank(units) || units.starts_with("--") || !heading.units.empty()) continue;
    heading = Heading::of(fmt::format("{} ({})", heading.name, units));
  }
}

}  // namespace

const TextColumn* PointTable::find(Meaning meaning) const {
  const auto found = std::ranges::find_if(
      columns, [&](const TextColumn& own) { return own.heading.meaning == meaning; });
  return found == columns.end() ? nullptr : &*found;
}

void PointTable::refuse(const TextColumn& column, std::size_t row, std::string_view problem) const {
  io::refuse(path, fmt::format("line {}, column {}: \"{:.40}\" {}", lines[row], column.heading.name,
                               column[row], problem));
}

std::optional<PointTable> parse_points(std::string_view text, const std::string& path) {
  std::optional<Header> header = find_point_header(text);
  const auto is_spectral = [](const Heading& own) {
    return io::lower_alnum(own.name).starts_with("wavelength");
  };
  if (!header || std::ranges::any_of(header->headings, is_spectral)) return std::nullopt;
  PointTable table{path, header->separator};
  for (const Heading& heading : header->headings) table.columns.emplace_back(heading);
  const std::size_t width = table.columns.size();
  std::vector<std::string> skipped;
  std::size_t last_width = 0;
  while (!header->rest.empty()) {
    const Row row = take_row(header->rest, table.separator, header->line);
    if (row.cells.empty() || (row.cells[0].starts_with('#') && !holds_point(row, *header)) ||
        row.cells[0].starts_with("# "))
      continue;
    // A spreadsheet's last row may add up the positions too.
    const bool sums_up = !table.lines.empty() && io::is_one_of(io::lower_alnum(row.cells[0]),
                                                               "total totals sum mean average");
    if (sums_up || !holds_point(row, *header)) {
      if (table.lines.empty()) take_units(row, table.columns);
      if (!table.lines.empty()) skipped.push_back(std::to_string(row.line));
      continue;
    }
    // Spreadsheets may leave off empty cells at a row's end, but a last line that stops short is
    // cut.
    const bool cut = header->rest.empty() && !text.ends_with('\n') && row.width < last_width;
    if (row.cells.size() > width || cut || (table.separator == ' ' && row.width != width))
      io::refuse(path,
                 fmt::format("line {} has {} cells instead of {}", row.line, row.width, width));
    if ((table.lines.size() + 1) * width > kMostPointCells) {
      io::refuse(path, fmt::format("the table exceeds the limit of {} cells",
                                   format_count(kMostPointCells)));
    }
    last_width = table.lines.empty() ? row.width : std::min(last_width, row.width);
    table.lines.push_back(row.line);
    for (std::size_t c = 0; c < width; ++c)
      table.columns[c].add(c < row.cells.size() && !is_blank(row.cells[c]) ? row.cells[c] : "");
  }
  if (table.lines.empty())
    io::refuse(path, "the table has no rows with a longitude and a latitude");
  if (!skipped.empty()) {
    table.notices.push_back(
        fmt::format("Skipped the lines that hold no point: {}.", io::list_names(skipped)));
  }
  return table;
}

}  // namespace sounder::csv
