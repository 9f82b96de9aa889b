#include "core/io/combine/timeline.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <numeric>

#include "core/data/units.h"
#include "core/io/encoding.h"
#include "core/io/raw/input_file.h"
#include "core/io/time/time_axis.h"

namespace sounder::io {
namespace {

/// Joining takes memory for each step, and a NetCDF-4 file can declare any number.
constexpr Index kMostSteps = 1 << 24;

/// One file's copy of the axis.
struct Piece {
  std::size_t part;
  const Dataset* dataset;
  Axis axis;
  std::optional<TimeUnits> units;

  const std::string& path() const { return dataset->paths[0]; }
};

/// Equal but for the rounding of a change of units.
bool same_time(double a, double b) { return std::abs(a - b) <= 1e-9 + 1e-13 * std::abs(a); }

bool tells_order(const Piece& piece) {
  std::vector<double> sorted = piece.axis.values;
  std::sort(sorted.begin(), sorted.end());
  return !sorted.empty() &&
         std::adjacent_find(sorted.begin(), sorted.end(), same_time) == sorted.end();
}

/// Numbers the steps of files whose times can't be compared. In the order of their names, each file
/// follows the earlier files that have the same alphabetically first variable.
void count_steps(std::vector<Piece>& pieces, Notices& notices) {
  std::sort(pieces.begin(), pieces.end(), [](const Piece& a, const Piece& b) {
    return strverscmp(a.path().c_str(), b.path().c_str()) < 0;
  });
  std::map<std::string, Index> next;
  for (Piece& piece : pieces) {
    Axis& axis = piece.axis;
    std::vector<std::string> names;
    for (const FieldPtr& variable : piece.dataset->variables) {
      if (variable->grid().position(axis.name)) names.push_back(variable->name());
    }
    Index& start = next[names.empty() ? "" : *std::min_element(names.begin(), names.end())];
    if (start > 0) {
      notices.push_back(
          fmt::format("The files' values of {} are absent, repeated or of different kinds, "
                      "so the files are joined in the order of their names.",
                      axis.name));
    }
    axis = {axis.name, axis.size, axis.role, "", "", std::vector<double>(axis.size)};
    std::iota(axis.values.begin(), axis.values.end(), start);
    start += axis.size;
  }
}

/// Whether dates mean the same in both. The two Gregorian calendars differ only before 1582.
bool same_calendar(const Piece& a, const Piece& b) {
  const auto modern = [](const Piece& piece) {
    return piece.units->calendar <= Calendar::gregorian && piece.axis.labels.front() > "1583";
  };
  return a.units->calendar == b.units->calendar || (modern(a) && modern(b));
}

/// Puts the earliest piece first, and the others in its units.
void convert(std::vector<Piece>& pieces) {
  const auto start = [](const Piece& piece) {
    const double least = *std::min_element(piece.axis.values.begin(), piece.axis.values.end());
    return piece.units ? piece.units->instant(least).value_or(0) : least;
  };
  std::iter_swap(pieces.begin(), std::min_element(pieces.begin(), pieces.end(),
                                                  [&](const Piece& a, const Piece& b) {
                                                    return start(a) < start(b);
                                                  }));
  const Piece& first = pieces.front();
  for (Piece& piece : pieces) {
    if (piece.units == first.units) continue;
    if (!same_calendar(piece, first)) {
      refuse(piece.path(), fmt::format("its calendar differs from that of {}, so the two can't be "
                                       "joined along {}",
                                       first.path(), piece.axis.name));
    }
    for (std::vector<double>* list : {&piece.axis.values, &piece.axis.bounds}) {
      for (double& value : *list)
        value = first.units->value(piece.units->instant(value).value_or(0));
    }
  }
}

/// Gives every label the form of the longest, as if all had been made together.
void pad_labels(std::vector<std::string>& labels) {
  constexpr std::string_view kMidnight = "T00:00:00.000";
  const auto clock = [](const std::string& label) {
    return label.size() - std::min(label.find('T'), label.size());
  };
  std::size_t longest = 0;
  for (const std::string& label : labels) longest = std::max(longest, clock(label));
  for (std::string& label : labels)
    label += kMidnight.substr(0, longest).substr(std::min(clock(label), kMidnight.size()));
}

struct Step {
  const Piece* piece;
  Index index;

  double value() const { return piece->axis.values[index]; }
};

/// `steps` are in order, and distinct.
Axis axis_of(const std::vector<Step>& steps, const Axis& first) {
  Axis axis{first.name, static_cast<Index>(steps.size()), first.role, first.long_name, first.units};
  axis.attributes = first.attributes;
  bool bounded = true;
  for (const auto& [piece, i] : steps) {
    const Axis& own = piece->axis;
    axis.values.push_back(own.values[i]);
    if (!own.labels.empty()) axis.labels.push_back(own.labels[i]);
    bounded = bounded && !own.bounds.empty();
    if (!bounded) continue;
    const auto [low, high] = std::minmax(own.bounds[i], own.bounds[i + 1]);
    if (axis.bounds.empty()) axis.bounds.push_back(low);
    bounded = std::abs(axis.bounds.back() - low) <= 1e-3 * (high - low);
    axis.bounds.push_back(high);
  }
  if (!bounded) axis.bounds.clear();
  if (axis.labels.size() != steps.size()) axis.labels.clear();
  pad_labels(axis.labels);
  return axis;
}

}  // namespace

bool Timeline::is_shared() const {
  return std::all_of(steps.begin(), steps.end(), [&](const std::vector<Index>& own) {
    return own.empty() ||
           (static_cast<Index>(own.size()) == axis->size && std::is_sorted(own.begin(), own.end()));
  });
}

Timeline merge_times(const std::vector<Dataset>& parts, const std::string& name, Notices& notices) {
  Timeline timeline{nullptr, std::vector<std::vector<Index>>(parts.size())};
  std::vector<Piece> pieces;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const AxisPtr axis = parts[i].find_axis(name);
    if (axis && !timeline.axis) timeline.axis = axis;
    if (!axis || axis->size == 0) continue;
    if (axis->size > kMostSteps)
      refuse(parts[i].paths[0],
             fmt::format("{} exceeds the limit of 2^24 steps for a file among several", name));
    pieces.push_back(
        {i, &parts[i], *axis,
         axis->labels.empty() ? std::nullopt : time_units(axis->units, axis->attributes)});
  }
  if (pieces.empty()) return timeline;

  // Times that are no dates may still be in seconds here and in days there.
  for (Piece& piece : pieces) {
    const auto change =
        piece.units ? std::nullopt : conversion(piece.axis.units, pieces[0].axis.units);
    if (!change) continue;
    for (std::vector<double>* list : {&piece.axis.values, &piece.axis.bounds}) {
      for (double& value : *list) value = (*change)(value);
    }
    piece.axis.units = pieces[0].axis.units;
  }
  const bool comparable = std::all_of(pieces.begin(), pieces.end(), [&](const Piece& piece) {
    const Piece& first = pieces.front();
    return tells_order(piece) && (piece.units ? first.units.has_value()
                                              : !first.units && lower_alnum(piece.axis.units) ==
                                                                    lower_alnum(first.axis.units));
  });
  if (comparable) {
    convert(pieces);
  } else {
    count_steps(pieces, notices);
  }

  std::vector<Step> all;
  for (const Piece& piece : pieces) {
    timeline.steps[piece.part].resize(piece.axis.size);
    for (Index i = 0; i < piece.axis.size; ++i) all.push_back({&piece, i});
  }
  std::stable_sort(all.begin(), all.end(), [](Step a, Step b) { return a.value() < b.value(); });
  std::vector<Step> distinct;
  for (const Step step : all) {
    if (distinct.empty() || !same_time(distinct.back().value(), step.value()))
      distinct.push_back(step);
    timeline.steps[step.piece->part][step.index] = static_cast<Index>(distinct.size()) - 1;
  }
  timeline.axis = std::make_shared<const Axis>(axis_of(distinct, pieces.front().axis));
  if (timeline.is_shared()) timeline.axis = pieces.front().dataset->find_axis(name);
  return timeline;
}

}  // namespace sounder::io
