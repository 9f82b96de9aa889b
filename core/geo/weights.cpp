#include "core/geo/weights.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/error.h"
#include "core/geo/ground.h"
#include "core/geo/vertical.h"

namespace sounder {
namespace {

FieldInfo measure_info(Measure measure) {
  constexpr std::array kNames{"area", "volume", "depth", "thickness", "share"};
  constexpr std::array kUnits{"m2", "m3", "m", "m", ""};
  const std::string name = kNames.at(static_cast<int>(measure));
  return {.name = name, .long_name = "cell " + name, .units = kUnits.at(static_cast<int>(measure))};
}

/// For Measure::volume, the files must state the volume: it isn't derived from area and thickness
/// here.
std::vector<Factor> factors_of(const FieldInfo& info, Measure measure) {
  if (measure == Measure::thickness) return {Vertical(info).thickness()};
  const GroundPtr ground = Ground::of(info);
  if (measure == Measure::area) return ground->area();
  std::vector<Factor> factors;
  if (measure == Measure::volume) factors.push_back(Vertical(info).stated_volume().value());
  if (auto once = ground->counted_once()) factors.push_back(std::move(*once));
  return factors;
}

/// If `measure` can't be had, the error says that the cells lack `wanted`.
FieldPtr measure_field(const FieldInfo& info, Measure measure, Measure wanted) {
  try {
    return product_field(measure_info(measure), info.grid, factors_of(info, measure), measure);
  } catch (const DataError& error) {
    throw DataError(fmt::format("the cells of {} have no {}: {}", info.name,
                                measure_info(wanted).name, error.what()));
  }
}

/// Whether a pass can take a factor as the files have it, which saves a copy in doubles.
bool serves_as_stored(const Factor& factor, const FieldInfo& info) {
  const Geometry& stated = info.geometry;
  const std::vector<AxisPtr>& axes = factor.field->grid().axes;
  std::vector<AxisPtr> in_order = info.grid.axes;
  std::erase_if(in_order, [&](const AxisPtr& axis) { return std::ranges::count(axes, axis) == 0; });
  return factor.scale == 1 && (factor.field == stated.thickness || factor.field == stated.volume) &&
         axes == in_order && factor.field->info().geometry.stagger == Stagger{};
}

}  // namespace

FieldPtr cell_measure(const FieldInfo& info, Measure measure) {
  if (measure == Measure::depth) return Vertical(info).depth();
  return measure == Measure::volume ? cell_volume(info) : measure_field(info, measure, measure);
}

std::vector<FieldPtr> volume_factors(const FieldInfo& info) {
  const auto part = [&](Measure measure) { return measure_field(info, measure, Measure::volume); };
  const Vertical vertical(info);
  if (vertical.has_stated_volume()) {
    const FieldPtr whole = part(Measure::volume);
    const Factor stated = vertical.stated_volume().value();
    if (!serves_as_stored(stated, info)) return {whole};
    return {part(Measure::once), stated.field};
  }
  const FieldPtr area = part(Measure::area);
  const FieldPtr thickness = part(Measure::thickness);
  const Factor stated = vertical.thickness();
  return {area, serves_as_stored(stated, info) ? stated.field : thickness};
}

FieldPtr cell_area(const FieldInfo& info) { return cell_measure(info, Measure::area); }

FieldPtr cell_volume(const FieldInfo& info) {
  if (Vertical(info).has_stated_volume())
    return measure_field(info, Measure::volume, Measure::volume);
  const std::vector<FieldPtr> parts = volume_factors(info);
  return product_field(measure_info(Measure::volume), info.grid,
                       {field_factor(parts[0]), field_factor(parts[1])}, Measure::volume);
}

}  // namespace sounder
