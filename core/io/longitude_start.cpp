#include "core/io/longitude_start.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/geo/degrees.h"
#include "core/io/edit.h"
#include "core/io/fields.h"

namespace sounder::io {
namespace {

bool goes_once_round(const Axis& axis) {
  if (axis.role != Role::x || !is_longitude(axis) || axis.size < 2 || !axis.is_monotonic())
    return false;
  const double span = std::abs(axis.edge(axis.size) - axis.edge(0));
  return std::abs(span - 360) < 0.1 * 360 / static_cast<double>(axis.size);
}

void turn_axis(Dataset& dataset, AxisPtr& axis, double west) {
  const Axis& old = *axis;
  // A coordinate that rounding has put just below `west` still comes first.
  const auto turns = [&](Index i) { return 360 * std::floor((old.value(i) - west + 1e-4) / 360); };
  std::vector<Index> order(old.size);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](Index i) { return old.value(i) - turns(i); });
  Axis turned = old;
  for (Index n = 0; n < old.size; ++n) {
    const Index i = order[n];
    turned.values[n] = old.value(i) - turns(i);
    if (old.bounds.empty()) continue;
    turned.bounds[n] = std::min(old.bounds[i], old.bounds[i + 1]) - turns(i);
    turned.bounds[n + 1] = std::max(old.bounds[i], old.bounds[i + 1]) - turns(i);
  }
  std::erase_if(turned.attributes, [](const Attribute& own) {
    return own.name == "actual_range" || own.name.starts_with("valid_");
  });
  axis = std::make_shared<const Axis>(std::move(turned));
  std::map<FieldPtr, FieldPtr> done;
  const std::function<FieldPtr(const FieldPtr&)> change = [&](const FieldPtr& field) {
    const auto position = field ? field->grid().position(axis->name) : std::nullopt;
    if (!position) return field;
    if (done.contains(field)) return done[field];
    const FieldPtr values = picked(field, *position, axis, order);
    FieldInfo info = values->info();
    info.geometry = field->info().geometry;
    for (const auto part : kGeometryParts) info.geometry.*part = change(info.geometry.*part);
    return done[field] = redescribed(values, std::move(info));
  };
  replace_fields(dataset, change);
}

}  // namespace

void start_longitudes_at(Dataset& dataset, double west) {
  for (AxisPtr& axis : dataset.axes) {
    if (goes_once_round(*axis)) turn_axis(dataset, axis, west);
  }
}

}  // namespace sounder::io
