#pragma once

#include "core/io/metadata.h"

namespace sounder::csv {

/// Columns of numbers, NaN where a cell is empty.
struct Table {
  /// "" where the file has no header.
  std::vector<std::string> names;
  std::vector<std::vector<double>> columns;
};

/// Reads a table as people and spreadsheets save it: with commas, semicolons, tabs, bars or spaces
/// between cells, decimal commas, quotes, titles above the header, notes below it, and empty rows.
/// `path` is for messages. Throws DataError, naming the line and the cell that isn't understood.
Table parse_table(std::string_view text, std::string_view path, io::Notices& notices);

}  // namespace sounder::csv
