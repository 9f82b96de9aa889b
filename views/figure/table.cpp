#include "views/figure/table.h"

#include "core/io/writers/csv_text.h"

namespace sounder {

TableColumn axis_column(const Axis& axis, Range range) {
  const bool named = !axis.labels.empty() && axis.role != Role::band;
  TableColumn column{caption(axis.name, "", named ? "" : axis.units), {}, axis.precision};
  for (Index i = range.begin; i < range.end(); ++i)
    named ? column.texts.push_back(axis.labels[i]) : column.numbers.push_back(axis.value(i));
  return column;
}

std::string as_csv(const std::vector<TableColumn>& columns) {
  std::string text;
  for (const TableColumn& column : columns) text += csv_text(column.heading) + ',';
  text.back() = '\n';
  const std::size_t rows = std::max(columns[0].numbers.size(), columns[0].texts.size());
  for (std::size_t row = 0; row < rows; ++row) {
    for (const TableColumn& column : columns) {
      if (!column.texts.empty()) {
        text += csv_text(column.texts[row]);
      } else if (column.precision == Precision::f32) {
        append_csv_number(text, static_cast<float>(column.numbers[row]));
      } else {
        append_csv_number(text, column.numbers[row]);
      }
      text += ',';
    }
    text.back() = '\n';
  }
  return text;
}

}  // namespace sounder
