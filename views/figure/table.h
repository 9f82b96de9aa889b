#pragma once

#include "core/lang/expr.h"

namespace sounder {

/// One column of a figure's numbers. It holds either numbers or texts.
struct TableColumn {
  /// The column's title, with its units in brackets.
  std::string heading;
  std::vector<double> numbers;
  /// The precision of the source values, so that no digits are made up in printing.
  Precision precision = Precision::f64;
  std::vector<std::string> texts;
};

/// The coordinates of some indices: ISO dates or names if the axis has them.
TableColumn axis_column(const Axis& axis, Range range);

/// A row of headings, and one for each entry. The columns are equally long.
std::string as_csv(const std::vector<TableColumn>& columns);

}  // namespace sounder
