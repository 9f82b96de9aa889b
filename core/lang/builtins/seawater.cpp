#include "core/lang/seawater.h"

#include "core/lang/arithmetic.h"
#include "core/lang/builtins/builtin.h"
#include "core/lang/stratification.h"
#include "core/lang/units_of.h"

namespace sounder::lang {
namespace {

Value surface_density(const Arguments& a) {
  return with_units(potential_density(a[0], a[1], constant(0), a.data), "kg m-3");
}

Value density_at(const Arguments& a) {
  return with_units(potential_density(a[0], a[1], a[2], a.data), "kg m-3");
}

Value theta(const Arguments& a) {
  const bool at_surface = a.values.size() == 2 || (is_constant(a[2]) && a[2]->number == 0);
  return at_surface ? potential_temperature(a[0], a[1], a.data)
                    : temperature_at(a[0], a[1], a[2], a.data);
}

Value stability(const Arguments& a) { return buoyancy_frequency_squared(a[0], a[1], a.data); }

Value mixed_layer(const Arguments& a) { return mixed_layer_depth(a[0], a[1], a.data); }

constexpr auto kSeawater = std::to_array<Builtin>({
    {"mixed_layer_depth", "salinity, temperature",
     "Where the density is 0.03 kg/m³ above that at 10 m, in metres", mixed_layer},
    {"n2", "salinity, temperature", "The squared buoyancy frequency, in 1/s²", stability},
    {"potential_temperature", "salinity, temperature[, dbar]",
     "The temperature if moved to the surface, or to a pressure, in °C", theta},
    {"sigma", "salinity, temperature, dbar", "Potential density at a pressure, less 1000, in kg/m³",
     density_at},
    {"sigma0", "salinity, temperature", "Potential density less 1000, in kg/m³", surface_density},
});

}  // namespace

std::span<const Builtin> seawater_builtins() { return kSeawater; }

}  // namespace sounder::lang
