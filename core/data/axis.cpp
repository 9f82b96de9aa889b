#include "core/data/axis.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace sounder {
namespace {

constexpr std::array<std::string_view, 6> kRoleNames{"x", "y", "z", "time", "band", "other"};

}  // namespace

std::string_view role_name(Role role) { return kRoleNames.at(static_cast<std::size_t>(role)); }

std::optional<Role> parse_role(std::string_view name) {
  const auto* found = std::find(kRoleNames.begin(), kRoleNames.end(), name);
  if (found == kRoleNames.end()) return std::nullopt;
  return static_cast<Role>(found - kRoleNames.begin());
}

std::string Axis::label(Index i) const {
  if (!labels.empty() && (role == Role::time || values.empty())) return labels[i];
  // Northings have seven digits.
  const int digits = std::abs(value(i)) >= 1e6 && std::abs(value(i)) < 1e8 ? 8 : 6;
  return fmt::format("{:.{}g}{}{}", value(i), digits, units.empty() ? "" : " ", units);
}

bool Axis::is_monotonic() const {
  const auto holds = [&](auto order) {
    return std::adjacent_find(values.begin(), values.end(),
                              [&](double a, double b) { return !order(a, b); }) == values.end();
  };
  return holds(std::less()) || holds(std::greater());
}

double Axis::edge(Index i) const {
  if (!bounds.empty()) return bounds[i];
  if (size == 1) return value(0) + static_cast<double>(i) - 0.5;
  if (i == 0) return value(0) - (value(1) - value(0)) / 2;
  if (i == size) return value(i - 1) + (value(i - 1) - value(i - 2)) / 2;
  return (value(i - 1) + value(i)) / 2;
}

Index Axis::nearest(double coordinate) const {
  if (values.empty()) {
    return std::llround(std::fmax(0.0, std::fmin(coordinate, static_cast<double>(size - 1))));
  }
  const auto closer = [&](double a, double b) {
    return std::abs(a - coordinate) < std::abs(b - coordinate);
  };
  return std::min_element(values.begin(), values.end(), closer) - values.begin();
}

std::string caption(std::string_view name, std::string_view long_name, std::string_view units) {
  const std::string_view title = long_name.empty() ? name : long_name;
  return units.empty() ? std::string(title) : fmt::format("{} ({})", title, units);
}

}  // namespace sounder
