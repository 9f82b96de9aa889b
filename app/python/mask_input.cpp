#include "app/python/mask_input.h"

#include <fmt/core.h>

#include <cmath>

#include "core/base/error.h"
#include "core/cluster/catalogue.h"
#include "core/io/fields.h"
#include "core/io/time/time_axis.h"
#include "core/state/variables.h"

namespace sounder {
namespace {

/// An axis without coordinates matches any axis of its size. A date may lie anywhere within its
/// step, since the readers round dates, and move the dates of means to the middle of their period.
bool has_same_steps(const Axis& mask, const Axis& data) {
  if (mask.size != data.size) return false;
  if (mask.values.empty() || data.values.empty()) return true;
  const auto from = time_units(mask.units, mask.attributes);
  const auto to = time_units(data.units, data.attributes);
  for (Index i = 0; i < mask.size; ++i) {
    const double own =
        from && to ? to->value(from->instant(mask.value(i)).value_or(0)) : mask.value(i);
    const double slack =
        from && to ? 0.55 * std::abs(data.edge(i + 1) - data.edge(i)) : 1e-6 * std::abs(own);
    if (!(std::abs(own - data.value(i)) <= slack)) return false;
  }
  return true;
}

/// The axes of `whole` that match the mask's, in the mask's order; none unless all of them match.
std::optional<Grid> matching_axes(const Grid& mask, const Grid& whole) {
  Grid own;
  for (const AxisPtr& axis : mask.axes) {
    const auto at = whole.position(axis->name);
    if (!at || !has_same_steps(*axis, *whole.axes[*at])) return std::nullopt;
    own.axes.push_back(whole.axes[*at]);
  }
  return own;
}

}  // namespace

Input mask_input(const std::string& name, const std::string& path, const Dataset& data) {
  const Source source{.paths = {path}};
  const FieldPtr mask = open_dataset(source)->find("mask");
  if (!mask) throw DataError(path + ": it holds no mask");
  const FieldPtr like = best_variable(
      data, [&](const Field& own) { return matching_axes(mask->grid(), own.grid()).has_value(); });
  if (!like) {
    throw UsageError(fmt::format(
        "no variable has the mask's dimensions ({}) with its coordinates, in their order",
        mask->grid().describe()));
  }
  FieldInfo info{.name = "mask",
                 .grid = matching_axes(mask->grid(), like->grid()).value(),
                 .precision = mask->precision()};
  if (io::lies_within(like->grid().horizontal(), info.grid)) {
    info.geometry = like->info().geometry;
    // Parts of the geometry along an axis of the variable that the mask lacks are dropped. The axis
    // of the corners doesn't count, since the variable lacks it too.
    for (const auto part : kGeometryParts) {
      const FieldPtr own = info.geometry.*part;
      const auto is_absent = [&](const AxisPtr& axis) {
        return like->grid().position(axis->name) && !info.grid.position(axis->name);
      };
      if (own && std::ranges::any_of(own->grid().axes, is_absent)) info.geometry.*part = nullptr;
    }
  }
  Dataset own{.paths = {path}};
  own.axes = info.grid.axes;
  own.variables = {io::redescribed(mask, std::move(info))};
  return {name, source,
          cluster::Catalogue::enter(cluster::Origin::of(source),
                                    std::make_shared<const Dataset>(std::move(own)))};
}

}  // namespace sounder
