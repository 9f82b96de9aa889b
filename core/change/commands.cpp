#include "core/state/commands.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "core/change/definition.h"
#include "core/lang/lexer.h"
#include "core/state/derive.h"

namespace sounder::commands {
namespace {

using change::Product;
using Method = change::Settings::Method;

/// The input's axis of that name; null if no input has it, as for the axis of a composite.
AxisPtr input_axis(const Document& document, const std::string& name) {
  for (const Input& input : document.inputs) {
    if (AxisPtr axis = input.data->find_axis(name)) return axis;
  }
  return nullptr;
}

void show(Document& document, Product product) {
  const FieldPtr field = document.data->find(name_of(product));
  if (!field || field->grid().rank() < 2) return;
  SliceState& slice = first_or_added(document, SliceState::initial(*document.main_data()));
  const std::string text = text_of(product, document);
  if (slice.variable == text && !slice.composite && slice.block == 0) return;
  slice.variable = text;
  slice.composite = false;
  slice.block = 0;
  const bool is_slope = product == Product::slope || product == Product::significant_slope ||
                        product == Product::break_change;
  const bool is_amount = product == Product::series || product == Product::significant_break;
  slice.scale = {is_amount ? "viridis" : is_slope ? "brown-green" : "magma"};
}

ProfileState& plot_series(Document& document) {
  ProfileState& profile = first_or_added(document, ProfileState());
  profile.variable = text_of(Product::series, document);
  return profile;
}

/// The shortest number that lies well between index `i` of an axis and the one before it.
std::string boundary(const Axis& axis, Index i) {
  const double middle = (axis.value(i - 1) + axis.value(i)) / 2;
  const double slack = std::abs(axis.value(i) - middle) / 2;
  for (int digits = 1; digits < 17; ++digits) {
    const double rounded = parse_number(fmt::format("{:.{}g}", middle, digits)).value_or(NAN);
    if (std::abs(rounded - middle) <= slack) return fmt::format("{}", rounded);
  }
  return fmt::format("{}", middle);
}

void add_conditions(const Axis& axis, Range range, std::vector<std::string>& conditions) {
  const std::string name = quote_name(axis.name);
  if (!axis.is_monotonic()) {
    std::vector<std::string> each(range.count);
    for (Index i = 0; i < range.count; ++i) {
      each[i] = fmt::format("{} == {}", name, axis.value(range.begin + i));
    }
    conditions.push_back(fmt::format("({})", fmt::join(each, " || ")));
    return;
  }
  const bool rises = axis.value(0) < axis.value(axis.size - 1);
  if (range.begin > 0) {
    conditions.push_back(name + (rises ? " > " : " < ") + boundary(axis, range.begin));
  }
  if (range.end() < axis.size) {
    conditions.push_back(name + (rises ? " < " : " > ") + boundary(axis, range.end()));
  }
}

void select_cells(Document& document, const Scope& cells) {
  std::vector<std::string> conditions;
  for (const auto& [name, range] : cells) {
    // With a composite's axis in it, the selection would apply to no variable of the file.
    const AxisPtr axis = input_axis(document, name);
    if (axis) add_conditions(*axis, range, conditions);
  }
  const auto own = std::ranges::find(document.selections, change::kChosenName, &Selection::name);
  if (own != document.selections.end()) {
    document.active = own->id;
  } else {
    add_selection().apply(document);
    document.selections.back().name = change::kChosenName;
  }
  const std::string text = fmt::format("{}", fmt::join(conditions, " && "));
  select({Combine::replace, text.empty() ? "1" : text}).apply(document);
}

}  // namespace

Command look_for_change(change::Settings settings) {
  return {"Look for Change", [settings = std::move(settings)](Document& document) {
            const change::Settings before = change::settings_of(document);
            if (settings == before) return;
            change::Settings& own = document.definitions.edit<change::Settings>() = settings;
            const bool new_series = own.preparation != before.preparation;
            if (own.preparation.variable != before.preparation.variable) own.paths.along.clear();
            if (new_series || own.regions != before.regions || own.paths != before.paths ||
                own.test != before.test) {
              own.chosen.clear();
              derive(document);
            }
            if (own.method != before.method) own.chosen.clear();
            if (own.method == Method::none || !(new_series || own.method != before.method)) return;
            show(document, own.method == Method::trend    ? Product::slope
                           : own.method == Method::breaks ? Product::significant_break
                                                          : Product::series);
            const change::Series series = change::series_of(document);
            if (const auto time = series.time()) {
              const std::string& axis = series.value->grid.axes[*time]->name;
              plot_series(document).along = axis;
              if (!input_axis(document, axis)) document.navigation.held.insert(axis);
            }
          }};
}

Command show_product(Product product) {
  return {"Change View", [product](Document& document) { show(document, product); }};
}

Command choose_change(Scope cells, std::string along) {
  return {"Choose Result",
          [cells = std::move(cells), along = std::move(along)](Document& document) {
            document.definitions.edit<change::Settings>().chosen = cells;
            for (const auto& [axis, range] : cells) {
              go_to({{axis, axis == along ? range.end() - 1 : range.begin + range.count / 2}})
                  .apply(document);
            }
            select_cells(document, cells);
            plot_series(document).along = along;
          }};
}

}  // namespace sounder::commands
