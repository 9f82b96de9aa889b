#include "app/cli/values.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/commands/named_commands.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/state/coordinate_range.h"

namespace sounder::cli {
namespace {

[[noreturn]] void refuse(const std::string& option, const std::string& text,
                         const std::string& cause) {
  constexpr std::size_t kLongestQuoted = 80;
  throw UsageError(fmt::format("{} '{}{}': {}", option, text.substr(0, kLongestQuoted),
                               text.size() > kLongestQuoted ? "..." : "", cause));
}

}  // namespace

std::size_t parse_size(const std::string& option, const std::string& text) {
  const std::string lower = to_lower(text);
  const std::size_t end = std::min(lower.find_first_of("kmgtb"), lower.size());
  const std::string unit = lower.substr(end);
  const double number = parse_number(lower.substr(0, end)).value_or(0);
  double scale = 1;
  for (const std::string prefix : {"", "k", "m", "g", "t"}) {
    const bool matches = unit == prefix || unit == prefix + "b" || unit == prefix + "ib";
    if (matches && number * scale >= 1 && number * scale < 0x1p62)
      return static_cast<std::size_t>(number * scale);
    scale *= 1024;
  }
  refuse(option, text, "expected a size such as 256M or 8G");
}

std::vector<double> parse_numbers(const std::string& option, const std::string& text,
                                  const std::vector<std::size_t>& counts) {
  std::vector<double> numbers;
  for (const std::string_view piece : split(text, ',')) {
    numbers.push_back(parse_number(piece).value_or(NAN));
    if (!std::isfinite(numbers.back()))
      refuse(option, text, fmt::format("'{}' is not a number", piece));
  }
  if (std::find(counts.begin(), counts.end(), numbers.size()) == counts.end()) {
    refuse(option, text,
           fmt::format("expected {} numbers between commas", fmt::join(counts, " or ")));
  }
  return numbers;
}

std::pair<int, int> parse_bins(const std::string& option, const std::string& text, Index most) {
  const std::vector<double> numbers = parse_numbers(option, text, {1, 2});
  for (const double number : numbers) {
    if (number < 1 || number != std::floor(number))
      refuse(option, text, "expected whole numbers from 1 up");
    if (number > static_cast<double>(most)) {
      refuse(option, text,
             fmt::format("that is beyond the limit of 2^{} = {} bins", std::log2(most), most));
    }
  }
  return {static_cast<int>(numbers.front()), static_cast<int>(numbers.back())};
}

int parse_choice(const std::string& option, const std::string& text,
                 const std::vector<std::string>& choices) {
  const auto found = std::find(choices.begin(), choices.end(), text);
  if (found == choices.end())
    refuse(option, text, fmt::format("expected one of {}", fmt::join(choices, ", ")));
  return static_cast<int>(found - choices.begin());
}

std::pair<std::string, std::string> parse_pair(const std::string& option, const std::string& text,
                                               const std::string& form) {
  const std::size_t mark = text.rfind('=');
  if (mark == std::string::npos || mark == 0) refuse(option, text, "expected " + form);
  return {std::string(trim(text.substr(0, mark))), std::string(trim(text.substr(mark + 1)))};
}

std::vector<std::string> parse_fields(const std::string& option, const std::string& text,
                                      std::size_t count) {
  std::vector<std::string> fields = split_arguments(text);
  if (count > 0 && fields.size() != count)
    refuse(option, text, fmt::format("expected {} fields between commas", count));
  if (std::ranges::count(fields, "") > 0) refuse(option, text, "one of the fields is empty");
  return fields;
}

int parse_count(const std::string& option, const std::string& text, int least, int most) {
  const std::optional<Index> count = parse_integer(text);
  if (!count || *count < least || *count > most) {
    refuse(option, text, fmt::format("expected a whole number from {} to {}", least, most));
  }
  return static_cast<int>(*count);
}

AxisPtr parse_dimension(const std::string& option, const std::string& name, const Dataset& data) {
  if (AxisPtr named = data.find_axis(name)) return named;
  std::vector<AxisPtr> in_role;
  std::vector<std::string> names;
  for (const AxisPtr& axis : data.axes) {
    if (role_name(axis->role) == name) in_role.push_back(axis);
    names.push_back(axis->name);
  }
  if (in_role.size() == 1) return in_role[0];
  if (!in_role.empty()) {
    throw UsageError(
        fmt::format("{}: several dimensions have the role {}; name one, such as {} or {}", option,
                    name, in_role[0]->name, in_role[1]->name));
  }
  throw UsageError(
      fmt::format("{}: there is no dimension '{}'.{}", option, name, suggest(name, names)));
}

void parse_cut(const std::string& text, const Dataset& data, Scope& cuts) {
  const auto [name, indices] = parse_pair("--at", text, "DIM=I or DIM=I:J");
  const AxisPtr axis = parse_dimension("--at", name, data);
  check_not_shared(name, *axis, data);
  const std::vector<std::string_view> ends = split(indices, ':');
  const std::optional<Index> first = parse_integer(ends.front());
  const std::optional<Index> last = parse_integer(ends.back());
  if (ends.size() > 2 || !first || !last)
    refuse("--at", text, "expected DIM=I or DIM=I:J, with whole indices");
  if (*first < 0 || *last >= axis->size || *first > *last) {
    refuse("--at", text,
           fmt::format("the indices of {} run from 0 up to {}", axis->name, axis->size - 1));
  }
  if (!cuts.emplace(axis->name, Range{*first, *last - *first + 1}).second) {
    refuse("--at", text, fmt::format("{} is cut twice", axis->name));
  }
}

Brush parse_lasso(const std::string& text) {
  auto [names, vertices] = parse_pair("--lasso", text, "X,Y=x1,y1 x2,y2 x3,y3");
  const std::vector<std::string> fields = parse_fields("--lasso", names, 2);
  Brush lasso{Brush::Shape::lasso, fields[0], fields[1]};
  std::replace_if(
      vertices.begin(), vertices.end(), [](char c) { return c == '\n' || c == '\t'; }, ' ');
  std::string vertex;
  for (const std::string_view word : split(vertices, ' ')) {
    vertex += word;
    if (vertex.empty() || vertex.ends_with(',')) continue;
    const std::vector<double> xy = parse_numbers("--lasso", std::exchange(vertex, ""), {2});
    lasso.points.push_back({xy[0], xy[1]});
  }
  if (lasso.points.size() < 3 || !vertex.empty())
    refuse("--lasso", text, "a polygon needs three whole vertices or more");
  return lasso;
}

Orbit parse_orbit(const std::string& text) {
  const std::vector<double> angles = parse_numbers("--camera", text, {2});
  if (std::abs(angles[1]) > 90) {
    throw UsageError(fmt::format("--camera '{}': the elevation must lie between -90 and 90", text));
  }
  return {std::remainder(angles[0], 360), angles[1]};
}

std::vector<OpacityStop> parse_opacities(const std::string& text) {
  const std::vector<double> all = parse_numbers("--opacity", text, {split(text, ',').size()});
  std::vector<OpacityStop> stops;
  for (const double opacity : all) {
    if (opacity < 0 || opacity > 1) {
      throw UsageError(fmt::format("--opacity '{}': each must lie between 0 and 1", text));
    }
    stops.push_back(
        {static_cast<double>(stops.size()) / std::max<double>(1, all.size() - 1), opacity});
  }
  return stops;
}

}  // namespace sounder::cli
