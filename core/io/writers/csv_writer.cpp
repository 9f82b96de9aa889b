#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "core/base/text.h"
#include "core/data/broadcast.h"
#include "core/io/fields.h"
#include "core/io/writers/cell_table.h"
#include "core/io/writers/csv_text.h"
#include "core/io/writers/formats.h"

namespace sounder {

std::string csv_text(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  const bool formula = first != std::string_view::npos && text.find_first_of("=+-@") == first;
  std::string cell = formula ? "'" : "";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  // Some spreadsheets split at semicolons or tabs.
  return cell.find_first_of("\",;\t\r\n") == std::string::npos ? cell : '"' + cell + '"';
}

namespace io {
namespace {

/// The fewest digits that read back as the same value; none for a missing one.
template <class T>
void append_number(std::string& text, T value) {
  if (std::isnan(value)) return;
  std::array<char, 32> digits;
  const bool whole = std::abs(value) < 1e15 && value == std::floor(value);
  const auto end = whole ? std::to_chars(digits.begin(), digits.end(), static_cast<Index>(value))
                         : std::to_chars(digits.begin(), digits.end(), value);
  text.append(digits.begin(), end.ptr);
}

void append_number(std::string& text, double value, Precision precision) {
  with_type(precision, [&]<class T>(T) { append_number(text, static_cast<T>(value)); });
}

/// The cell for each index of `range`, with its comma.
std::vector<std::string> coordinate_cells(const Axis& axis, Range range) {
  const bool named = !axis.labels.empty() && (axis.role == Role::time || axis.values.empty());
  std::vector<std::string> cells;
  for (Index i = range.begin; i < range.end(); ++i) {
    std::string cell = named ? csv_text(axis.labels[i]) : "";
    if (!named)
      append_number(cell, axis.value(i), axis.values.empty() ? Precision::f64 : axis.precision);
    cells.push_back(cell + ',');
  }
  return cells;
}

double value_at(const CellTable::Column& column, Index index) {
  return with_type(column.precision, [&]<class T>(T) -> double {
    return static_cast<const T*>(column.values)[index];
  });
}

class CsvWriter final : public Writer {
 public:
  CsvWriter(const std::string& path, const FieldInfo& info)
      : table_(path, info, {info.name}, CellTable::Rows::all), precision_(info.precision) {}

  void write(const Box& block, const void* values) override {
    table_.write(block, {{values, precision_}});
  }
  void finish() override { table_.finish(); }

 private:
  CellTable table_;
  Precision precision_;
};

}  // namespace

CellTable::CellTable(const std::string& path, FieldInfo where,
                     const std::vector<std::string>& names, Rows rows)
    : file_(path), where_(std::move(where)), rows_(rows) {
  std::string header;
  bool ascii = true;
  for (const AxisPtr& axis : where_.grid.axes) {
    header += csv_text(axis->name) + ',';
    ascii = ascii && std::all_of(axis->labels.begin(), axis->labels.end(), is_ascii);
  }
  const Geometry& geometry = where_.geometry;
  for (const FieldPtr& field : {geometry.longitude, geometry.latitude, geometry.depth}) {
    if (!field || !lies_within(field->grid(), where_.grid)) continue;
    places_.push_back(field);
    header += csv_text(field->name()) + ',';
  }
  for (const std::string& name : names) header += csv_text(name) + ',';
  header.back() = '\n';
  if (!ascii || !is_ascii(header)) file_.append(kByteOrderMark);
  file_.append(header);
}

Index CellTable::write(const Box& block, const std::vector<Column>& columns) {
  Index first = 0;
  Index rows = 0;
  for (const Box& piece : split_box(block, 1 << 16)) {
    rows += write_rows(piece, columns, first);
    first += cell_count(piece);
  }
  return rows;
}

Index CellTable::write_rows(const Box& box, const std::vector<Column>& columns, Index first) {
  std::vector<std::vector<std::string>> coordinates;
  for (std::size_t d = 0; d < box.size(); ++d) {
    coordinates.push_back(coordinate_cells(*where_.grid.axes[d], box[d]));
  }
  std::vector<std::vector<double>> places;
  for (const FieldPtr& field : places_) places.push_back(read_broadcast(*field, where_.grid, box));

  std::string text;
  Index rows = 0;
  std::vector<Index> at(box.size(), 0);
  for (Index n = 0, cells = cell_count(box); n < cells; ++n) {
    const auto present = [&](const Column& own) { return !std::isnan(value_at(own, first + n)); };
    if (rows_ == Rows::all || std::any_of(columns.begin(), columns.end(), present)) {
      for (std::size_t d = 0; d < box.size(); ++d) text += coordinates[d][at[d]];
      for (std::size_t p = 0; p < places.size(); ++p) {
        append_number(text, places[p][n], places_[p]->precision());
        text += ',';
      }
      for (const Column& column : columns) {
        append_number(text, value_at(column, first + n), column.precision);
        text += ',';
      }
      text.pop_back();
      // Readers skip an empty line.
      text += text.empty() ? "\"\"\n" : "\n";
      ++rows;
    }
    for (std::size_t d = box.size(); d-- > 0 && ++at[d] == box[d].count;) at[d] = 0;
  }
  file_.append(text);
  return rows;
}

std::unique_ptr<Writer> csv_writer(const std::string& path, const Output& output) {
  return std::make_unique<CsvWriter>(path, output.info);
}

}  // namespace io

std::string csv_number(double value) {
  std::string text;
  io::append_number(text, value);
  return text;
}

bool is_ascii(const std::string& text) {
  return std::all_of(text.begin(), text.end(), [](unsigned char c) { return c < 128; });
}

bool is_csv_path(const std::string& path) { return to_lower(path).ends_with(".csv"); }

void write_csv(const std::string& path, std::string_view text) {
  io::OutputFile file(path);
  file.append(text);
  file.commit();
}

}  // namespace sounder
