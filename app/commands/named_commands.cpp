#include "app/commands/named_commands.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/lang/parser.h"
#include "core/state/commands.h"
#include "core/state/compare.h"
#include "core/state/composites.h"
#include "core/state/coordinate_range.h"
#include "core/state/defaults.h"
#include "core/state/derive.h"
#include "core/state/formulas.h"
#include "core/state/layouts.h"
#include "core/state/regions.h"
#include "core/state/show_field.h"
#include "core/state/tracks.h"
#include "core/workspace/rename.h"

namespace sounder {
namespace {

using Arguments = NamedCommand::Arguments;

const Selection& active_selection(const Document& document) {
  const Selection* own = document.find_selection(document.active);
  if (own == nullptr) throw UsageError("there is no selection yet");
  return *own;
}

/// The position of a word among others. Throws UsageError.
std::size_t position_among(const std::string& word, const std::vector<std::string>& known,
                           const char* what) {
  const auto found = std::ranges::find(known, word);
  if (found != known.end()) return found - known.begin();
  throw UsageError(fmt::format("there is no {} '{}'.{}", what, word, suggest(word, known)));
}

std::string unquoted(const std::string& text) {
  return text.size() > 1 && text.front() == '"' && text.back() == '"'
             ? text.substr(1, text.size() - 2)
             : text;
}

Command select_where(const Document& /*document*/, const Arguments& a) {
  const std::size_t how =
      a.size() > 1 ? position_among(a[1], {"replace", "add", "subtract", "intersect"}, "mode") : 0;
  return commands::select({static_cast<Combine>(how), a[0]});
}

Command draw_lasso(const Document& /*document*/, const Arguments& a) {
  Brush lasso{Brush::Shape::lasso, a[0], a[1]};
  std::string numbers = a[2];
  std::ranges::replace_if(
      numbers, [](char c) { return c == ',' || c == '"'; }, ' ');
  std::vector<double> values;
  for (const std::string_view word : split(numbers, ' ')) {
    if (!word.empty()) values.push_back(parse_number(word).value_or(NAN));
  }
  if (values.size() < 6 || values.size() % 2 != 0 ||
      !std::ranges::all_of(values, [](double value) { return std::isfinite(value); }))
    throw UsageError("a lasso needs three whole vertices or more, as \"x1,y1 x2,y2 x3,y3\"");
  for (std::size_t n = 0; n < values.size(); n += 2)
    lasso.points.push_back({values[n], values[n + 1]});
  return commands::select({Combine::replace, lasso});
}

Command add_view(const Document& document, const Arguments& a) {
  const std::vector<ViewState> blanks = blank_states();
  std::vector<std::string> kinds;
  for (const ViewState& blank : blanks) kinds.emplace_back(kind_of(blank).name);
  kinds.emplace_back("ts");
  const std::size_t kind = position_among(a[0], kinds, "kind of view");
  if (kind < blanks.size()) {
    const auto initial = [&]<class State>(const State&) -> ViewState {
      return State::initial(*document.data);
    };
    return commands::add_view(std::visit(initial, blanks[kind]));
  }
  const std::optional<HistogramState> diagram = temperature_salinity_diagram(*document.data);
  if (!diagram) throw UsageError("no salinity and temperature were recognised");
  return commands::add_view(*diagram);
}

Command go_to(const Document& document, const Arguments& a) {
  return commands::go_to(nearest_indices({a[0], a[1]}, *document.data));
}

Command keep_all(const Document& /*document*/, const Arguments& /*a*/) {
  return {"Keep All Cells", [](Document& document) {
            document.cuts.clear();
            document.narrowing.clear();
            derive(document);
          }};
}

/// Zooming out is no step to undo, but bringing the tails of the data in or leaving them out is.
template <bool kBulk>
Command zoom_out(const Document& now, const Arguments& /*a*/) {
  const auto apply = [](Document& document) {
    for (const auto& [id, camera] : std::map(document.navigation.cameras))
      commands::set_camera(id, std::nullopt).apply(document);
    for (View& view : document.views) commands::set_bulk(view.state, kBulk);
  };
  Document after = now;
  apply(after);
  const char* label = kBulk ? "Show the Bulk" : "Show All";
  return {after.views == now.views ? "" : label, apply};
}

Command highlight_style(const Document& /*document*/, const Arguments& a) {
  const auto style =
      static_cast<HighlightStyle>(position_among(a[0], {"outline", "tint"}, "style"));
  const auto set = [style](auto& state) {
    if constexpr (requires { state.highlight_style; }) state.highlight_style = style;
  };
  return {"Change How Selections Show", [set](Document& document) {
            for (View& view : document.views) std::visit(set, view.state);
          }};
}

Command compare(const Document& /*document*/, const Arguments& a) {
  Comparison comparison{a[0], a[1]};
  if (a.size() > 2) comparison.depth = parse_number(a[2]);
  if (a.size() > 2 && !std::isfinite(comparison.depth.value_or(NAN)))
    throw UsageError(fmt::format("the depth '{}' is not a number", a[2]));
  return commands::compare(std::move(comparison), true);
}

Command weigh(const Document& document, const Arguments& a) {
  const std::string weight = a[0] == "none" ? "" : a[0];
  if (!weight.empty() && weight != kTrueWeight && weight != "area" && weight != "volume")
    parse_expression(weight, *document.data);
  return commands::set_weight(weight);
}

constexpr auto kNamedCommands = std::to_array<NamedCommand>({
    {"add-field", "name, expression", "Offer an expression as a variable",
     [](const Document&, const Arguments& a) {
       return commands::add_formulas({{a[0], a[1]}});
     }},
    {"add-section", "track", "Add a section of the first slice along \"lon,lat lon,lat …\"",
     [](const Document&, const Arguments& a) { return commands::add_section(0, unquoted(a[0])); }},
    {"add-view", "kind", "Add a view, such as slice, series or ts", add_view},
    {"apply-selection", "data set", "Copy the selection onto that data set's own variables",
     [](const Document& document, const Arguments& a) {
       position_among(a[0], document.data->inputs, "data set");
       return commands::apply_selection(active_selection(document).id, a[0]);
     }},
    {"clear-selection", "", "Empty the active selection",
     [](const Document&, const Arguments&) { return commands::clear_selection(); }},
    {"close-view", "number", "Close a view; the first is 1",
     [](const Document& document, const Arguments& a) {
       const Index number = parse_integer(a[0]).value_or(0);
       if (number < 1 || number > std::ssize(document.views))
         throw UsageError(fmt::format("there is no view {}", a[0]));
       return commands::remove_view(document.views[number - 1].id);
     }},
    {"compare", "first, second[, depth]", "Show two fields, their difference and their scatter",
     compare},
    {"composite", "preset", "Show a cube in true-colour, infrared or swir",
     [](const Document&, const Arguments& a) {
       return commands::show_preset(position_among(a[0], preset_names(), "preset"));
     }},
    {"delete-selection", "", "Delete the active selection",
     [](const Document& document, const Arguments&) {
       return commands::remove_selection(active_selection(document).id);
     }},
    {"go-to", "dimension, value", "Move a slider to a date, depth, wavelength or coordinate",
     go_to},
    {"highlight-style", "style", "Show selections in every view by outline or by tint",
     highlight_style},
    {"keep", "dimension, range", "Keep only these coordinates or dates, as --sel does",
     [](const Document&, const Arguments& a) {
       return commands::keep_ranges({{a[0], a[1]}});
     }},
    {"keep-all", "", "Lift what keep, --sel, --at and --where have cut", keep_all},
    {"lasso", "x, y, vertices", "Select the cells within a polygon, given as \"x1,y1 x2,y2 …\"",
     draw_lasso},
    {"layout", "name",
     "Replace the views by those for an ocean, a cube or a series, by plots, or by six",
     [](const Document&, const Arguments& a) {
       return commands::set_layout(
           static_cast<ViewLayout>(position_among(a[0], layout_names(), "layout")));
     }},
    {"new-selection", "", "Add an empty selection, and make it the active one",
     [](const Document&, const Arguments&) { return commands::add_selection(); }},
    {"remove-field", "name", "Take a derived field away, with the views that show it",
     [](const Document& document, const Arguments& a) {
       std::vector<std::string> names;
       for (const Formula& own : formulas_of(document)) names.push_back(own.name);
       position_among(a[0], names, "derived field");
       return commands::remove_formula(a[0]);
     }},
    {"rename-selection", "name", "Name the active selection, for legends and expressions",
     [](const Document& document, const Arguments& a) {
       return commands::rename_selection(active_selection(document).id, a[0]);
     }},
    {"select", "condition[, mode]",
     "Select where it holds; the mode is replace, add, subtract or intersect", select_where},
    {"select-region", "file[, attribute=value]", "Select the cells within a file's polygons",
     [](const Document&, const Arguments& a) {
       return commands::select_region(unquoted(a[0]), {a.begin() + 1, a.end()}, Combine::replace);
     }},
    {"show", "field", "Show a field in a map, or as a series if it has one axis",
     [](const Document&, const Arguments& a) { return commands::show_field(a[0]); }},
    {"show-all", "", "Zoom every view out, and have plots show all of the data", zoom_out<false>},
    {"show-bulk", "", "Zoom every view out, and have plots leave out far tails", zoom_out<true>},
    {"weigh", "weight", "Weigh the statistics by auto, area, volume, none or an expression", weigh},
});

}  // namespace

std::span<const NamedCommand> named_commands() { return kNamedCommands; }

}  // namespace sounder
