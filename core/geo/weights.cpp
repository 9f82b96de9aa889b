#include "core/geo/weights.h"

#include <fmt/core.h>

#include "core/base/error.h"
#include "core/geo/ground.h"
#include "core/geo/vertical.h"

namespace sounder {
namespace {

std::string_view measure_name(Measure measure) {
  return std::array{"area", "volume", "depth", "thickness"}.at(static_cast<int>(measure));
}

std::vector<Factor> factors_of(const FieldInfo& info, Measure measure) {
  const Vertical vertical(info);
  if (measure == Measure::thickness) return {vertical.thickness()};
  const GroundPtr ground = Ground::of(info);
  if (measure == Measure::area) return ground->area();
  if (auto stated = vertical.stated_volume()) {
    std::vector factors{std::move(*stated)};
    if (auto once = ground->counted_once()) factors.push_back(std::move(*once));
    return factors;
  }
  std::vector<Factor> factors = ground->area();
  factors.push_back(vertical.thickness());
  return factors;
}

/// `wanted` is what an error says is lacking.
FieldPtr measure_field(const FieldInfo& info, Measure measure, std::string_view wanted) {
  constexpr std::array kUnits{"m2", "m3", "m", "m"};
  const std::string name(measure_name(measure));
  const FieldInfo own{
      .name = name, .long_name = "cell " + name, .units = kUnits.at(static_cast<int>(measure))};
  try {
    return product_field(own, info.grid, factors_of(info, measure), measure);
  } catch (const DataError& error) {
    throw DataError(fmt::format("the cells of {} have no {}: {}", info.name, wanted, error.what()));
  }
}

}  // namespace

FieldPtr cell_measure(const FieldInfo& info, Measure measure) {
  if (measure == Measure::depth) return Vertical(info).depth();
  return measure_field(info, measure, measure_name(measure));
}

std::vector<FieldPtr> volume_factors(const FieldInfo& info) {
  if (Vertical(info).has_stated_volume()) return {cell_volume(info)};
  return {measure_field(info, Measure::area, "volume"),
          measure_field(info, Measure::thickness, "volume")};
}

FieldPtr cell_area(const FieldInfo& info) { return cell_measure(info, Measure::area); }
FieldPtr cell_volume(const FieldInfo& info) { return cell_measure(info, Measure::volume); }

}  // namespace sounder
