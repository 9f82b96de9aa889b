// Expressions in other units.

#include <fmt/core.h>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/data/seawater_kind.h"
#include "core/data/units.h"
#include "core/lang/arithmetic.h"
#include "core/lang/node.h"
#include "core/lang/units_of.h"
#include "core/lang/walk.h"

namespace sounder {
namespace {

/// Salinities in psu and the like count as g/kg.
std::optional<Conversion> conversion_of_salt(const std::string& from, const std::string& to) {
  if (is_salinity_scale(from) && is_salinity_scale(to)) return Conversion{};
  return conversion(is_salinity_scale(from) ? "g/kg" : from, is_salinity_scale(to) ? "g/kg" : to);
}

bool holds_salinity(const Expr& value) {
  if (!value->quantity) return false;
  const FieldInfo& info = value->quantity->info();
  const std::optional<SeawaterKind> kind = kind_of(info);
  return kind ? !is_temperature(*kind)
              : to_lower(info.name + ' ' + info.long_name).find("salin") != std::string::npos;
}

/// `value` changed by `change`, and still the quantity that it was.
Expr rescaled(const Expr& value, Conversion change, const std::string& units, bool difference) {
  Expr result = value;
  if (change.scale != 1) result = result * change.scale;
  if (change.offset != 0 && !difference) result = result + change.offset;
  // Without a view round it, the result would keep the name and the units of a published field.
  if (result->field) result = view(result, result->grid, result->extent);
  if (!value->quantity || states_only_units(*value->quantity))
    return with_units(result, units, difference);
  FieldInfo info = value->quantity->info();
  info.units = units;
  return as_quantity(result, published_field(std::move(info), result));
}

/// How `value` gets into the units of `other`, where that is what a user would mean.
std::optional<Conversion> implied_conversion(const Expr& value, const Expr& other) {
  if (is_constant(value)) return std::nullopt;
  const std::string from = units_of(value);
  const std::string to = from.empty() ? "" : units_of(other);
  if (to.empty() || from == to) return std::nullopt;
  std::optional<Conversion> change;
  if (from == "1" || to == "1") {
    // Ratios and indices have the units "1" too, and are no angles for that.
    if (holds_salinity(value) && holds_salinity(other)) change = conversion_of_salt(from, to);
    if (from == "%" || to == "%" || from == "percent" || to == "percent")
      change = conversion(from, to);
  } else {
    const bool of_salt = is_salinity_scale(from) && is_salinity_scale(to);
    change = of_salt ? Conversion{} : conversion(from, to);
    if (!change && holds_salinity(value)) change = conversion_of_salt(from, to);
  }
  return change == Conversion{} ? std::nullopt : change;
}

/// A clause that names a variable in `value` that has no units; or "".
std::string missing_units_clause(const Expr& value) {
  for (const Node* node : post_order(value, [](const Node& own) {
         return own.precision_rank != Node::PrecisionRank::condition;
       })) {
    if (node->kind == Node::Kind::field && !node->field->is_computed() &&
        node->field->grid().rank() > 1 && units_of(load(node->field)).empty())
      return fmt::format(": {} states none", node->field->name());
  }
  return "";
}

}  // namespace

Expr in_units(const Expr& value, const std::string& units) {
  const std::string own = units_of(value);
  if (own.empty()) {
    throw UsageError(fmt::format("this has no known units, so it can't be converted to \"{}\"{}",
                                 units, missing_units_clause(value)));
  }
  const std::optional<Conversion> change =
      holds_salinity(value) ? conversion_of_salt(own, units) : conversion(own, units);
  if (!change) throw UsageError(fmt::format(R"("{}" can't be converted to "{}")", own, units));
  return rescaled(value, *change, units, is_difference(value));
}

Expr in_units_of(const Expr& value, const Expr& other) {
  std::optional<Conversion> change = implied_conversion(value, other);
  if (!change) return value;
  // A temperature isn't shifted to the zero of a difference. So if the units differ only in their
  // zero, it stays as it is.
  if (change->offset != 0 && is_difference(other) && !is_difference(value)) {
    if (change->scale == 1) return value;
    throw UsageError(fmt::format("a difference in {} meets a temperature in {}; convert one first",
                                 units_of(other), units_of(value)));
  }
  return rescaled(value, *change, units_of(other), is_difference(value));
}

Expr to_meet(Op op, const Expr& left, const Expr& right) {
  const bool compares = op >= Op::less && op <= Op::not_equal;
  if (!compares && op != Op::add && op != Op::subtract) return right;
  const bool is_computed = !left->quantity || states_only_units(*left->quantity);
  if (!compares && is_celsius_zero(right) && is_computed && is_difference(left) &&
      is_temperature_unit(units_of(left))) {
    throw UsageError(
        "this is a difference of temperatures, whose scales have been matched already; leave out "
        "the 273.15");
  }
  const std::optional<Conversion> change =
      op == Op::add ? implied_conversion(right, left) : std::nullopt;
  if (change && change->offset != 0 && !is_difference(left) && !is_difference(right)) {
    throw UsageError(fmt::format(
        R"(this adds temperatures in {0} and in {1}; write convert(b, "{0}") for the second, or )"
        R"(difference(b) if it is a change of temperature)",
        units_of(left), units_of(right)));
  }
  return in_units_of(right, left);
}

}  // namespace sounder
