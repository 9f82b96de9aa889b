#include "core/lang/units_of.h"

#include <algorithm>
#include <stdexcept>

#include "core/base/text.h"
#include "core/data/units.h"
#include "core/geo/degrees.h"
#include "core/geo/ground.h"
#include "core/geo/vertical.h"
#include "core/lang/arithmetic.h"
#include "core/lang/deferred.h"
#include "core/lang/node.h"
#include "core/lang/walk.h"

namespace sounder {
namespace {

constexpr std::string_view kDifference = "temperature: difference";

struct Units {
  /// "" is unknown, and "1" is none.
  std::string text;
  bool is_difference = false;
};

struct UnitsField final : Field {
  explicit UnitsField(const Units& units)
      : Field({.name = "the expression",
               .units = units.text,
               .attributes = {
                   {"units_metadata", std::string(units.is_difference ? kDifference : "")}}}) {}

  void read(const Box& /*box*/, void* /*out*/) const override {
    throw std::logic_error("a field that only states units was read");
  }
};

Units stated_units(const FieldInfo& info) {
  // CF lets a pure number go without units.
  if (info.units.empty() && attribute(info.attributes, "standard_name").ends_with("_fraction"))
    return {"1"};
  const std::string_view stated = attribute(info.attributes, "units_metadata");
  if (!stated.empty() || !is_temperature_unit(info.units))
    return {info.units, stated == kDifference};
  const std::string words = to_lower(info.name + ' ' + info.long_name + ' ')
                                .append(attribute(info.attributes, "standard_name"));
  const auto says = [&](const char* word) { return words.find(word) != std::string::npos; };
  // A bias-corrected temperature is no bias.
  return {info.units, !says("correct") && !says("adjust") &&
                          std::ranges::any_of(std::array{"anom", "difference", "error", "bias",
                                                         "deviation", "increment", "uncertainty"},
                                              says)};
}

/// Halving a sum keeps its units. Most other factors change them, or have units of their own.
bool is_plain_factor(double number) {
  const double whole = std::max(std::abs(number), 1 / std::abs(number));
  return whole <= 4 && whole == std::round(whole);
}

Units units_of_sum(const Node& node, const Units& a, const Units& b) {
  const bool subtracts = node.op == Op::subtract;
  if (const std::size_t since = a.text.find(" since "); since != std::string::npos)
    return {subtracts && a.text == b.text ? a.text.substr(0, since) : ""};
  if (b.text.find(" since ") != std::string::npos) return {};
  for (const int side : {1, 0}) {
    const Expr& number = node.operands[side];
    const Units& other = side == 1 ? a : b;
    if (!is_constant(number)) continue;
    if (!is_celsius_zero(number) || !is_temperature_unit(other.text) || other.is_difference)
      return other;
    const bool lowers = subtracts != (number->number < 0);
    if (conversion(other.text, lowers ? "K" : "degC") != Conversion{}) return {};
    return {lowers ? "degC" : "K"};
  }
  if (a.text.empty() || b.text.empty()) return {};
  const bool is_relative = a.is_difference || b.is_difference;
  const std::optional<Conversion> change = conversion(b.text, a.text);
  const bool alike = (change && change->scale == 1 && (change->offset == 0 || is_relative)) ||
                     (is_salinity_scale(a.text) && is_salinity_scale(b.text));
  if (!alike) return {};
  if (a.is_difference != b.is_difference) return a.is_difference ? b : a;
  return {a.text, a.is_difference || (subtracts && is_temperature_unit(a.text))};
}

Units units_of_product(const Node& node, const Units& a, const Units& b) {
  const bool divides = node.op == Op::divide;
  const Expr& left = node.operands[0];
  const Expr& right = node.operands[1];
  if (is_constant(right)) return is_plain_factor(right->number) ? a : Units{};
  if (is_constant(left) && !is_plain_factor(left->number)) return {};
  if (!divides && (is_constant(left) || a.text == "1")) return b;
  if (b.text == "1" && !is_constant(left)) return a;
  return {unit_product(is_constant(left) ? "1" : a.text, b.text, divides ? -1 : 1),
          a.is_difference || b.is_difference};
}

Units units_of_operation(const Node& node, const std::vector<Units>& parts) {
  switch (node.op) {
    case Op::add:
    case Op::subtract: return units_of_sum(node, parts[0], parts[1]);
    case Op::multiply:
    case Op::divide: return units_of_product(node, parts[0], parts[1]);
    case Op::remainder:
    case Op::negate:
    case Op::abs:
    case Op::floor:
    case Op::ceil:
    case Op::round: return parts[0];
    case Op::sqrt: return {unit_product("1", parts[0].text, 0.5), parts[0].is_difference};
    case Op::pow:
      if (!is_constant(node.operands[1])) return {};
      return {unit_product("1", parts[0].text, node.operands[1]->number), parts[0].is_difference};
    case Op::min:
    case Op::max:
    case Op::choose: {
      const std::size_t last = parts.size() - 1;
      if (is_constant(node.operands[last - 1])) return parts[last];
      const bool agree = is_constant(node.operands[last]) ||
                         conversion(parts[last].text, parts[last - 1].text) == Conversion{};
      return agree ? parts[last - 1] : Units{};
    }
    default: return {};
  }
}

/// The units of a node, if they don't depend on its operands.
std::optional<Units> own_units(const Node& node) {
  if (node.precision_rank == Node::PrecisionRank::condition) return Units{"1"};
  if (node.quantity && (!node.field || !node.quantity->info().units.empty()))
    return stated_units(node.quantity->info());
  if (node.kind == Node::Kind::field) return stated_units(node.field->info());
  if (node.kind == Node::Kind::operation || node.kind == Node::Kind::view) return std::nullopt;
  return Units{};
}

Units worked_out(const Expr& expr) {
  std::unordered_map<const Node*, Units> known;
  const auto of = [&](const Expr& own) {
    const auto found = known.find(own.get());
    return found != known.end() ? found->second : own_units(*own).value_or(Units{});
  };
  for (const Node* node : post_order(expr, [](const Node& own) { return !own_units(own); })) {
    std::vector<Units> parts;
    for (const Expr& operand : node->operands) parts.push_back(of(operand));
    Units units = node->kind == Node::Kind::view ? parts[0] : units_of_operation(*node, parts);
    if (units.text.empty() && node->field) units = stated_units(node->field->info());
    known[node] = std::move(units);
  }
  return of(expr);
}

/// The units in the denominator of a derivative of `array` along the axis `name`.
std::string step_units(const Expr& array, const std::string& name) {
  const Axis& axis = *array->grid.axes[array->grid.position(name).value()];
  const FieldInfo like = array->main_field ? array->main_field->info() : FieldInfo();
  const bool is_placed = axis.role == Role::z
                             ? Vertical(like).follows_terrain()
                             : is_geographic(like) || is_longitude(axis) || is_latitude(axis);
  return is_placed || in_metres(axis.units) ? "m" : axis.units;
}

Units units_after(const Deferred& step, const std::vector<Expr>& operands) {
  Units own = worked_out(operands[0]);
  if (own.text.empty() || own.text.find(" since ") != std::string::npos) return {};
  switch (step.kind) {
    case Deferred::Kind::statistic:
      if (step.statistic == Statistic::count) return {};
      own.is_difference |= step.statistic == Statistic::deviation && is_temperature_unit(own.text);
      return own;
    case Deferred::Kind::index: return {};
    case Deferred::Kind::filter: return step.filter.averages() ? own : Units{};
    case Deferred::Kind::derivative:
    case Deferred::Kind::gradient: {
      const std::string per = step_units(operands[0], step.axis);
      for (const std::string& axis : step.more_axes) {
        if (step_units(operands[0], axis) != per) return {};
      }
      return {unit_product(own.text, per, -1), own.is_difference || is_temperature_unit(own.text)};
    }
    default: return own;
  }
}

}  // namespace

std::string units_of(const Expr& expr) {
  std::string text = worked_out(expr).text;
  return text == "1" && (!expr->quantity || states_only_units(*expr->quantity)) ? "" : text;
}

bool is_difference(const Expr& expr) { return worked_out(expr).is_difference; }

Expr with_units(const Expr& value, std::string units, bool difference) {
  if (is_constant(value)) return value;
  return as_quantity(value, std::make_shared<UnitsField>(Units{std::move(units), difference}));
}

bool states_only_units(const Field& field) {
  return dynamic_cast<const UnitsField*>(&field) != nullptr;
}

FieldPtr units_of_step(const Deferred& step, const std::vector<Expr>& operands) {
  const Units units = units_after(step, operands);
  return units.text.empty() || units.text == "1" ? nullptr : std::make_shared<UnitsField>(units);
}

bool is_celsius_zero(const Expr& expr) {
  return is_constant(expr) && std::abs(expr->number) >= 273 && std::abs(expr->number) <= 273.2;
}

}  // namespace sounder
