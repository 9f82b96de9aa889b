#include "core/state/counterparts.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/lang/arithmetic.h"
#include "core/lang/eos80.h"
#include "core/lang/sea_pressure.h"
#include "core/lang/seawater.h"
#include "core/lang/teos10.h"
#include "core/lang/units_of.h"
#include "core/state/variables.h"

namespace sounder {
namespace {

/// The first variable on `grid` that is `wanted`; or null.
template <class Wanted>
FieldPtr variable_on(const Grid& grid, const Dataset& data, Wanted wanted) {
  const auto found = std::ranges::find_if(data.variables, [&](const FieldPtr& own) {
    return same_axes(own->grid(), grid) && wanted(*own);
  });
  return found == data.variables.end() ? nullptr : *found;
}

Expr converted(const Expr& values, const Conversion& by) {
  const Expr scaled = by.scale == 1 ? values : values * by.scale;
  return by.offset == 0 ? scaled : scaled + by.offset;
}

/// The factor that converts a salinity's stored values to absolute salinity in g/kg.
double to_absolute(const Field& salinity) {
  return salinity_scale(salinity.info()) *
         (kind_of(salinity.info()) == SeawaterKind::absolute ? 1 : teos10::kPerPractical);
}

Expr temperature_like(const FieldInfo& like, const Grid& grid, const Dataset& data) {
  const auto kind_in = [](const FieldInfo& info) {
    return kind_of(info).value_or(SeawaterKind::potential);
  };
  const SeawaterKind kind = kind_in(like);
  FieldPtr heat = variable_on(grid, data, [&](const Field& own) {
    return is_sea_temperature(own) && kind_in(own.info()) == kind;
  });
  if (!heat) heat = variable_on(grid, data, is_sea_temperature);
  if (!heat) return nullptr;
  const Expr stored = load(heat);
  const Conversion from_celsius = conversion("degC", like.units).value_or(Conversion());
  const Expr celsius =
      converted(stored, conversion(heat->info().units, "degC").value_or(Conversion()));
  if (kind_in(heat->info()) == kind) return converted(celsius, from_celsius);

  // Salinity matters little here, so the ocean's mean stands in where none was measured.
  const FieldPtr salt = variable_on(grid, data, is_sea_salinity);
  const Expr salinity = salt ? load(salt) : constant(34.7);
  const Expr absolute = salinity * (salt ? to_absolute(*salt) : teos10::kPerPractical);
  Expr result = potential_temperature(salinity, stored, data);
  if (kind == SeawaterKind::conservative)
    result = teos10::conservative_from_potential(absolute, result);
  if (kind == SeawaterKind::in_situ)
    result = eos80::in_situ(absolute / teos10::kPerPractical, result, sea_pressure(stored, data));
  return converted(result, from_celsius);
}

Expr quantity_like(const Field& like, const Grid& grid, const Dataset& data) {
  if (is_sea_temperature(like)) return temperature_like(like.info(), grid, data);
  if (is_sea_salinity(like)) {
    const FieldPtr salt = variable_on(grid, data, is_sea_salinity);
    return salt ? converted(load(salt), {to_absolute(*salt) / to_absolute(like)}) : nullptr;
  }
  const std::string_view standard = attribute(like.info().attributes, "standard_name");
  const FieldPtr same = variable_on(grid, data, [&](const Field& own) {
    const std::string_view stated = attribute(own.info().attributes, "standard_name");
    return stated.empty() || standard.empty() ? bare_name(own) == bare_name(like)
                                              : stated == standard;
  });
  if (!same) return nullptr;
  if (same->info().units.empty() || like.info().units.empty()) return load(same);
  const std::optional<Conversion> by = conversion(same->info().units, like.info().units);
  return by ? converted(load(same), *by) : nullptr;
}

}  // namespace

std::string bare_name(const Field& field) {
  return to_lower(field.name().substr(field.name().find_last_of("./") + 1));
}

Expr counterpart(const Expr& like, const Grid& grid, const Dataset& data) {
  if (is_difference(like)) return nullptr;
  if (like->quantity) {
    try {
      return quantity_like(*like->quantity, grid, data);
    } catch (const UsageError&) {
      return nullptr;  // such as an in-situ temperature with no depth
    }
  }
  std::vector<Expr> operands = like->operands;
  const auto varies = [](const Expr& own) { return !is_constant(own); };
  if (like->kind != Node::Kind::operation || std::ranges::count_if(operands, varies) != 1)
    return nullptr;
  Expr& field = *std::ranges::find_if(operands, varies);
  field = counterpart(field, grid, data);
  return field ? operation(like->op, std::move(operands)) : nullptr;
}

}  // namespace sounder
