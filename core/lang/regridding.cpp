#include "core/lang/regridding.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/data/units.h"
#include "core/geo/ground.h"
#include "core/geo/regrid/track.h"
#include "core/io/time/periods.h"
#include "core/lang/arithmetic.h"
#include "core/lang/deferred.h"
#include "core/lang/on_mesh.h"
#include "core/lang/staggered.h"
#include "core/lang/units_of.h"

namespace sounder {
namespace {

struct DescriptionField final : Field {
  DescriptionField(FieldInfo info, const Digest& key)
      : Field(std::move(info), Digest::of("description", key).word()) {}

  void read(const Box& /*box*/, void* /*out*/) const override {
    throw std::logic_error("a description was read as a field");
  }
  bool is_computed() const override { return true; }
};

/// A cache key for where a field's cells lie, in space and time.
Digest cells_key(const FieldInfo& info) {
  Digest key = Ground::of(info)->key();
  for (const AxisPtr& axis : info.grid.axes) {
    key.add(coordinate_field(axis)->id(), axis->units, axis->points_down);
    for (const Attribute& own : axis->attributes) key.add(own.name, own.value);
  }
  for (const auto part : kGeometryParts)
    key.add(info.geometry.*part ? (info.geometry.*part)->id() : 0);
  return key;
}

/// A name as it is typed.
std::string typed_name(const std::string& name) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '.';
  };
  const bool plain = std::ranges::all_of(name, is_plain) && std::isdigit(name[0] & 0x7f) == 0;
  return plain ? name : "`" + name + "`";
}

void require_plane(const Expr& values, std::string_view function) {
  require_rows(values, function);
  if (values->grid.find(Role::x) && values->grid.find(Role::y)) return;
  throw UsageError(
      fmt::format("{} needs an x and a y axis, and not {}", function, values->grid.describe()));
}

}  // namespace

bool holds_classes(const Node& node) {
  if (!node.quantity) return false;
  const FieldInfo& info = node.quantity->info();
  const auto lists_flags = [](const Attribute& own) { return own.name.starts_with("flag_"); };
  if (std::ranges::any_of(info.attributes, lists_flags)) return true;
  const std::string names = to_lower(info.name + ' ' + info.long_name);
  const auto names_it = [&](const char* word) { return names.find(word) != std::string::npos; };
  constexpr std::array kWords{"basin",    "categor", "class",  "code",
                              "dominant", "flag",    "region", "type"};
  return info.whole && std::ranges::any_of(kWords, names_it);
}

bool points_east(const Node& component) {
  const FieldInfo info = describe(component);
  const std::string names =
      to_lower(fmt::format("{} {}", attribute(info.attributes, "standard_name"), info.long_name));
  return names.find("eastward") != std::string::npos &&
         names.find("grid_eastward") == std::string::npos;
}

FieldInfo describe(const Node& node) {
  FieldInfo info = node.quantity ? node.quantity->info() : FieldInfo{};
  info.name = node.field        ? node.field->name()
              : node.main_field ? node.main_field->name()
                                : "the field";
  info.grid = node.grid;
  info.precision = node.precision;
  info.whole = false;
  info.geometry = node.main_field ? node.main_field->info().geometry : Geometry{};
  // Drop the attributes that name fields on the source's cells.
  std::erase_if(info.attributes, [](const Attribute& own) {
    return own.name == "coordinates" || own.name == "cell_measures" || own.name == "grid_mapping";
  });
  return info;
}

FieldPtr description_field(FieldInfo info, const Digest& key) {
  return std::make_shared<DescriptionField>(std::move(info), key);
}

Expr defer(Regridding step, std::vector<Expr> operands) {
  step.key.add(step.kind);
  return defer(
      {.kind = Deferred::Kind::regrid, .regridding = std::make_shared<Regridding>(std::move(step))},
      std::move(operands));
}

Expr regrid(const Expr& values, FieldInfo target, const Scope& extent,
            std::optional<RegridMethod> method) {
  FieldInfo info = describe(*values);
  Regridding step;
  step.method =
      method.value_or(holds_classes(*values) ? RegridMethod::nearest : RegridMethod::conservative);
  const RegridPlan& plan = step.plan.emplace(info, std::move(target));
  if (plan.replaced().empty()) return values;
  step.key = Digest::of(step.method, cells_key(plan.from), cells_key(plan.to));
  info.grid = step.grid = plan.grid();
  info.geometry = regridded_geometry(plan, step.method);
  step.extent = values->extent;
  for (const std::string& axis : plan.replaced()) step.extent.erase(axis);
  for (const auto& [axis, range] : extent) {
    if (!step.grid.position(axis) || !step.extent.emplace(axis, range).second) continue;
    step.key.add(axis, range.begin, range.count);
  }
  step.like = description_field(info, Digest::of(step.key, values->key));
  const bool keeps_classes = holds_classes(*values) && step.method == RegridMethod::nearest;
  const Expr result = defer(std::move(step), {values});
  // Publish the result as a field, so that it keeps its legend of classes in maps and files.
  info.whole = keeps_classes && values->quantity->info().whole;
  return keeps_classes ? load(published_field(std::move(info), result)) : result;
}

Expr section_of(const Expr& values, std::string_view track, const Dataset& data,
                std::optional<RegridMethod> method) {
  for (std::string name = "distance";; name += '_') {
    FieldInfo points = track_points(track, describe(*values), data, name);
    const AxisPtr known = data.find_axis(name);
    if (known ? is_same(*known, *points.grid.axes[0]) : !data.find(name))
      return regrid(values, std::move(points), {}, method);
  }
}

Expr lon_lat_grid(double step, const GeoRange& range, const Dataset& data) {
  constexpr double kMostSteps = 1 << 20;
  if (!(range.west < range.east && range.east - range.west <= 360 && range.south >= -90 &&
        range.south < range.north && range.north <= 90))
    throw UsageError("the limits are west, east, south and north, each pair rising, in degrees");
  if (!(step > 0) ||
      std::max(range.east - range.west, range.north - range.south) > step * kMostSteps)
    throw UsageError("the step is in degrees, and may give up to 2^20 cells a side");
  const auto axis = [&](Axis own, double low, double high) {
    own.size = std::max<Index>(1, std::llround((high - low) / step));
    const double width = (high - low) / static_cast<double>(own.size);
    for (Index i = 0; i <= own.size; ++i)
      own.bounds.push_back(low + width * static_cast<double>(i));
    for (Index i = 0; i < own.size; ++i)
      own.values.push_back((own.bounds[i] + own.bounds[i + 1]) / 2);
    const auto is_taken = [&] {
      const AxisPtr known = data.find_axis(own.name);
      return known ? !is_same(*known, own) : data.find(own.name) != nullptr;
    };
    while (is_taken()) own.name += '_';
    return std::make_shared<const Axis>(std::move(own));
  };
  const Grid grid{{axis({"lat", 0, Role::y, "latitude", "degrees_north"}, range.south, range.north),
                   axis({"lon", 0, Role::x, "longitude", "degrees_east"}, range.west, range.east)}};
  const Digest key = Digest::of("lonlat", coordinate_field(grid.axes[0])->id(),
                                coordinate_field(grid.axes[1])->id());
  return view(constant(0), grid, {}, description_field({"the grid", grid}, key));
}

Expr filled(const Expr& values, Index reach) {
  require_plane(values, "fill");
  if (reach == 0) return values;
  if (holds_classes(*values))
    throw UsageError("fill takes means of neighbours, which classes and flags don't have");
  return defer(Regridding{.kind = Regridding::Kind::fill,
                          .key = Digest::of(reach),
                          .grid = values->grid,
                          .extent = values->extent,
                          .like = values->main_field,
                          .reach = reach},
               {values});
}

Expr of_flow(Regridding::Kind kind, Expr u, Expr v) {
  const std::string_view name = kind == Regridding::Kind::divergence ? "divergence" : "vorticity";
  if (lies_on_mesh(u) || lies_on_mesh(v)) return mesh_flow(kind, u, v);
  require_plane(u, name);
  require_plane(v, name);
  Regridding step{.kind = kind, .keeps_quantity = false};
  auto [of_u, of_v] = moves_to_meet(*u, *v);
  if (of_u.size() == 1 && of_v.size() == 1 && of_u[0].side * of_v[0].side != 0 &&
      of_u[0].faces->role != Role::z && of_v[0].faces->role != Role::z) {
    if (of_u[0].faces->role != Role::x)
      throw UsageError(fmt::format("{} takes the flow along x first, and then that along y", name));
    step.moves = {of_u[0], of_v[0]};
  } else {
    meet(u, v);
  }
  const Expr both_on = u + v;
  step.grid = both_on->grid;
  step.extent = both_on->extent;
  FieldInfo info{std::string(name), step.grid, u->precision, std::string(name)};
  info.geometry = describe(*both_on).geometry;
  const std::string units = units_of(u);
  step.key = Digest::of(units, units_of(v));
  step.like = description_field(std::move(info), Digest::of(kind, both_on->key));
  return with_units(defer(std::move(step), {u, v}),
                    conversion(units, "m s-1") ? "s-1" : unit_product(units, "m", -1));
}

std::string regrid_advice(const Node& a, const Node& b) {
  if (!a.main_field || !b.main_field) return "";
  const auto has_points = [](const Node& node) {
    return !node.grid.find(Role::y) && Ground(node.main_field->info()).has_points();
  };
  if (has_points(a) && has_points(b)) return "";
  const std::string first = typed_name(describe(a).name);
  const std::string second = typed_name(describe(b).name);
  for (const auto& [own, other] : {std::pair(&a, &b), std::pair(&b, &a)}) {
    const std::string& name = other == &a ? first : second;
    if (has_points(*own) && own->grid.find(Role::x))
      return fmt::format(". In place of {0}, write section({0}, …) with the same track", name);
    const AxisPtr groups = time_axis_of(own->grid);
    const AxisPtr steps = other->grid.find(Role::time);
    if (first == second && groups && period_of(*groups) && steps && !period_of(*steps)) {
      return fmt::format(
          ". anomaly({0}, by: …) takes each step's group mean away, and regrid(…, like: {0}) puts "
          "the groups on its dates",
          name);
    }
  }
  if (first == second) return "";
  const bool onto_second = has_points(b);
  return fmt::format(". In place of {0}, write regrid({0}, like: {1})",
                     onto_second ? first : second, onto_second ? second : first);
}

}  // namespace sounder
