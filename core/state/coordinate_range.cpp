#include "core/state/coordinate_range.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/geo/degrees.h"
#include "core/geo/ground.h"
#include "core/geo/vertical.h"
#include "core/io/time/time_axis.h"
#include "core/io/time/time_match.h"
#include "core/lang/lexer.h"
#include "core/lang/parser.h"
#include "core/state/derive.h"
#include "core/state/following.h"
#include "core/state/range_text.h"
#include "core/state/typed_index.h"

namespace sounder {
namespace {

std::optional<Role> role_meant(std::string_view dimension) {
  const std::string name = to_lower(dimension);
  if (name == "lon" || name == "longitude") return Role::x;
  if (name == "lat" || name == "latitude") return Role::y;
  return name == "depth" ? Role::z : parse_role(name);
}

/// Whether its coordinates are what the role, or the word for it, stands for.
bool has_role_coordinates(const Axis& axis, const std::string& word, const Dataset& data) {
  if (axis.values.empty()) return false;
  if (axis.role == Role::z) {
    const bool follows_terrain = std::ranges::any_of(data.variables, [&](const FieldPtr& field) {
      return field->grid().position(axis.name) && Vertical(field->info()).follows_terrain();
    });
    return !follows_terrain && (word == "z" || metres_down(axis));
  }
  return word.size() == 1 || axis.role > Role::z || is_longitude(axis) || is_latitude(axis);
}

/// Whether its steps stand for a part of every year.
bool repeats_yearly(const Axis& axis) {
  return is_climatology(axis) || axis.name.ends_with("season") || axis.name.ends_with("dayofyear");
}

/// "obs" and "time" for "obs.time", if there is such a data set; else "" and all of it.
std::pair<std::string, std::string> input_and_word(const std::string& dimension,
                                                   const Dataset& data) {
  const std::size_t dot = dimension.find('.');
  if (dot == std::string::npos || std::ranges::count(data.inputs, dimension.substr(0, dot)) == 0)
    return {"", dimension};
  return {dimension.substr(0, dot), dimension.substr(dot + 1)};
}

/// The axes that `dimension` names. A range is given in the units of the first of them.
std::vector<AxisPtr> axes_meant(const std::string& dimension, const Dataset& data) {
  const auto [input, word] = input_and_word(dimension, data);
  std::vector<AxisPtr> axes;
  const AxisPtr named = data.find_axis(dimension);
  if (named && (!named->values.empty() || !role_meant(word))) axes.push_back(named);
  if (!axes.empty() && !input.empty()) return axes;
  for (const AxisPtr& axis : data.axes) {
    const std::string_view owner = data.input_of(axis->name);
    if (axis == named || (!input.empty() && input != (owner.empty() ? data.inputs[0] : owner)))
      continue;
    const bool by_role = axis->role == role_meant(word) && (!named || parse_role(word)) &&
                         has_role_coordinates(*axis, word, data) &&
                         (axes.empty() || axis->role == Role::time ||
                          coordinate_on(*axis, *axes[0], axes[0]->value(0)));
    if (by_role || (!axes.empty() && can_lead(*axes[0], *axis, data))) axes.push_back(axis);
  }
  // A climatology has no years to choose among, so it is cut only where nothing else has dates.
  const auto is_yearly = [](const AxisPtr& axis) { return repeats_yearly(*axis); };
  if (!std::ranges::all_of(axes, is_yearly) && (!named || !is_yearly(named) || parse_role(word)))
    std::erase_if(axes, is_yearly);
  return axes;
}

/// The range in the coordinates of `axis`. The user gives it in the coordinates of `first`; or, for
/// the word "depth", in metres below the surface.
Bounds bounds_on(const Axis& axis, const Axis& first, const CoordinateRange& range) {
  Bounds bounds = parse_bounds(range.values, axis);
  if (axis.role != Role::z) return bounds;
  const std::string word = range.dimension.substr(range.dimension.find('.') + 1);
  const bool is_metres = to_lower(word) == "depth" && !first.name.ends_with(word);
  const double factor = is_metres         ? 1 / metres_down(axis).value_or(1)
                        : &axis == &first ? 1
                                          : coordinate_on(axis, first, 1).value_or(1);
  std::tie(bounds.low, bounds.high) = std::minmax({bounds.low * factor, bounds.high * factor});
  return bounds;
}

std::vector<Index> indices_within(const Axis& axis, const Bounds& bounds) {
  const bool circle = is_longitude(axis) && std::isfinite(bounds.high - bounds.low);
  if (bounds.is_single) return {nearest_index(axis, bounds.low)};
  std::vector<Index> kept;
  for (Index i = 0; i < axis.size; ++i) {
    // Allow for the rounding of coordinates that the file stores as floats.
    const double slack = axis.precision == Precision::f32 && axis.role != Role::time
                             ? 1e-7 * std::abs(axis.value(i))
                             : 0;
    double value = axis.value(i);
    if (circle) value -= 360 * std::floor((value + slack - bounds.low) / 360);
    if (value + slack >= bounds.low && value - slack <= bounds.high) kept.push_back(i);
  }
  return kept;
}

bool is_one_piece(const std::vector<Index>& kept) {
  return kept.empty() || kept.back() - kept.front() + 1 == std::ssize(kept);
}

std::string condition_text(const std::string& name, const Bounds& bounds) {
  std::vector<std::string> sides;
  if (std::isfinite(bounds.low)) sides.push_back(fmt::format("{} >= {}", name, bounds.low));
  if (std::isfinite(bounds.high)) sides.push_back(fmt::format("{} <= {}", name, bounds.high));
  return sides.empty() ? "1" : fmt::format("{}", fmt::join(sides, " && "));
}

/// The positions in that role of a variable whose axes don't hold them, with their name.
std::pair<std::string, FieldPtr> loose_positions(const Dataset& data, Role role,
                                                 const std::vector<AxisPtr>& cut) {
  constexpr std::array kSuffixes{":longitude", ":latitude", ":depth", ":time"};
  for (const FieldPtr& field : role <= Role::time ? data.variables : std::vector<FieldPtr>()) {
    const auto has = [&](const AxisPtr& axis) {
      return field->grid().position(axis->name).has_value();
    };
    const std::string name = field->name() + kSuffixes.at(static_cast<int>(role));
    if (const FieldPtr positions = data.find(name); positions && std::ranges::none_of(cut, has))
      return {name, positions};
  }
  return {};
}

void keep_positions(Document& document, const CoordinateRange& range, Role role,
                    const std::string& name, const Field& positions) {
  const FieldInfo& info = positions.info();
  const Axis like{.name = range.dimension,
                  .role = role,
                  .units = role == Role::x ? "degrees_east" : info.units,
                  .values = {0},
                  .attributes = info.attributes};
  const Bounds bounds = parse_bounds(range.values, like);
  if (bounds.is_single) {
    throw UsageError(fmt::format(
        "no axis holds the {} of {}, so none is the nearest; give a range{}{}",
        name.substr(name.rfind(':') + 1), name.substr(0, name.rfind(':')),
        document.inputs.size() > 1 ? ", or name one data set as in NAME." + range.dimension : "",
        role == Role::z ? ", or use on_level(f, depth(f), metres)" : ""));
  }
  // Closed bounds become a brush, which matches longitudes modulo 360°.
  const bool closed = std::isfinite(bounds.high - bounds.low);
  const Brush brush{Brush::Shape::box, quote_name(name), "", {{bounds.low, 0}, {bounds.high, 0}}};
  document.narrowing.push_back(closed ? Step{Combine::intersect, brush}
                                      : Step{Combine::intersect, condition_text(brush.x, bounds)});
}

std::string extent_of(const Axis& axis) {
  if (axis.size == 0) return axis.name + " is empty";
  return fmt::format("{} runs from {} to {}", axis.name, axis.label(0), axis.label(axis.size - 1));
}

/// Cuts `axis` to the bounds. Returns whether any of its steps lies within them.
bool cut_axis(Document& document, const Axis& axis, const Bounds& bounds,
              const CoordinateRange& range, std::vector<std::string>& notices) {
  if (axis.values.empty() && axis.labels.empty())
    throw UsageError(fmt::format("{} has no coordinates; --at takes its indices", axis.name));
  const std::vector<Index> kept =
      axis.size > 0 ? indices_within(axis, bounds) : std::vector<Index>();
  if (kept.empty()) return false;
  if (!document.cuts.emplace(axis.name, Range{kept.front(), kept.back() + 1 - kept.front()}).second)
    throw UsageError(fmt::format("{} is cut twice", axis.name));
  if (!is_one_piece(kept))
    document.narrowing.push_back(
        {Combine::intersect, condition_text(quote_name(axis.name), bounds)});
  const auto [least, most] = std::minmax({axis.edge(0), axis.edge(axis.size)});
  if (bounds.is_single && !is_longitude(axis) && !is_climatology(axis) &&
      (bounds.low < least || bounds.low > most) && (axis.role != Role::z || bounds.low != 0)) {
    notices.push_back(fmt::format("{} is taken for {}, since {}", axis.label(kept[0]), range.values,
                                  extent_of(axis)));
  }
  return true;
}

}  // namespace

std::optional<double> start_for(const CoordinateRange& range, const Dataset& data,
                                const Dataset& input) {
  for (const AxisPtr& axis : axes_meant(range.dimension, data)) {
    if (!is_longitude(*axis) || !input.find_axis(axis->name)) continue;
    const Bounds bounds = parse_bounds(range.values, *axis);
    if (!is_one_piece(indices_within(*axis, bounds))) return bounds.low;
  }
  return std::nullopt;
}

std::vector<std::string> keep_range(Document& document, const CoordinateRange& range) {
  const Dataset& data = *document.data;
  const auto [input, word] = input_and_word(range.dimension, data);
  const std::vector<AxisPtr> axes = axes_meant(range.dimension, data);
  const std::optional<Role> role = axes.empty() ? role_meant(word) : axes[0]->role;
  const bool in_degrees =
      axes.empty() || role > Role::y || is_longitude(*axes[0]) || is_latitude(*axes[0]);
  const auto [name, positions] = role && in_degrees && input.empty()
                                     ? loose_positions(data, *role, axes)
                                     : std::pair<std::string, FieldPtr>();
  if (axes.empty() && !positions) {
    std::vector<std::string> names;
    for (const AxisPtr& axis : data.axes) names.push_back(axis->name);
    throw UsageError(
        fmt::format("there is no dimension '{}' with coordinates.{}", range.dimension,
                    role && !input.empty()
                        ? fmt::format(" Points and curved grids are kept by {}= alone.", word)
                        : suggest(range.dimension, names)));
  }
  std::vector<std::string> notices;
  for (const AxisPtr& axis : axes) {
    check_not_shared(range.dimension, *axis, data);
    // With the points' dates in the range, a climatology beside them stays whole.
    if (positions && repeats_yearly(*axis)) continue;
    if (cut_axis(document, *axis, bounds_on(*axis, *axes[0], range), range, notices) || positions)
      continue;
    throw UsageError(fmt::format(
        "no step lies within it: {}{}", extent_of(*axis),
        axes.size() > 1
            ? fmt::format(". To cut one data set alone, name it, as in {}.{}", data.inputs[0], word)
            : ""));
  }
  if (positions) keep_positions(document, range, *role, name, *positions);
  return notices;
}

void check_not_shared(const std::string& dimension, const Axis& axis, const Dataset& data) {
  if (input_and_word(dimension, data).first.empty()) return;
  for (const auto& [alias, name] : data.aliases) {
    if (name != axis.name) continue;
    throw UsageError(
        fmt::format("several data sets share the axis {0}, so it can't be cut for one alone. Name "
                    "it as {0}; or "
                    "for one field, write (condition ? field : null)",
                    axis.name));
  }
}

Dataset with_axes_of(const std::vector<std::string>& texts, Dataset data) {
  std::vector<AxisPtr> more;
  for (const std::string& text : texts) {
    try {
      const Grid grid = parse_expression(text, data)->grid;
      more.insert(more.end(), grid.axes.begin(), grid.axes.end());
    } catch (const UsageError&) {
      continue;  // the code that uses the text reports the error
    }
  }
  for (const AxisPtr& axis : more) {
    if (!data.find_axis(axis->name)) data.axes.push_back(axis);
  }
  return data;
}

std::map<std::string, Index> nearest_indices(const CoordinateRange& range, const Dataset& data) {
  const std::vector<AxisPtr> axes = axes_meant(range.dimension, data);
  if (axes.empty() || axes[0]->size == 0)
    throw UsageError(fmt::format("there is no dimension '{}' with coordinates", range.dimension));
  const Axis& axis = *axes[0];
  const std::string word = range.dimension.substr(range.dimension.find('.') + 1);
  const bool is_metres =
      to_lower(word) == "depth" && !axis.name.ends_with(word) && parse_number(range.values);
  return {{axis.name, typed_index(range.values + (is_metres ? " m" : ""), axis)}};
}

Command commands::keep_ranges(std::vector<CoordinateRange> ranges) {
  return {"Keep a Range", [ranges = std::move(ranges)](Document& document) {
            const Scope before = std::exchange(document.cuts, {});
            for (const CoordinateRange& range : ranges) keep_range(document, range);
            document.cuts.insert(before.begin(), before.end());
            derive(document);
          }};
}

}  // namespace sounder
