#include "core/data/seawater_kind.h"

#include "core/base/text.h"

namespace sounder {
namespace {

/// The first five rows are the names that `standard_name_of` returns, in the order of SeawaterKind.
constexpr std::array<std::pair<std::string_view, SeawaterKind>, 11> kStandardNames{{
    {"sea_water_temperature", SeawaterKind::in_situ},
    {"sea_water_potential_temperature", SeawaterKind::potential},
    {"sea_water_conservative_temperature", SeawaterKind::conservative},
    {"sea_water_practical_salinity", SeawaterKind::practical},
    {"sea_water_absolute_salinity", SeawaterKind::absolute},
    {"sea_water_salinity", SeawaterKind::practical},
    {"sea_surface_salinity", SeawaterKind::practical},
    {"sea_water_reference_salinity", SeawaterKind::absolute},
    {"sea_water_preformed_salinity", SeawaterKind::absolute},
    {"sea_water_potential_temperature_at_sea_floor", SeawaterKind::potential},
    // At the surface, in-situ and potential temperature are equal, and potential temperature can be
    // used without a pressure.
    {"sea_surface_temperature", SeawaterKind::potential},
}};

}  // namespace

std::string_view kind_name(SeawaterKind kind) {
  constexpr std::array kNames{"in-situ", "potential", "conservative", "practical", "absolute"};
  return kNames.at(static_cast<std::size_t>(kind));
}

std::string_view standard_name_of(SeawaterKind kind) {
  return kStandardNames.at(static_cast<std::size_t>(kind)).first;
}

std::optional<SeawaterKind> kind_of(const FieldInfo& info) {
  for (const Attribute& attribute : info.attributes) {
    if (attribute.name != "standard_name") continue;
    for (const auto& [name, kind] : kStandardNames) {
      if (to_lower(trim(attribute.value)) == name) return kind;
    }
  }
  return std::nullopt;
}

}  // namespace sounder
