#include "core/io/csv/points.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/base/text.h"
#include "core/data/memory_field.h"
#include "core/data/seawater_kind.h"
#include "core/data/units.h"
#include "core/io/csv/cells.h"
#include "core/io/csv/dates.h"
#include "core/io/encoding.h"
#include "core/io/metadata.h"
#include "core/io/time/time_units.h"

namespace sounder::csv {
namespace {

/// Infers the decimal mark from the cells that can be read in one way only. Latitudes are tried
/// first, since a mark in one can't separate thousands.
char decimal_mark(const PointTable& table) {
  std::optional<std::pair<const TextColumn*, std::size_t>> doubtful;
  const TextColumn& latitudes = *table.find(Meaning::latitude);
  for (std::size_t row = 0; row < latitudes.size(); ++row) {
    const std::size_t at = latitudes[row].find_first_of(".,");
    if (at != std::string_view::npos) return latitudes[row][at];
  }
  for (const TextColumn& column : table.columns) {
    for (std::size_t row = 0; row < column.size(); ++row) {
      const std::optional<double> point = parse_cell(column[row], '.');
      if (point.has_value() != parse_cell(column[row], ',').has_value()) return point ? '.' : ',';
      if (point && !doubtful && column[row].find(',') != std::string_view::npos)
        doubtful = {&column, row};
    }
  }
  if (!doubtful) return '.';
  if (table.separator == ';') return ',';
  table.refuse(*doubtful->first, doubtful->second,
               "has a comma that may mark decimals or thousands; save the table with decimal "
               "points and no grouping");
}

/// "-12.5", "12,5 W" or "12°30'15\"W". `sides` are the letters of the positive and the negative.
std::optional<double> degrees_of(std::string_view cell, std::string_view sides, bool reversed) {
  std::string text = to_lower(cell);
  std::ranges::replace(text, ',', '.');
  if (const std::optional<double> plain = parse_number(text)) return reversed ? -*plain : *plain;
  const std::size_t letter = text.find_first_of("abcdefghijklmnopqrstuvwxyz");
  bool negative = text.starts_with('-') || text.starts_with("\u2212");
  if (letter == std::string::npos) {
    negative = negative != reversed;
  } else {
    if (sides.find(text[letter]) == std::string_view::npos) return std::nullopt;
    negative = negative || text[letter] == sides[1];
    text[letter] = ' ';
  }
  const auto is_mark = [](unsigned char c) { return c > 127 || c == '\'' || c == '"' || c == ':'; };
  std::ranges::replace_if(text, is_mark, ' ');
  double degrees = 0;
  double unit = 1;
  for (const std::string_view word : io::words(text)) {
    const std::optional<double> part = parse_number(word);
    if (!part || unit < 1e-4 || (unit < 1 && !(*part >= 0 && *part <= 60))) return std::nullopt;
    degrees += std::abs(*part) * unit;
    unit /= 60;
  }
  if (unit == 1) return std::nullopt;
  return negative ? -degrees : degrees;
}

std::vector<double> positions_in(const PointTable& table, const TextColumn& column) {
  const bool east = column.heading.meaning == Meaning::longitude;
  std::vector<double> values(column.size(), NAN);
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (column[row].empty()) continue;
    const auto degrees = degrees_of(column[row], east ? "ew" : "ns", column.heading.is_reversed);
    if (degrees && (std::abs(*degrees) == 999 || std::abs(*degrees) == 9999)) continue;
    if (!degrees || !(std::abs(*degrees) <= (east ? 720 : 90)))
      table.refuse(column, row, east ? "is not a longitude" : "is not a latitude");
    values[row] = *degrees;
  }
  return values;
}

/// The column's values; empty for a column of names or remarks.
std::vector<double> numbers_in(const PointTable& table, const TextColumn& column, char mark) {
  std::vector<double> values(column.size(), NAN);
  std::vector<std::size_t> texts;
  std::size_t numbers = 0;
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (column[row].empty()) continue;
    std::optional<double> value = parse_cell(column[row], mark);
    // Positions may be written with points in a table that has decimal commas, and the other way.
    if (!value) value = parse_cell(column[row], mark == '.' ? ',' : '.');
    if (!value) texts.push_back(row);
    if (value) ++numbers;
    if (value && std::isfinite(*value)) values[row] = *value;
  }
  if (texts.empty()) return values;
  if (texts.size() > numbers || names_labels(column.heading)) return {};
  table.refuse(column, texts[0], "is not a number");
}

/// Gives a column that places the points CF's attributes. False if it is only a value after all.
bool describe_place(Meaning meaning, const std::vector<double>& values, FieldInfo& info) {
  const auto any = [&](auto test) { return std::ranges::any_of(values, test); };
  std::string standard;
  if (meaning == Meaning::longitude || meaning == Meaning::latitude) {
    standard = meaning == Meaning::longitude ? "longitude" : "latitude";
    info.units = meaning == Meaning::longitude ? "degrees_east" : "degrees_north";
  } else if (meaning == Meaning::depth) {
    if (info.units.empty()) info.units = "m";
    if (!in_metres(info.units)) return false;
    const bool up = any([](double v) { return v < 0; }) && !any([](double v) { return v > 0; });
    standard = up ? "height" : "depth";
    info.attributes.push_back({"positive", up ? "up" : "down"});
  } else if (meaning == Meaning::pressure) {
    // A buoy's barometer gives no depth.
    const bool of_sea = info.units.empty()
                            ? any([](double v) { return v < 850 || v > 1100; }) &&
                                  !any([](double v) { return v > 12'000; })
                            : io::is_one_of(to_lower(info.units), "db dbar dbars decibar decibars");
    if (!of_sea) return false;
    standard = "sea_water_pressure";
    info.units = "dbar";
  } else {
    return false;
  }
  info.attributes.push_back({"standard_name", standard});
  return true;
}

/// What a column's name says of its kind. A thermometer in the sea reads the in-situ temperature.
std::optional<SeawaterKind> kind_named(const std::string& name) {
  const std::string word = io::lower_alnum(name);
  const auto has = [&](std::string_view part) { return word.find(part) != std::string::npos; };
  if (word == "sa" || (has("abs") && has("sal"))) return SeawaterKind::absolute;
  if (word == "ct" || (has("cons") && has("temp"))) return SeawaterKind::conservative;
  if (io::is_one_of(word,
                    "t temp temperature temperatur temperatura tempc tempdegc temperaturec te t90 "
                    "t090c ctdtmp ctdtemp watertemp watertemperature seatemperature "
                    "seawatertemperature insitutemperature tempadjusted"))
    return SeawaterKind::in_situ;
  return std::nullopt;
}

bool counts_points(const std::vector<double>& values) {
  return std::ranges::adjacent_find(values, [](double a, double b) { return b != a + 1; }) ==
         values.end();
}

}  // namespace

Dataset dataset_of(const PointTable& table, const Source& source) {
  Dataset dataset{.attributes = {{"featureType", "point"}}, .notices = table.notices};
  const char mark = decimal_mark(table);
  PointDates dates = read_dates(table);
  std::set<std::string> names;
  const auto unique = [&](const std::string& wanted) {
    std::string name = wanted;
    for (int n = 2; !names.insert(name).second; ++n) name = fmt::format("{}_{}", wanted, n);
    return name;
  };
  using Variable = std::pair<FieldInfo, std::vector<double>>;
  std::vector<Variable> measured;
  std::vector<Variable> places;
  std::vector<std::string> skipped;
  for (const TextColumn& column : table.columns) {
    if (std::ranges::count(dates.columns, &column) > 0) continue;
    const Heading& heading = column.heading;
    const Meaning meaning = table.find(heading.meaning) == &column ? heading.meaning : Meaning{};
    std::vector<double> values = meaning == Meaning::longitude || meaning == Meaning::latitude
                                     ? positions_in(table, column)
                                     : numbers_in(table, column, mark);
    const auto is_gap = [](double value) { return std::isnan(value); };
    if (values.empty()) skipped.push_back(heading.name);
    if (values.empty() || (heading.name.empty() && std::ranges::all_of(values, is_gap)) ||
        ((heading.name.empty() || heading.name == "point") && counts_points(values)))
      continue;
    FieldInfo info{.name = unique(heading.name.empty() ? "column" : heading.name),
                   .units = heading.units};
    if (const auto added = source.missing_values.find(info.name);
        added != source.missing_values.end()) {
      for (const double value : added->second) std::ranges::replace(values, value, double{NAN});
    }
    const bool is_place = describe_place(meaning, values, info);
    (is_place ? places : measured).emplace_back(std::move(info), std::move(values));
  }
  // `places` always has the longitudes and the latitudes, so a third means that the points have
  // depths.
  for (auto& [info, values] : measured) {
    const std::optional<SeawaterKind> kind = kind_named(info.name);
    if (kind && places.size() > 2)
      info.attributes.push_back({"standard_name", std::string(standard_name_of(*kind))});
  }
  if (!dates.instants.empty()) {
    for (double& instant : dates.instants) instant /= kSecondsPerDay;
    places.emplace_back(FieldInfo{.name = unique("time"),
                                  .units = "days since 1970-01-01",
                                  .attributes = {{"standard_name", "time"}}},
                        std::move(dates.instants));
  }
  dataset.axes = {std::make_shared<const Axis>(Axis{unique("point"), std::ssize(table.lines)})};
  for (std::vector<Variable>* list : {&measured, &places}) {
    for (auto& [info, values] : *list) {
      info.grid = {dataset.axes};
      if (!info.units.empty()) info.attributes.push_back({"units", info.units});
      dataset.variables.push_back(memory_field(std::move(info), std::move(values)));
    }
  }
  if (!skipped.empty()) {
    const std::string notice = fmt::format("Skipped columns of text: {}.", io::list_names(skipped));
    for (const std::string& name : skipped) dataset.tell(name, notice);
  }
  return dataset;
}

}  // namespace sounder::csv
