#include "core/lang/seawater.h"

#include <fmt/core.h>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/lang/deferred.h"
#include "core/lang/eos80.h"
#include "core/lang/node.h"
#include "core/lang/sea_pressure.h"
#include "core/lang/teos10.h"
#include "core/lang/units_of.h"
#include "core/lang/walk.h"

namespace sounder {
namespace {

/// The fields whose values go into `expr`, other than through conditions.
std::vector<FieldPtr> quantities_in(const Expr& expr) {
  std::vector<FieldPtr> fields;
  post_order(expr, [&](const Node& node) {
    if (node.precision_rank == Node::PrecisionRank::condition) return false;
    if (!node.quantity || states_only_units(*node.quantity)) return true;
    fields.push_back(node.quantity);
    return false;
  });
  return fields;
}

/// Arithmetic keeps the kind of the temperatures, or of the salinities, that go into it.
SeawaterKind kind_in(const Expr& expr, SeawaterKind unstated) {
  std::optional<SeawaterKind> found;
  for (const FieldPtr& field : quantities_in(expr)) {
    const std::optional<SeawaterKind> kind = kind_of(field->info());
    const std::string_view name = attribute(field->info().attributes, "standard_name");
    if (!kind && field == expr->quantity &&
        (name.starts_with("sea_ice_") || name.starts_with("air_"))) {
      throw UsageError(fmt::format("{0} is {1}, and not the sea's; if it is, say --kind {0}={2}",
                                   field->name(), name, kind_name(unstated)));
    }
    if (!kind || is_temperature(*kind) != is_temperature(unstated)) continue;
    if (found && found != kind) {
      throw UsageError(fmt::format("this mixes {} and {} {}", kind_name(*found), kind_name(*kind),
                                   is_temperature(*kind) ? "temperature" : "salinity"));
    }
    found = kind;
  }
  return found.value_or(unstated);
}

/// Positive for what looks like a temperature, and negative for a salinity.
int temperature_votes(const Expr& expr) {
  int votes = 0;
  for (const FieldPtr& field : quantities_in(expr)) {
    const FieldInfo& info = field->info();
    const std::string name = to_lower(info.name + ' ' + info.long_name);
    if (const std::optional<SeawaterKind> kind = kind_of(info)) {
      votes += is_temperature(*kind) ? 1 : -1;
    } else if (conversion(info.units, "degC")) {
      ++votes;
    } else {
      votes += static_cast<int>(name.find("temp") != std::string::npos) -
               static_cast<int>(name.find("sal") != std::string::npos);
    }
  }
  return votes;
}

/// Salinity and temperature in the units of the formulas, with the salinity on the scale of the
/// equation of state that applies.
struct Water {
  Seawater kinds;
  Expr salinity;
  Expr celsius;

  Water(const Expr& salt, const Expr& temperature)
      : kinds(salt, temperature),
        salinity(kinds.salinity(salt)),
        celsius(kinds.celsius(temperature)) {
    if (kinds.is_teos10() && kinds.salinity_kind() == SeawaterKind::practical)
      salinity = salinity * teos10::kPerPractical;
  }

  Expr potential(const Expr& temperature, const Dataset& data) const {
    if (kinds.temperature_kind() == SeawaterKind::potential) return celsius;
    if (kinds.temperature_kind() == SeawaterKind::conservative)
      return teos10::potential_from_conservative(salinity, celsius);
    const Expr dbar = sea_pressure(temperature, data);
    return kinds.is_teos10() ? teos10::potential_from_in_situ(salinity, celsius, dbar)
                             : celsius - eos80::cooling(salinity, celsius, dbar);
  }
};

}  // namespace

Seawater::Seawater(const Expr& salinity, const Expr& temperature)
    : salinity_kind_(kind_in(salinity, SeawaterKind::practical)),
      temperature_kind_(kind_in(temperature, SeawaterKind::potential)) {
  if (are_swapped(salinity, temperature))
    throw UsageError("the salinity comes first, and then the temperature");
  if (temperature->quantity) to_celsius_ = conversion(temperature->quantity->info().units, "degC");
  if (salinity->quantity) salinity_scale_ = salinity_scale(salinity->quantity->info());
}

double salinity_scale(const FieldInfo& info) {
  // Practical salinity has the units "1", and is no mass fraction for that.
  const std::string units = to_lower(info.units);
  if (units.starts_with("msu")) return 1000;
  if (units.find('g') == std::string::npos) return 1;
  return std::round(conversion(info.units, "g/kg").value_or(Conversion()).scale) == 1000 ? 1000 : 1;
}

bool Seawater::are_swapped(const Expr& salinity, const Expr& temperature) {
  const int first = temperature_votes(salinity);
  const int second = temperature_votes(temperature);
  return first >= 0 && second <= 0 && first > second;
}

bool Seawater::is_teos10() const {
  return salinity_kind_ == SeawaterKind::absolute ||
         temperature_kind_ == SeawaterKind::conservative;
}

template <class T>
T Seawater::salinity(const T& stored) const {
  return salinity_scale_ == 1 ? stored : stored * salinity_scale_;
}

template <class T>
T Seawater::celsius(const T& stored) const {
  if (to_celsius_) {
    const T scaled = to_celsius_->scale == 1 ? stored : stored * to_celsius_->scale;
    return to_celsius_->offset == 0 ? scaled : scaled + to_celsius_->offset;
  }
  // No sea is at 150 °C or at 150 K, so the values themselves show which scale they are on.
  constexpr double kParting = 150;
  if constexpr (std::is_same_v<T, Expr>) {
    return choose(is_less(stored, constant(kParting)), stored, stored - 273.15);
  } else {
    return stored < kParting ? stored : stored - 273.15;
  }
}

template double Seawater::salinity(const double&) const;
template double Seawater::celsius(const double&) const;

double Seawater::surface_sigma(double salinity, double celsius) const {
  if (!is_teos10()) return eos80::surface_sigma(salinity, celsius);
  if (salinity_kind_ == SeawaterKind::practical) salinity *= teos10::kPerPractical;
  if (temperature_kind_ != SeawaterKind::conservative)
    celsius = teos10::conservative_from_potential(salinity, celsius);
  return teos10::sigma(salinity, celsius, 0.0);
}

Parcel Parcel::of(const Expr& salinity, const Expr& temperature, const Dataset& data) {
  const Water water(salinity, temperature);
  if (water.kinds.temperature_kind() == SeawaterKind::conservative)
    return {water.salinity, water.celsius, true};
  const Expr theta = water.potential(temperature, data);
  if (!water.kinds.is_teos10()) return {water.salinity, theta, false};
  return {water.salinity, teos10::conservative_from_potential(water.salinity, theta), true};
}

Expr Parcel::sigma(const Expr& dbar) const {
  if (is_teos10) return teos10::sigma(salinity, heat, dbar);
  if (is_constant(dbar) && dbar->number == 0) return eos80::surface_sigma(salinity, heat);
  return eos80::sigma(salinity, eos80::in_situ(salinity, heat, dbar), dbar);
}

Expr potential_density(const Expr& salinity, const Expr& temperature, const Expr& dbar,
                       const Dataset& data) {
  return Parcel::of(salinity, temperature, data).sigma(dbar);
}

Expr temperature_at(const Expr& salinity, const Expr& temperature, const Expr& dbar,
                    const Dataset& data) {
  const Water water(salinity, temperature);
  const Expr theta = water.potential(temperature, data);
  if (!water.kinds.is_teos10())
    return with_units(eos80::in_situ(water.salinity, theta, dbar), "degC");
  // Each round leaves a thirtieth of the error, and the first guess is good to a hundredth of a
  // degree.
  const Expr guess = eos80::in_situ(water.salinity, theta, dbar);
  return with_units(guess + theta - teos10::potential_from_in_situ(water.salinity, guess, dbar),
                    "degC");
}

Expr potential_temperature(const Expr& salinity, const Expr& temperature, const Dataset& data) {
  Expr theta = Water(salinity, temperature).potential(temperature, data);
  if (is_constant(theta)) return theta;
  const FieldInfo info{
      .name = "potential_temperature",
      .long_name = "potential temperature",
      .units = "degC",
      .attributes = {{"standard_name", std::string(standard_name_of(SeawaterKind::potential))}}};
  return as_quantity(theta, published_field(info, theta));
}

}  // namespace sounder
