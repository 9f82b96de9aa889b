#include "core/workspace/migration.h"

#include <nlohmann/json.hpp>

#include "core/base/text.h"
#include "core/change/definition.h"
#include "core/lang/lexer.h"
#include "core/spectral/definition.h"
#include "core/state/enum_names.h"
#include "core/state/formulas.h"
#include "core/state/layers.h"
#include "core/workspace/rename.h"

namespace sounder::workspace {
namespace {

using Tree = Entry::Json;

/// Rewrites one view of a file of version 1.
void migrate_view(Entry::Json& view) {
  const auto says = [](const Entry::Json& object, const char* key, const char* word) {
    return object.is_object() && object.contains(key) && object[key] == word;
  };
  // Version 1 tinted selections, so its views keep that style.
  for (const char* kind : {"slice", "scatter", "histogram", "isosurface"}) {
    if (says(view, "kind", kind)) view["highlight_style"] = "tint";
  }
  if (!says(view, "kind", "slice")) return;
  // A slice whose colours the user has chosen keeps them, also on a field of classes.
  if (view.contains("scale") &&
      !(says(view["scale"], "map", "viridis") && says(view["scale"], "range", "shown")))
    view["classes"] = false;

  Entry::Json layers = Entry::Json::array();
  for (const Layer& layer : usual_layers()) {
    Entry::Json own;
    own["kind"] = std::visit([]<class Kind>(const Kind&) { return Kind::kName; }, layer);
    const std::string old = own["kind"] == CoastLayer::kName       ? "coastlines"
                            : own["kind"] == GraticuleLayer::kName ? "graticule"
                                                                   : "";
    if (!old.empty() && view.contains(old)) {
      own["visible"] = view[old];
      view.erase(old);
    }
    layers.push_back(own);
  }
  view["layers"] = layers;
}

/// What stands in `text` for each @ of `pattern`, which may end before the text does.
std::optional<std::vector<std::string>> holes_of(std::string_view text, std::string_view pattern) {
  const std::vector<std::string_view> pieces = split(pattern, '@');
  if (!text.starts_with(pieces[0])) return std::nullopt;
  text.remove_prefix(pieces[0].size());
  std::vector<std::string> holes;
  for (std::size_t n = 1; n < pieces.size(); ++n) {
    const std::size_t end = text.find(pieces[n]);
    if (end == std::string_view::npos) return std::nullopt;
    holes.emplace_back(text.substr(0, end));
    text.remove_prefix(end + pieces[n].size());
  }
  return holes;
}

struct DrawnMap {
  MapProjection map;
  std::string longitude;
  std::string latitude;
};

/// Version 1 wrote a map's two coordinates out as formulas.
std::optional<DrawnMap> map_of_formulas(const std::string& x, const std::string& y) {
  std::optional<DrawnMap> found;
  const auto take = [&](Projection kind, const std::string& number, double to_centre,
                        const std::string& longitude, const std::string& latitude) {
    if (const auto value = parse_number(number))
      found = DrawnMap{{kind, *value + to_centre}, longitude, latitude};
  };
  const auto north = holes_of(x, "((@) < 0 ? 1000000000 : (@ * sin(((@) - (@)) * ");
  const auto south = holes_of(x, "((@) > 0 ? 1000000000 : (@ * sin(((@) - (@)) * ");
  if (const auto& own = north ? north : south) {
    take(north ? Projection::north_polar : Projection::south_polar, own->at(3), 0, own->at(2),
         own->at(0));
  } else if (const auto equal =
                 holes_of(x, "(((@) - 360 * floor(((@ / 360)) - (@)) * sqrt(1 - (@ * sin((@) * ")) {
    take(Projection::equal_area, equal->at(2), 0, equal->at(0), equal->at(4));
  } else if (const auto flat = holes_of(x, "((@) - 360 * floor(((@) - (@)) / 360))")) {
    if (x == "((" + flat->at(0) + ") - 360 * floor(((" + flat->at(0) + ") - (" + flat->at(2) +
                 ")) / 360))")
      take(Projection::plate_carree, flat->at(2), 180, flat->at(0), y);
  }
  return found;
}

/// Null unless `json` is an object with such a member.
Tree* part_of(Tree* json, const char* key) {
  return json != nullptr && json->is_object() && json->contains(key) ? &(*json)[key] : nullptr;
}

template <class Visit>
void for_each_in(Tree* json, Visit visit) {
  if (json == nullptr || !json->is_structured()) return;
  for (Tree& item : *json) visit(item);
}

std::string text_in(const Tree* json) {
  return json != nullptr && json->is_string() ? json->get<std::string>() : "";
}

void migrate_step(Tree& step) {
  const auto drawn = map_of_formulas(text_in(part_of(&step, "x")), text_in(part_of(&step, "y")));
  if (!drawn) return;
  step["x"] = drawn->longitude;
  step["y"] = drawn->latitude;
  step["map"] = {{"projection", names_of(Projection()).at(static_cast<int>(drawn->map.kind))},
                 {"centre", drawn->map.central_longitude}};
}

void migrate_camera(Tree& camera) {
  Tree* sides = part_of(&camera, "coordinates");
  if (sides == nullptr || !sides->is_array() || sides->size() != 2) return;
  // Each side is its label and then its formula. Only flat maps have labels.
  std::string x = text_in(&sides->at(0));
  const std::string label = x.starts_with("Longitude((") ? "Longitude" : "";
  const auto drawn = map_of_formulas(x.substr(label.size()), "");
  if (!drawn) return;
  if (drawn->map.kind == Projection::plate_carree) {
    sides->at(0) = label + drawn->longitude;
  } else {
    *sides = map_camera_coordinates(drawn->map, drawn->longitude, drawn->latitude);
  }
}

/// In version 1 a brush that hung over the end of a longitude axis stopped there; now it would go
/// on round the globe. Such brushes get the map that they were drawn on.
void stop_brushes_at_the_seam(Document& document) {
  for (const AxisPtr& axis : document.data->axes) {
    if (!is_longitude(*axis)) continue;
    const auto [first, last] = std::ranges::minmax(axis->values);
    if (!(last - first < 360)) continue;
    for (Selection& selection : document.selections) {
      for (Step& step : selection.steps) {
        auto* brush = std::get_if<Brush>(&step.test);
        if (brush == nullptr || brush->map || brush->x != quote_name(axis->name)) continue;
        const auto [west, east] = std::ranges::minmax(brush->points, {}, &Point::x);
        if (west.x <= last - 360 || east.x >= first + 360)
          brush->map = {Projection::plate_carree, (first + last) / 2};
      }
    }
  }
}

/// Where the file had a variable named as a product of the search for change, version 1 put an
/// underscore after the product's name. Now the product hides the variable.
void rename_products(Document& document) {
  std::map<std::string, std::string> names;
  const Dataset& data = *document.data;
  for (const std::string& product : change::settings_of(document).publishes()) {
    std::string old = product;
    while (data.find(old)) old += '_';
    if (old == product) continue;
    names[old] = product;
    names[product] = data.inputs[0] + "." + product;
  }
  if (names.empty()) return;
  rename_in_texts(document, [&](const std::string& name, bool /*quoted*/) {
    return names.contains(name) ? names.at(name) : name;
  });
}

/// In version 1, a name in a formula meant the file's variable if a spectral map had the same name.
/// This keeps that meaning.
void keep_formulas_on_variables(Document& document) {
  const std::vector<std::string> maps = spectral_of(document).publishes();
  const Dataset& data = *document.data;
  std::vector<Formula> formulas = formulas_of(document);
  for (Formula& formula : formulas) {
    formula.text = with_names(formula.text, [&](const std::string& name, bool /*quoted*/) {
      return std::ranges::count(maps, name) > 0 && data.find(name) ? data.inputs[0] + "." + name
                                                                   : name;
    });
  }
  document.definitions.set_each(std::move(formulas));
}

}  // namespace

void migrate_from_version_1(Tree& json) {
  for_each_in(part_of(part_of(&json, "source"), "missing_values"),
              [](Tree& value) { value = Tree::array({value}); });
  for_each_in(part_of(&json, "narrowing"), migrate_step);
  for_each_in(part_of(&json, "selections"),
              [](Tree& selection) { for_each_in(part_of(&selection, "steps"), migrate_step); });
  for_each_in(part_of(part_of(&json, "navigation"), "cameras"), migrate_camera);
  for_each_in(part_of(&json, "views"), migrate_view);
}

void migrate_on_data(Document& document) {
  rename_products(document);
  keep_formulas_on_variables(document);
  stop_brushes_at_the_seam(document);
}
}  // namespace sounder::workspace
