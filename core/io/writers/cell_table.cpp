#include "core/io/writers/cell_table.h"

#include <algorithm>
#include <cmath>

#include "core/data/broadcast.h"
#include "core/io/time/periods.h"
#include "core/io/time/time_axis.h"
#include "core/io/writers/csv_text.h"
#include "core/io/writers/whereabouts.h"

namespace sounder::io {
namespace {

void append_number(std::string& text, double value, Precision precision) {
  with_type(precision, [&]<class T>(T) { append_csv_number(text, static_cast<T>(value)); });
}

/// The cell for each index of `range`, with its comma.
std::vector<std::string> coordinate_cells(const Axis& axis, Range range) {
  const bool named = !axis.labels.empty() &&
                     ((axis.role == Role::time && !period_of(axis)) || axis.values.empty());
  std::vector<std::string> cells;
  for (Index i = range.begin; i < range.end(); ++i) {
    std::string cell = named ? csv_text(axis.labels[i]) : "";
    if (!named)
      append_number(cell, axis.value(i), axis.values.empty() ? Precision::f64 : axis.precision);
    cells.push_back(cell + ',');
  }
  return cells;
}

/// In ISO 8601, and empty where a point has no date.
std::vector<std::string> date_cells(const Field& time, const Grid& grid, const Box& box) {
  const TimeUnits units = time_units(time.info().units, time.info().attributes).value();
  std::vector<std::string> cells;
  double last = NAN;
  for (const double value : read_broadcast(time, grid, box)) {
    const std::optional<double> instant = units.instant(value);
    // A second instant, an hour later, makes `format_instants` print the time of day even for a
    // midnight.
    cells.push_back(value == last && instant ? cells.back()
                    : instant ? format_instants({*instant, *instant + 3600}, units.calendar)[0]
                              : "");
    last = value;
  }
  return cells;
}

double value_at(const CellTable::Column& column, Index index) {
  return with_type(column.precision, [&]<class T>(T) -> double {
    return static_cast<const T*>(column.values)[index];
  });
}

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
  const Whereabouts place = whereabouts(where_);
  for (const FieldPtr& field : {place.longitude, place.latitude, place.depth}) {
    if (!field) continue;
    places_.push_back(field);
    // The prefix of a group or an input is dropped, so that the column is recognised as a position
    // when the file is read.
    const std::string& name = field->name();
    header +=
        csv_text(place.ground->has_points() ? name.substr(name.find_last_of("/.") + 1) : name) +
        ',';
  }
  dates_ = place.time;
  if (dates_) header += "time,";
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
  const std::vector<std::string> dates =
      dates_ ? date_cells(*dates_, where_.grid, box) : std::vector<std::string>();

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
      if (dates_) text += dates[n] + ',';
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

}  // namespace sounder::io
