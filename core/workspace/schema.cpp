#include "core/workspace/schema.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "core/change/settings.h"
#include "core/spectral/state.h"
#include "core/state/formulas.h"
#include "core/state/program.h"
#include "core/state/regions.h"
#include "core/state/transfer.h"

namespace sounder::workspace {

// Not in an unnamed namespace, where the templates of transfer.h wouldn't find them.

static void transfer(Entry& e, Point& point) {
  transfer_pair(e, point.x, point.y);
  e.expect(std::isfinite(point.x) && std::isfinite(point.y), "finite");
}

static void transfer(Entry& e, Source& source) {
  auto& [paths, roles, missing_values, bad_bands, launcher, kinds, west, mesh, masking_flags] =
      source;
  keep(e, "paths", paths);
  keep(e, "roles", roles);
  keep(e, "missing_values", missing_values);
  keep(e, "bad_bands", bad_bands);
  keep(e, "launcher", launcher);
  keep(e, "kinds", kinds);
  keep(e, "west", west, -kFarthestLongitude, kFarthestLongitude);
  keep(e, "mesh", mesh);
  keep(e, "masking_flags", masking_flags);
}

/// The opened data set isn't saved.
static void transfer(Entry& e, Input& input) {
  auto& [name, source, opened, data] = input;
  keep(e, "name", name);
  keep(e, "source", source);
  e.expect(!source.paths.empty(), "with a data file");
}

static void transfer(Entry& e, MapProjection& map) {
  auto& [kind, central_longitude, central_latitude] = map;
  keep(e, "projection", kind);
  keep(e, "centre", central_longitude, -kFarthestLongitude, kFarthestLongitude);
  keep(e, "centre_latitude", central_latitude, -90.0, 90.0);
}

static void transfer(Entry& e, Step& step) {
  auto& [combine, test] = step;
  keep(e, "combine", combine, Names{"replace", "add", "subtract", "intersect"});
  if (e.reading() && e.has("where")) test = std::string();
  if (auto* condition = std::get_if<std::string>(&test)) return keep(e, "where", *condition);
  auto& [shape, x, y, points, map, input] = std::get<Brush>(test);
  keep(e, "shape", shape, Names{"box", "ellipse", "lasso"});
  keep(e, "x", x);
  keep(e, "y", y);
  keep(e, "points", points);
  keep(e, "map", map);
  keep(e, "input", input);
  e.expect(shape == Brush::Shape::lasso ? !points.empty() : points.size() == 2,
           "a lasso with points, or a box or an ellipse with two");
}

static void transfer(Entry& e, Selection& selection) {
  auto& [id, name, color, visible, steps] = selection;
  keep(e, "id", id);
  keep(e, "name", name);
  keep_color(e, color);
  keep(e, "visible", visible);
  keep(e, "steps", steps);
}

static void transfer(Entry& e, View& view) {
  auto& [id, state, title, x_label, y_label, bar_label] = view;
  keep(e, "id", id);
  transfer(e, state);
  keep(e, "title", title);
  keep(e, "x_label", x_label);
  keep(e, "y_label", y_label);
  keep(e, "bar_label", bar_label);
}

static void transfer(Entry& e, Camera& camera) {
  auto& [coordinates, window] = camera;
  keep(e, "coordinates", coordinates);
  keep(e, "x", window.x);
  keep(e, "y", window.y);
  e.expect(std::isnormal(window.x.span()) && std::isnormal(window.y.span()),
           "a camera whose sides have a finite length");
}

static void transfer(Entry& e, Orbit& orbit) {
  auto& [azimuth, elevation] = orbit;
  keep(e, "azimuth", azimuth);
  keep(e, "elevation", elevation, -90.0, 90.0);
  e.expect(std::isfinite(azimuth), "finite");
}

/// A map by view, whose keys JSON wants as text.
template <class T>
static void keep_by_view(Entry& e, const char* key, std::map<int, T>& by_id) {
  std::map<std::string, T> by_text;
  for (const auto& [id, value] : by_id) by_text[std::to_string(id)] = value;
  keep(e, key, by_text);
  for (const auto& [text, value] : by_text) {
    int id = 0;
    std::from_chars(text.data(), text.data() + text.size(), id);
    e.expect(std::to_string(id) == text, fmt::format("with {} by the ids of views", key));
    by_id[id] = value;
  }
}

static void transfer(Entry& e, Navigation& navigation) {
  auto& [indices, held, cameras, orbits] = navigation;
  keep(e, "indices", indices, -kLargestIndex);
  Names axes(held.begin(), held.end());
  keep(e, "held", axes);
  held = {axes.begin(), axes.end()};
  keep_by_view(e, "cameras", cameras);
  keep_by_view(e, "orbits", orbits);
}

static void transfer(Entry& e, Page& page) {
  auto& [panels, columns, width, height, dpi, font, font_size, title, letters, clear, counts,
         shares_bar] = page;
  keep(e, "panels", panels);
  keep(e, "columns", columns);
  keep(e, "width", width);
  keep(e, "height", height);
  keep(e, "dpi", dpi);
  keep(e, "font", font);
  keep(e, "font_size", font_size);
  keep(e, "title", title);
  keep(e, "letters", letters);
  keep(e, "clear", clear);
  keep(e, "counts", counts);
  keep(e, "shares_bar", shares_bar);
}

static void transfer(Entry& e, Formula& formula) {
  auto& [name, text, units, long_name] = formula;
  keep(e, "name", name);
  keep(e, "expression", text);
  keep(e, "units", units);
  keep(e, "long_name", long_name);
}

static void transfer(Entry& e, RegionFromFile& region) {
  auto& [name, file, choices] = region;
  keep(e, "name", name);
  keep(e, "file", file);
  keep(e, "choices", choices);
}

template <class Item>
static void keep_numbered(Entry& entry, const char* key, std::vector<Item>& items) {
  entry.member(key, [&](Entry& e) {
    transfer(e, items);
    std::set<int> ids{0};
    for (const Item& item : items)
      e.expect(ids.insert(item.id).second, "with different ids, from 1");
  });
}

/// The first input's members stand at the top.
static void keep_inputs(Entry& e, std::vector<Input>& inputs) {
  if (inputs.empty()) inputs.emplace_back();
  keep(e, "name", inputs[0].name);
  keep(e, "source", inputs[0].source);
  std::vector<Input> added(inputs.begin() + 1, inputs.end());
  keep(e, "inputs", added);
  inputs.resize(1);
  inputs.insert(inputs.end(), added.begin(), added.end());
}

static void keep_definitions(Entry& e, Definitions& definitions) {
  std::vector<Formula> formulas = definitions.each<Formula>();
  keep(e, "formulas", formulas);
  definitions.set_each(std::move(formulas));
  std::vector<RegionFromFile> regions = definitions.each<RegionFromFile>();
  keep(e, "polygons", regions);
  definitions.set_each(std::move(regions));
  auto& [text, parameters] = definitions.edit<UserProgram>();
  keep(e, "program", text);
  keep(e, "parameters", parameters);
  transfer_root(e, definitions.edit<SpectralState>());
  transfer_root(e, definitions.edit<change::Settings>());
}

void transfer(Entry& e, Workspace& workspace) {
  auto& [document, saved_in, origin, layout, is_of_version_1] = workspace;
  // `restore` makes `data` and `script`.
  auto& [inputs, data, cuts, narrowing, views, selections, active, weight, navigation, page,
         definitions, script] = document;
  keep_inputs(e, inputs);
  if (e.reading() || !saved_in.empty()) keep(e, "saved_in", saved_in);
  if (e.reading() || !origin.empty()) keep(e, "origin", origin);
  keep(e, "cuts", cuts);
  keep(e, "narrowing", narrowing);
  keep_numbered(e, "selections", selections);
  keep(e, "active", active);
  keep(e, "weight", weight);
  keep_numbered(e, "views", views);
  keep(e, "navigation", navigation);
  keep(e, "figure", page);
  keep_definitions(e, definitions);
  e.member("layout", [&layout = layout](Entry& own) {
    keep(own, "panels", layout.panels);
    keep(own, "views", layout.views);
  });
}

}  // namespace sounder::workspace
