#include "core/lang/directions.h"

#include <numbers>

#include "core/base/text.h"
#include "core/lang/arithmetic.h"

namespace sounder {
namespace {

/// By CF's table. A name with a modifier, such as "wind_from_direction standard_error", isn't one.
bool names_direction(std::string_view name) {
  if (name.find(' ') != std::string_view::npos) return false;
  const auto holds = [&](std::string_view part) {
    return name.find(part) != std::string_view::npos;
  };
  if (name.starts_with("tendency_of_") || name.starts_with("change_") || holds("_spread"))
    return false;
  return name.ends_with("_direction") || holds("_direction_at_") || holds("_direction_due_to_") ||
         name.starts_with("direction_of_") || name.ends_with("_azimuth_angle") ||
         name == "platform_course" || name == "platform_orientation";
}

}  // namespace

std::optional<Directions> Directions::of(const Expr& values) {
  if (!values || !values->quantity) return std::nullopt;
  const FieldInfo& info = values->quantity->info();
  if (!names_direction(to_lower(trim(attribute(info.attributes, "standard_name")))))
    return std::nullopt;
  return Directions{to_lower(info.units).starts_with("rad") ? 2 * std::numbers::pi : 360};
}

double Directions::per_radian() const { return turn / (2 * std::numbers::pi); }

Expr Directions::sine(const Expr& values) const { return unary(Op::sin, values / per_radian()); }

Expr Directions::cosine(const Expr& values) const { return unary(Op::cos, values / per_radian()); }

Expr Directions::mean(const Expr& sine, const Expr& cosine) const {
  // Shorter than a float's rounding leaves of two opposite directions.
  constexpr double kShortest = 1e-6;
  return only_where(is_less(constant(kShortest * kShortest), sine * sine + cosine * cosine),
                    wrapped(operation(Op::atan2, {sine, cosine}) * per_radian()));
}

Expr Directions::deviation(const Expr& sine, const Expr& cosine) const {
  const Expr squared = least(sine * sine + cosine * cosine, constant(1));
  return unary(Op::sqrt, 0 - unary(Op::log, squared)) * per_radian();
}

Expr Directions::shortest(const Expr& difference) const {
  return difference - unary(Op::floor, difference / turn + 0.5) * turn;
}

Expr Directions::wrapped(const Expr& values) const {
  // A hair below 0 rounds to a whole turn.
  const Expr own = values - unary(Op::floor, values / turn) * turn;
  return choose(is_less(own, constant(turn)), own, constant(0));
}

}  // namespace sounder
