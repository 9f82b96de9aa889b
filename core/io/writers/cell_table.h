#pragma once

#include "core/data/field.h"
#include "core/io/writers/output_file.h"

namespace sounder::io {

/// A CSV file with a row for each cell: its coordinates, then a column for each field.
/// Every function throws DataError.
class CellTable {
 public:
  /// The values of one field over a block, in stored order.
  struct Column {
    const void* values;
    Precision precision;
  };
  /// `present` leaves out the cells where all fields are missing.
  enum class Rows { all, present };

  /// `where` gives the grid, and the positions on it.
  CellTable(const std::string& path, FieldInfo where, const std::vector<std::string>& names,
            Rows rows);

  /// Gives the number of rows.
  Index write(const Box& block, const std::vector<Column>& columns);
  void finish() { file_.commit(); }

 private:
  Index write_rows(const Box& box, const std::vector<Column>& columns, Index first);

  OutputFile file_;
  FieldInfo where_;
  Rows rows_;
  std::vector<FieldPtr> places_;
  /// The dates of a table of points; or null.
  FieldPtr dates_;
};

}  // namespace sounder::io
