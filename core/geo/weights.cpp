#include "core/geo/weights.h"

#include <fmt/core.h>

#include "core/base/error.h"
#include "core/geo/ground.h"
#include "core/geo/vertical.h"

namespace sounder {
namespace {

std::vector<Factor> volume_factors(const FieldInfo& info) {
  const GroundPtr ground = Ground::of(info);
  const Vertical vertical(info);
  if (auto stated = vertical.stated_volume()) {
    std::vector factors{std::move(*stated)};
    if (auto once = ground->counted_once()) factors.push_back(std::move(*once));
    return factors;
  }
  std::vector<Factor> factors = ground->area();
  factors.push_back(vertical.thickness());
  return factors;
}

}  // namespace

FieldPtr cell_measure(const FieldInfo& info, Measure measure) {
  if (measure == Measure::depth) return Vertical(info).depth();
  const bool flat = measure == Measure::area;
  const std::string name = flat ? "area" : "volume";
  try {
    return product_field({.name = name, .long_name = "cell " + name, .units = flat ? "m2" : "m3"},
                         info.grid, flat ? Ground::of(info)->area() : volume_factors(info),
                         measure);
  } catch (const DataError& error) {
    throw DataError(fmt::format("the cells of {} have no {}: {}", info.name, name, error.what()));
  }
}

FieldPtr cell_area(const FieldInfo& info) { return cell_measure(info, Measure::area); }
FieldPtr cell_volume(const FieldInfo& info) { return cell_measure(info, Measure::volume); }

}  // namespace sounder
