#include "core/state/variables.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.h"
#include "core/data/seawater_kind.h"
#include "core/lang/lexer.h"
#include "core/lang/parser.h"
#include "core/lang/syntax/syntax.h"
#include "core/state/counterparts.h"
#include "core/state/kept_range.h"

namespace sounder {
namespace {

/// A rank for choosing a variable: the first input's come first, then maps, then the largest.
std::tuple<bool, bool, Index> prominence(const FieldPtr& field, const Dataset& data) {
  return {data.input_of(field->name()).empty(), has_plane(field->grid()),
          cell_count(field->grid().whole())};
}

/// Whether the field is a sea temperature or salinity, by its standard name; or, if it has none, by
/// one of `names`.
bool is_seawater(const Field& field, bool temperature,
                 std::initializer_list<std::string_view> names) {
  if (const auto kind = kind_of(field.info())) return is_temperature(*kind) == temperature;
  const std::string_view stated = attribute(field.info().attributes, "standard_name");
  for (const std::string_view other : {"ice", "air", "snow", "soil", "land"}) {
    if (stated.find(other) != std::string_view::npos) return false;
  }
  if (stated.starts_with("sea_") && stated.ends_with(temperature ? "_temperature" : "_salinity"))
    return true;
  const std::string name = to_lower(field.name().substr(field.name().find_last_of("/.") + 1));
  return std::ranges::find(names, name) != names.end();
}

}  // namespace

bool has_plane(const Grid& grid) { return grid.horizontal().rank() > 0; }

bool same_axes(const Grid& a, const Grid& b) {
  return a.rank() == b.rank() &&
         std::all_of(a.axes.begin(), a.axes.end(),
                     [&](const AxisPtr& axis) { return b.position(axis->name).has_value(); });
}

FieldPtr best_variable(const Dataset& data, const std::function<bool(const Field&)>& wanted) {
  FieldPtr best;
  for (const FieldPtr& field : data.variables) {
    if (wanted(*field) && (!best || prominence(field, data) > prominence(best, data))) best = field;
  }
  return best;
}

bool is_sea_salinity(const Field& field) {
  return is_seawater(field, false,
                     {"salt", "salinity", "so", "sal", "psal", "s_an", "vosaline", "ocn_sal",
                      "ocn_sur_sal", "soce", "sss", "sos"});
}

bool is_sea_temperature(const Field& field) {
  return is_seawater(field, true,
                     {"temp", "temperature", "thetao", "theta", "ptemp", "t_an", "votemper",
                      "ocn_temp", "ocn_sur_temp", "toce", "sst", "tos"});
}

std::optional<std::pair<FieldPtr, FieldPtr>> hydrography(const Dataset& data) {
  const FieldPtr salinity = best_variable(data, is_sea_salinity);
  if (!salinity) return std::nullopt;
  const FieldPtr temperature = best_variable(data, [&](const Field& field) {
    return data.input_of(field.name()) == data.input_of(salinity->name()) &&
           same_axes(field.grid(), salinity->grid()) && is_sea_temperature(field);
  });
  if (!temperature) return std::nullopt;
  return std::pair(salinity, temperature);
}

FieldPtr main_variable(const Dataset& data) {
  if (data.cube) return data.cube;
  const FieldPtr best = best_variable(data, [](const Field&) { return true; });
  const auto pair = hydrography(data);
  return pair && data.input_of(pair->second->name()) == data.input_of(best->name()) ? pair->second
                                                                                    : best;
}

std::string partner_of(const std::string& text, const Dataset& data) {
  const FieldPtr field = data.find(text);
  const auto likeness = [&](const FieldPtr& other) {
    const auto stated = [](const Field& own) {
      return attribute(own.info().attributes, "standard_name");
    };
    const bool alike = field && (bare_name(*other) == bare_name(*field) ||
                                 (is_sea_salinity(*field) && is_sea_salinity(*other)) ||
                                 (is_sea_temperature(*field) && is_sea_temperature(*other)) ||
                                 (!stated(*field).empty() && stated(*other) == stated(*field)));
    return std::tuple(other != field, data.input_of(other->name()) != data.input_of(text), alike,
                      !other->is_computed());
  };
  const auto best = std::ranges::max_element(data.variables, {}, likeness);
  return best == data.variables.end() || *best == field ? "" : (*best)->name();
}

std::string as_expression(const std::string& text, const Dataset& data) {
  return data.find(text) ? quote_name(text) : text;
}

std::string as_operand(const std::string& expression) {
  const lang::Term::Kind kind = lang::parse_term(expression).kind;
  const bool is_whole = kind == lang::Term::Kind::name || kind == lang::Term::Kind::call;
  return is_whole ? expression : "(" + expression + ")";
}

AxisPtr stack_axis(const Dataset& data, const FieldPtr& field) {
  if (field == data.cube) return field->grid().axes[0];
  return field && has_plane(field->grid()) ? field->grid().find(Role::band) : nullptr;
}

std::string band_text(const Dataset& data, const FieldPtr& cube, Index band) {
  if (cube != data.cube) return fmt::format("{}[:, :, {}]", quote_name(cube->name()), band);
  const auto own = own_band_names(*cube->grid().axes[0]);
  return own.empty() ? band_name(band) : own[band];
}

std::vector<std::string> comparable_fields(const Dataset& data, const Scope& cuts) {
  std::vector<std::string> names;
  const FieldPtr cube = main_variable(data);
  if (const AxisPtr stack = cube ? stack_axis(data, cube) : nullptr; stack && stack->size > 1) {
    const Range bands = kept_range(cuts, *stack);
    for (Index b = bands.begin; b < bands.end(); ++b) names.push_back(band_text(data, cube, b));
    return names;
  }
  for (const FieldPtr& field : data.variables) {
    if (cell_count(field->grid().whole()) > 1) names.push_back(field->name());
  }
  return names;
}

}  // namespace sounder
