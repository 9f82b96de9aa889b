#include "core/lang/arithmetic.h"

#include <cmath>

#include "core/base/error.h"
#include "core/lang/builtins/builtin.h"
#include "core/lang/deferred.h"
#include "core/lang/seawater.h"

namespace sounder::lang {
namespace {

template <Op op>
Value elementwise(const Arguments& a) {
  std::vector<Expr> operands;
  operands.reserve(a.values.size());
  for (const Value& value : a.values) operands.push_back(as_number(value));
  return operation(op, std::move(operands));
}

Value clamp(const Arguments& a) { return least(greatest(a[0], a[1]), a[2]); }

Value mix(const Arguments& a) {
  std::vector<Value> ends{a.values[0], a.values[1]};
  if (ends[0].index() != ends[1].index()) ends = {as_color(ends[0]), as_color(ends[1])};
  return channelwise(ends,
                     [&](const std::vector<Expr>& e) { return e[0] * (1 - a[2]) + e[1] * a[2]; });
}

Value density(const Arguments& a) { return sigma0(a[0], a[1]); }

Value nearest_band(const Arguments& a) {
  if (!is_constant(a[0]) || !std::isfinite(a[0]->number))
    throw UsageError("band takes a wavelength in nm");
  for (const FieldPtr& field : a.data.variables) {
    const AxisPtr axis = field->grid().find(Role::band);
    if (!axis || axis->values.empty() || axis->units != "nm" || field->grid().rank() < 2) continue;
    return pinned(load(field), axis->name, axis->nearest(a[0]->number));
  }
  throw UsageError("band needs a cube with wavelengths, and this data set has none");
}

constexpr auto kArithmetic = std::to_array<Builtin>({
    {"abs", "f", "The absolute value", elementwise<Op::abs>},
    {"atan2", "y, x", "The angle of a point, in radians", elementwise<Op::atan2>},
    {"band", "nm", "The band nearest to a wavelength", nearest_band},
    {"ceil", "f", "Rounded up", elementwise<Op::ceil>},
    {"clamp", "f, lo, hi", "Kept between two limits", clamp},
    {"cos", "f", "The cosine of radians", elementwise<Op::cos>},
    {"exp", "f", "e to a power", elementwise<Op::exp>},
    {"floor", "f", "Rounded down", elementwise<Op::floor>},
    {"log", "f", "The natural logarithm", elementwise<Op::log>},
    {"log10", "f", "The logarithm to base 10", elementwise<Op::log10>},
    {"missing", "f", "1 where f is missing, else 0", elementwise<Op::is_missing>},
    {"mix", "a, b, t", "From a at t = 0 to b at t = 1; numbers or colours", mix},
    {"pow", "f, power", "Raised to a power", elementwise<Op::pow>},
    {"round", "f", "The nearest whole number", elementwise<Op::round>},
    {"sigma0", "salinity, temperature", "Potential density less 1000, in kg/m³", density},
    {"sin", "f", "The sine of radians", elementwise<Op::sin>},
    {"sqrt", "f", "The square root", elementwise<Op::sqrt>},
    {"tan", "f", "The tangent of radians", elementwise<Op::tan>},
});

}  // namespace

std::span<const Builtin> arithmetic_builtins() { return kArithmetic; }

}  // namespace sounder::lang
