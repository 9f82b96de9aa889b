#include "core/lang/arithmetic.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/error.h"
#include "core/lang/builtins/builtin.h"
#include "core/lang/deferred.h"
#include "core/lang/units_of.h"

namespace sounder::lang {
namespace {

template <Op op>
Value elementwise(const Arguments& a) {
  std::vector<Expr> operands;
  operands.reserve(a.values.size());
  for (const Value& value : a.values) operands.push_back(as_number(value));
  return operation(op, std::move(operands));
}

Value clamp(const Arguments& a) {
  if (is_constant(a[1]) && is_constant(a[2]) && a[1]->number > a[2]->number) {
    throw UsageError("clamp takes its lower limit first: clamp(f, lo, hi)");
  }
  return least(greatest(a[0], a[1]), a[2]);
}

Value mix(const Arguments& a) {
  std::vector<Value> ends{a.values[0], a.values[1]};
  if (ends[0].index() != ends[1].index()) ends = {as_color(ends[0]), as_color(ends[1])};
  return channelwise(ends,
                     [&](const std::vector<Expr>& e) { return e[0] * (1 - a[2]) + e[1] * a[2]; });
}

/// How far from the middle of a band a wavelength may lie, in nm. Beyond the cube's ends that is
/// about the band's own width; between its bands, a tenth of the wavelength will do.
double band_tolerance(const Axis& axis, Index band, double wavelength) {
  std::vector<double> steps = axis.values;
  std::erase_if(steps, [](double own) { return std::isnan(own); });
  std::ranges::sort(steps);
  const bool between = steps.size() > 1 && wavelength > steps.front() && wavelength < steps.back();
  std::adjacent_difference(steps.begin(), steps.end(), steps.begin());
  if (!steps.empty()) steps.erase(steps.begin());
  std::ranges::sort(steps);
  const double usual = steps.empty() ? INFINITY : steps[(steps.size() - 1) / 2];
  const double tenth = axis.value(band) / 10;
  const double width = axis.widths.empty() ? std::min(usual, tenth) : axis.widths[band];
  return std::fmax(width, between ? std::max(tenth, usual / 2) : tenth / 4);
}

Value nearest_band(const Arguments& a) {
  if (!is_constant(a[0]) || !std::isfinite(a[0]->number))
    throw UsageError("band takes a wavelength in nm");
  for (const FieldPtr& field : a.data.variables) {
    const AxisPtr axis = field->grid().find(Role::band);
    if (!axis || axis->values.empty() || axis->units != "nm" || field->grid().rank() < 2) continue;
    const double wanted = a[0]->number;
    const Index band = axis->nearest(wanted);
    if (std::abs(axis->value(band) - wanted) <= band_tolerance(*axis, band, wanted))
      return pinned(load(field), axis->name, band);
    const auto [first, last] = std::ranges::minmax(axis->values);
    throw UsageError(
        fmt::format("no band lies near {:g} nm: the cube covers {:g} to {:g} nm, and its nearest "
                    "band is at {:g}",
                    wanted, first, last, axis->value(band)));
  }
  throw UsageError("band needs a cube with wavelengths, and this data set has none");
}

Value convert(const Arguments& a) {
  const auto* units = std::get_if<std::string>(&a.values[1]);
  if (units == nullptr) throw UsageError(R"(convert takes units in quotes: convert(f, "degC"))");
  return in_units(a[0], *units);
}

Value as_difference(const Arguments& a) { return with_units(a[0], units_of(a[0]), true); }

constexpr auto kArithmetic = std::to_array<Builtin>({
    {"abs", "f", "The absolute value", elementwise<Op::abs>},
    {"atan2", "y, x", "The angle of a point, in radians", elementwise<Op::atan2>},
    {"band", "nm", "The band nearest to a wavelength", nearest_band},
    {"ceil", "f", "Rounded up", elementwise<Op::ceil>},
    {"clamp", "f, lo, hi", "Kept between two limits", clamp},
    {"convert", "f, units", "In other units, such as \"degC\"", convert},
    {"cos", "f", "The cosine of radians", elementwise<Op::cos>},
    {"difference", "f", "The same values, as a change of temperature", as_difference},
    {"exp", "f", "e to a power", elementwise<Op::exp>},
    {"floor", "f", "Rounded down", elementwise<Op::floor>},
    {"log", "f", "The natural logarithm", elementwise<Op::log>},
    {"log10", "f", "The logarithm to base 10", elementwise<Op::log10>},
    {"missing", "f", "1 where f is missing, else 0", elementwise<Op::is_missing>},
    {"mix", "a, b, t", "From a at t = 0 to b at t = 1; numbers or colours", mix},
    {"pow", "f, power", "Raised to a power", elementwise<Op::pow>},
    {"round", "f", "The nearest whole number", elementwise<Op::round>},

    {"sin", "f", "The sine of radians", elementwise<Op::sin>},
    {"sqrt", "f", "The square root", elementwise<Op::sqrt>},
    {"tan", "f", "The tangent of radians", elementwise<Op::tan>},
});

}  // namespace

std::span<const Builtin> arithmetic_builtins() { return kArithmetic; }

}  // namespace sounder::lang
