#pragma once

#include <optional>

#include "core/io/csv/columns.h"

namespace sounder::csv {

/// The cells of one column, as text.
class TextColumn {
 public:
  explicit TextColumn(Heading own) : heading(std::move(own)) {}

  void add(std::string_view cell) { ends_.push_back(text_.append(cell).size()); }
  std::size_t size() const { return ends_.size(); }
  std::string_view operator[](std::size_t row) const {
    const std::size_t begin = row == 0 ? 0 : ends_[row - 1];
    return std::string_view(text_).substr(begin, ends_[row] - begin);
  }

  Heading heading;

 private:
  std::string text_;
  std::vector<std::uint32_t> ends_;
};

/// A table with columns of longitudes and latitudes, without its titles, notes and empty rows.
struct PointTable {
  std::string path;
  char separator = ',';
  std::vector<TextColumn> columns;
  /// Each row's line number in the file, from 1.
  std::vector<std::size_t> lines;
  std::vector<std::string> notices;

  /// The first column with that meaning, or null.
  const TextColumn* find(Meaning meaning) const;
  /// Throws DataError, which names the line, the column and the cell, and then `problem`.
  [[noreturn]] void refuse(const TextColumn& column, std::size_t row,
                           std::string_view problem) const;
};

/// None if no header in `text` names both positions. Throws DataError.
std::optional<PointTable> parse_points(std::string_view text, const std::string& path);

}  // namespace sounder::csv
