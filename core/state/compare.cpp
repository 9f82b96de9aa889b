#include "core/state/compare.h"

#include <fmt/core.h>

#include "core/base/error.h"
#include "core/data/seawater_kind.h"
#include "core/data/units.h"
#include "core/geo/ground.h"
#include "core/geo/vertical.h"
#include "core/lang/lexer.h"
#include "core/lang/parser.h"
#include "core/lang/staggered.h"
#include "core/lang/units_of.h"
#include "core/state/commands.h"
#include "core/state/formulas.h"
#include "core/state/planes.h"
#include "core/state/variables.h"

namespace sounder {
namespace {

std::optional<SeawaterKind> stated_kind(const Expr& value) {
  return value->quantity ? kind_of(value->quantity->info()) : std::nullopt;
}

/// Converts an in-situ temperature to potential temperature, if `other` is a potential temperature
/// and a salinity is available.
std::string match_potential_temperature(const std::string& text, const std::string& other,
                                        const Dataset& data) {
  const Expr value = parse_expression(text, data);
  const std::optional<SeawaterKind> wanted = stated_kind(parse_expression(other, data));
  if (stated_kind(value) != SeawaterKind::in_situ || !wanted || !is_temperature(*wanted) ||
      wanted == SeawaterKind::in_situ) {
    return text;
  }
  const auto pair = hydrography(data.part(data.input_of(value->quantity->name())));
  if (!pair || !same_axes(pair->first->grid(), value->grid)) {
    throw UsageError(
        fmt::format("{} is in situ and {} is not, and no salinity lies on its cells; "
                    "take potential_temperature first",
                    text, other));
  }
  return fmt::format("potential_temperature({}, {})", quote_name(pair->first->name()), text);
}

bool is_table(const Expr& value) { return value->main_field && lies_at_points(*value->main_field); }

bool has_depths(const Expr& value) {
  if (is_table(value)) return Vertical(value->main_field->info()).depth() != nullptr;
  const AxisPtr levels = value->grid.find(Role::z);
  return levels && levels->size > 1;
}

/// Whether a velocity points along a grid that isn't of meridians and parallels, or to the compass.
enum class Component { none, along_curved_grid, to_compass };

Component component_of(const Expr& value) {
  if (!value->quantity) return Component::none;
  const FieldInfo& info = value->quantity->info();
  const std::string stated = "_" + std::string(attribute(info.attributes, "standard_name"));
  const auto says = [&](const char* word) { return stated.find(word) != std::string::npos; };
  if (says("_eastward_") || says("_northward_")) return Component::to_compass;
  const bool along = (says("_x_") || says("_y_")) && (says("velocity") || says("wind"));
  return along && !Ground::of(info)->meridians() ? Component::along_curved_grid : Component::none;
}

/// Throws UsageError if one is a velocity along a curved grid and the other along the compass, or
/// if only one of them varies along some axis other than time.
void check_like_with_like(const std::array<std::string, 2>& given, const Expr& a, const Expr& b) {
  const auto [least, most] = std::minmax({component_of(a), component_of(b)});
  if (least == Component::along_curved_grid && most == Component::to_compass) {
    throw UsageError(
        fmt::format("one of {} and {} points along a curved grid, and the other to the "
                    "east or north; compare speeds",
                    given[0], given[1]));
  }
  for (const AxisPtr& axis : common_grid({a, b}).axes) {
    const bool in_first = a->grid.position(axis->name).has_value();
    if (axis->role == Role::time || axis->size < 2 || (in_first && b->grid.position(axis->name)))
      continue;
    throw UsageError(
        fmt::format("{} varies along {}, and {} doesn't; {}", given.at(in_first ? 0 : 1),
                    axis->name, given.at(in_first ? 1 : 0),
                    axis->role == Role::z ? "give a depth" : "reduce it along that first"));
  }
}

/// The name of a variable that is `text`, or of a formula for it, which is added if need be.
std::string field_for(Document& document, const std::string& text, const std::string& words,
                      const std::string& long_name) {
  const FieldPtr variable = parse_expression(text, *document.data)->field;
  if (variable && quote_name(variable->name()) == text) return variable->name();
  for (const Formula& known : formulas_of(document)) {
    if (known.text == text && document.data->find(known.name)) return known.name;
  }
  constexpr std::size_t kLongest = 32;
  std::string name = field_name_from(words.substr(0, kLongest), *document.data);
  commands::add_formulas({{name, text, "", long_name}}).apply(document);
  return name;
}

void show_comparison(Document& document, const std::array<std::string, 2>& names,
                     const std::string& difference) {
  const auto show = [&](ViewState state) { commands::add_view(std::move(state)).apply(document); };
  SliceState map = SliceState::initial(*document.data);
  map.composite = false;
  map.scale = {};
  for (const int side : {0, 1}) {
    map.variable = names.at(side);
    map.scale.shared_with = names.at(1 - side);
    show(map);
  }
  map.variable = difference;
  map.scale = {.map = "blue-red", .centred = true};
  show(map);
  show(ScatterState{.x = names[1], .y = names[0], .compare = true});
  const FieldPtr field = document.data->find(difference);
  if (lies_at_points(*field) && document.data->find(difference + ":depth")) {
    show(ScatterState{difference, difference + ":depth"});
    document.views.back().title = "The difference by depth";
  }
  // Hold the sliders' axes, so that the statistics cover the same cells as the maps.
  for (const AxisPtr& axis : field->grid().axes) {
    if (has_plane(field->grid()) && axis->role > Role::y && !axis->is_mesh)
      document.navigation.held.insert(axis->name);
  }
}

}  // namespace

std::string ComparedFields::difference() const {
  return as_operand(met[0]) + " - " + as_operand(met[1]);
}

ComparedFields compared_fields(const Comparison& comparison, const Dataset& data) {
  const auto parsed = [&](const std::string& text) { return parse_expression(text, data); };
  const std::array given{as_expression(comparison.first, data),
                         as_expression(comparison.second, data)};
  for (const std::string& text : given) {
    if (parsed(text)->grid.rank() == 0) throw UsageError(text + " is one number, and no field");
  }
  std::array own{match_potential_temperature(given[0], given[1], data),
                 match_potential_temperature(given[1], given[0], data)};
  const std::string units = units_of(parsed(own[0]));
  const std::string others = units_of(parsed(own[1]));
  // It throws if the two can't be compared.
  if (!units.empty() && !others.empty() && in_units(parsed(own[1]), units) &&
      conversion(others, units).value_or(Conversion()) != Conversion()) {
    own[1] = fmt::format("convert({}, \"{}\")", own[1], units);
  }
  const bool on_second = comparison.cells == Comparison::Cells::automatic
                             ? is_table(parsed(own[1])) && !is_table(parsed(own[0]))
                             : comparison.cells == Comparison::Cells::second;
  if (comparison.depth) {
    int with_levels = 0;
    for (std::string& text : own) {
      if (!has_depths(parsed(text))) continue;
      if (is_table(parsed(text)))
        throw UsageError(
            "points with depths are compared at those; for some of them, keep a range");
      text = fmt::format("on_level({0}, depth({0}), {1})", text, *comparison.depth);
      ++with_levels;
    }
    if (with_levels == 0) throw UsageError("a depth is for fields on levels, and neither has any");
  }
  // A reference with one step, such as an annual climatology, holds at every date.
  const AxisPtr steps = parsed(own[1])->grid.find(Role::time);
  const bool is_timeless = steps && steps->size == 1 && !parsed(own[0])->grid.position(steps->name);
  if (is_timeless) own[1] = fmt::format("mean({}, along: time)", own[1]);
  ComparedFields fields{own};
  Expr staggered = parsed(own[0]);
  Expr beside = parsed(own[1]);
  meet(staggered, beside);
  if (!join(staggered->grid, beside->grid)) {
    const int target = on_second ? 1 : 0;
    fields.met.at(1 - target) =
        fmt::format("regrid({}, like: {})", own.at(1 - target),
                    comparison.depth || is_timeless ? own.at(target) : given.at(target));
  }
  parsed(fields.difference());
  Expr a = parsed(fields.met[0]);
  Expr b = parsed(fields.met[1]);
  meet(a, b);
  check_like_with_like(given, a, b);
  return fields;
}

namespace commands {

Command compare(Comparison comparison, bool alone) {
  return {"Compare", [comparison = std::move(comparison), alone](Document& document) {
            const ComparedFields fields = compared_fields(comparison, *document.data);
            const std::string depth = comparison.depth ? fmt::format("{}m", *comparison.depth) : "";
            const std::string at = depth.empty() ? "" : fmt::format(" at {} m", *comparison.depth);
            const std::array given{comparison.first, comparison.second};
            std::array<std::string, 2> names;
            for (const int side : {0, 1}) {
              names.at(side) = field_for(
                  document, fields.met.at(side),
                  given.at(side) + " " + (depth.empty() ? "compared" : depth), given.at(side) + at);
            }
            const std::string difference =
                field_for(document, quote_name(names[0]) + " - " + quote_name(names[1]),
                          "difference", given[0] + " − " + given[1] + at);
            if (alone) document.views.clear();
            show_comparison(document, names, difference);
          }};
}

}  // namespace commands
}  // namespace sounder
