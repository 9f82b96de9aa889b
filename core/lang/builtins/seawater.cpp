#include "core/lang/seawater.h"

#include "core/lang/builtins/builtin.h"

namespace sounder::lang {
namespace {

Value surface_density(const Arguments& a) {
  return potential_density(a[0], a[1], constant(0), a.data);
}

Value density_at(const Arguments& a) { return potential_density(a[0], a[1], a[2], a.data); }

Value theta(const Arguments& a) { return potential_temperature(a[0], a[1], a.data); }

constexpr auto kSeawater = std::to_array<Builtin>({
    {"potential_temperature", "salinity, temperature",
     "The temperature if raised to the surface, in °C", theta},
    {"sigma", "salinity, temperature, dbar", "Potential density at a pressure, less 1000, in kg/m³",
     density_at},
    {"sigma0", "salinity, temperature", "Potential density less 1000, in kg/m³", surface_density},
});

}  // namespace

std::span<const Builtin> seawater_builtins() { return kSeawater; }

}  // namespace sounder::lang
