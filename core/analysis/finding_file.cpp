#include "core/analysis/finding_file.h"

#include <fmt/compile.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <utility>

#include "core/analysis/geojson.h"
#include "core/analysis/write_field.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/io/writers/csv_text.h"

namespace sounder {
namespace {

constexpr std::size_t kBufferBytes = 1 << 20;

std::optional<LineTracer> places_for(const std::string& path, const Document& document,
                                     const change::Series& series) {
  check_not_input(path, document);
  const std::string extension = extension_of(path);
  if (extension == ".csv") return std::nullopt;
  if (extension != ".geojson" && extension != ".json") {
    throw UsageError(path + ": results are written as .csv or .geojson");
  }
  try {
    return LineTracer(series.describe(series.name, "", std::nullopt));
  } catch (const DataError& error) {
    throw DataError(fmt::format("{}: {}; write CSV", path, error.what()));
  }
}

}  // namespace

std::vector<FindingFile::Column> FindingFile::columns_of(const change::Space& space) {
  using Kind = Column::Kind;
  const std::vector<std::size_t>& spanned = space.spanned;
  std::vector<Column> columns;
  std::vector<Column> others;
  std::vector<Column> dates;
  for (std::size_t d = 0; d < space.grid.rank(); ++d) {
    const Axis& axis = *space.grid.axes[d];
    const bool is_spanned = std::find(spanned.begin(), spanned.end(), d) != spanned.end();
    if (!is_spanned) others.push_back({axis.name, Kind::first, d});
    if (axis.role != Role::time || axis.labels.empty() || !dates.empty()) continue;
    dates.push_back({is_spanned ? "from" : "date", Kind::first_date, d});
    if (is_spanned) dates.push_back({"to", Kind::last_date, d});
  }
  if (space.holds_regions()) {
    for (std::size_t k = 0; k < spanned.size(); ++k) {
      columns.push_back({{"tyx"[k], '0'}, Kind::first, spanned[k]});
      columns.push_back({{"tyx"[k], '1'}, Kind::last, spanned[k]});
    }
    columns.push_back({"rate", Kind::score});
    columns.insert(columns.end(), others.begin(), others.end());
  } else {
    columns = others;
    columns.push_back({"start", Kind::first, spanned[0]});
    columns.push_back({"end", Kind::last, spanned[0]});
    columns.push_back({"sameness", Kind::score});
  }
  columns.push_back({"change", Kind::change});
  // A dimension may be called "date" itself.
  for (Column& date : dates) {
    if (space.grid.position(date.name)) date.name += "_label";
    columns.push_back(date);
  }
  return columns;
}

FindingFile::FindingFile(const std::string& path, const Document& document,
                         const change::Plan& plan)
    : space_(plan.space),
      columns_(columns_of(space_)),
      places_(places_for(path, document, plan.series)),
      file_(path) {
  if (places_) {
    text_ = R"({"type":"FeatureCollection","features":[)";
    for (Column& column : columns_) column.name = json_string(column.name) + ":";
    return;
  }
  for (const Column& column : columns_) text_ += csv_text(column.name) + ",";
  text_.back() = '\n';
}

void FindingFile::add_value(const Column& column, const change::Finding& finding,
                            const Box& cells) {
  using Kind = Column::Kind;
  const auto add = [&](auto number) {
    std::array<char, 32> digits{};
    text_.append(digits.data(), fmt::format_to(digits.data(), FMT_COMPILE("{}"), number));
  };
  if (column.kind == Kind::score || column.kind == Kind::change) {
    const double value = column.kind == Kind::score ? finding.score : finding.change;
    if (places_ && !std::isfinite(value)) {
      text_ += "null";
    } else {
      add(value);
    }
    return;
  }
  const Range range = cells[column.dimension];
  const bool is_last = column.kind == Kind::last || column.kind == Kind::last_date;
  const Index index = is_last ? range.end() - 1 : range.begin;
  if (column.kind == Kind::first || column.kind == Kind::last) return add(index);
  const std::string& date = space_.grid.axes[column.dimension]->labels[index];
  text_ += places_ ? json_string(date) : csv_text(date);
}

std::string FindingFile::geometry_of(const Box& cells) const {
  const auto range_of = [&](Role role) {
    return cells[space_.grid.position(space_.grid.find(role)->name).value()];
  };
  const bool is_ring = space_.holds_regions();
  const Polyline line = (is_ring ? outline_of : line_through)(range_of(Role::x), range_of(Role::y));
  return geojson_geometry(places_->trace(line), is_ring);
}

void FindingFile::write(std::span<const change::Finding> findings) {
  Box cells;
  for (const change::Finding& finding : findings) {
    space_.locate(finding, cells);
    if (places_) {
      text_ += std::exchange(is_first_, false) ? "\n" : ",\n";
      text_ += R"({"type":"Feature","geometry":)" + geometry_of(cells) + R"(,"properties":{)";
    }
    for (const Column& column : columns_) {
      if (places_) text_ += column.name;
      add_value(column, finding, cells);
      text_ += ',';
    }
    text_.pop_back();
    text_ += places_ ? "}}" : "\n";
    if (text_.size() < kBufferBytes) continue;
    file_.append(text_);
    text_.clear();
  }
}

void FindingFile::finish() {
  if (places_) text_ += "\n]}\n";
  file_.append(text_);
  file_.commit();
}

}  // namespace sounder
