#include "core/workspace/schema.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "core/workspace/transfer.h"

namespace sounder::workspace {

void transfer(Entry& e, Interval& interval) { transfer_pair(e, interval.low, interval.high); }

void keep_color(Entry& entry, kernel::Rgba& color) {
  entry.member("color", [&](Entry& e) {
    std::string text = fmt::format("#{:08x}", __builtin_bswap32(color));
    e.text(text);
    const char* end = text.data() + text.size();
    e.expect(
        text.size() == 9 && text[0] == '#' && std::from_chars(&text[1], end, color, 16).ptr == end,
        "a colour such as #ff8800ff");
    if (e.reading()) color = __builtin_bswap32(color);
  });
}

// Not in an unnamed namespace, where the templates of transfer.h wouldn't find them.

static void transfer(Entry& e, Point& point) {
  transfer_pair(e, point.x, point.y);
  e.expect(std::isfinite(point.x) && std::isfinite(point.y), "finite");
}

/// As on the command line: the first index and the last.
static void transfer(Entry& e, Range& range) {
  Index last = range.end() - 1;
  transfer_pair(e, range.begin, last);
  e.expect(last >= range.begin, "a first index and a last one");
  range.count = last - range.begin + 1;
}

static void transfer(Entry& e, Source& source) {
  auto& [paths, roles, missing_values, bad_bands, launcher, kinds] = source;
  keep(e, "paths", paths);
  keep(e, "roles", roles);
  keep(e, "missing_values", missing_values);
  keep(e, "bad_bands", bad_bands);
  keep(e, "launcher", launcher);
  keep(e, "kinds", kinds);
}

static void transfer(Entry& e, MapProjection& map) {
  auto& [kind, central_longitude] = map;
  keep(e, "projection", kind);
  keep(e, "centre", central_longitude, -kFarthestLongitude, kFarthestLongitude);
}

static void transfer(Entry& e, Step& step) {
  auto& [combine, test] = step;
  keep(e, "combine", combine, Names{"replace", "add", "subtract", "intersect"});
  if (e.reading() && e.has("where")) test = std::string();
  if (auto* condition = std::get_if<std::string>(&test)) return keep(e, "where", *condition);
  auto& [shape, x, y, points, map] = std::get<Brush>(test);
  keep(e, "shape", shape, Names{"box", "ellipse", "lasso"});
  keep(e, "x", x);
  keep(e, "y", y);
  keep(e, "points", points);
  keep(e, "map", map);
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
  auto& [panels, columns, width, height, dpi, font, font_size, title, letters, clear, counts] =
      page;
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
}

static void transfer(Entry& e, Formula& formula) {
  auto& [name, text, units] = formula;
  keep(e, "name", name);
  keep(e, "expression", text);
  keep(e, "units", units);
}

static void transfer(Entry& e, spectral::ExtractionSettings& settings) {
  using spectral::MeiSettings;
  auto& [method, count, mei, refine] = settings;
  auto& [divergence, window, iterations] = mei;
  keep(e, "method", method);
  keep(e, "count", count, 0, spectral::kMostEndmembers);
  keep(e, "divergence", divergence);
  keep(e, "window", window, 1, MeiSettings::kWidestWindow);
  keep(e, "iterations", iterations, 1, MeiSettings::kMostIterations);
  keep(e, "refine", refine);
}

static void transfer(Entry& e, spectral::Endmember& endmember) {
  auto& [name, values, color, pixels, source] = endmember;
  keep(e, "name", name);
  keep_color(e, color);
  keep(e, "pixels", pixels);
  keep(e, "source", source);
  keep(e, "values", values);
}

static void transfer(Entry& e, spectral::MatchSettings& settings) {
  auto& [continuum, range, shift] = settings;
  keep(e, "continuum", continuum);
  keep(e, "range", range);
  keep(e, "shift", shift);
  e.expect(std::isfinite(shift), "with a finite shift");
}

/// The library is kept as its path, beside the source's.
static void transfer(Entry& e, SpectralState& state) {
  auto& [variable, extraction, endmembers, constraint, has_mei, principal_components,
         mnf_components, absorption, library, matching, plotted, wavelengths] = state;
  keep(e, "variable", variable);
  keep(e, "extraction", extraction);
  keep(e, "endmembers", endmembers);
  keep(e, "wavelengths", wavelengths);
  keep(e, "constraint", constraint);
  keep(e, "mei", has_mei);
  keep(e, "principal_components", principal_components);
  keep(e, "mnf_components", mnf_components);
  keep(e, "absorption", absorption);
  keep(e, "matching", matching);
  keep(e, "plotted", plotted);
}

static void transfer(Entry& e, change::Preparation& preparation) {
  auto& [variable, mask, period, summary, first_month, last_month] = preparation;
  keep(e, "variable", variable);
  keep(e, "mask", mask);
  keep(e, "composite", period);
  keep(e, "by", summary);
  keep(e, "first_month", first_month, 1, 12);
  keep(e, "last_month", last_month, 1, 12);
}

static void transfer(Entry& e, change::RegionRule& rule) {
  auto& [direction, rate, height, width] = rule;
  keep(e, "direction", direction);
  keep(e, "rate", rate);
  keep(e, "height", height, 1);
  keep(e, "width", width, 1);
}

static void transfer(Entry& e, change::PathRule& rule) {
  auto& [along, direction, abrupt, in_percent, sameness] = rule;
  keep(e, "along", along);
  keep(e, "direction", direction);
  keep(e, "abrupt", abrupt);
  keep(e, "in_percent", in_percent);
  keep(e, "sameness", sameness);
}

static void transfer(Entry& e, change::Settings& settings) {
  auto& [method, preparation, regions, paths, marks, chosen] = settings;
  keep(e, "method", method, Names{"none", "regions", "paths", "trend"});
  keep(e, "series", preparation);
  keep(e, "regions", regions);
  keep(e, "paths", paths);
  keep(e, "marks", marks);
  keep(e, "chosen", chosen);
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

void transfer(Entry& e, Workspace& workspace) {
  auto& [document, library, saved_in, origin, layout, has_old_brushes] = workspace;
  // `restore` makes `data` and `script`.
  auto& [source, data, cuts, narrowing, views, selections, active, weight, navigation, page,
         formulas, spectral, change, program, parameters, script] = document;
  keep(e, "source", source);
  keep(e, "library", library);
  if (e.reading() || !saved_in.empty()) keep(e, "saved_in", saved_in);
  if (e.reading() || !origin.empty()) keep(e, "origin", origin);
  keep(e, "cuts", cuts);
  keep(e, "narrowing", narrowing);
  keep(e, "formulas", formulas);
  keep(e, "program", program);
  keep(e, "parameters", parameters);
  keep_numbered(e, "selections", selections);
  keep(e, "active", active);
  keep(e, "weight", weight);
  keep_numbered(e, "views", views);
  keep(e, "navigation", navigation);
  keep(e, "figure", page);
  keep(e, "spectral", spectral);
  keep(e, "change", change);
  e.member("layout", [&layout = layout](Entry& own) {
    keep(own, "panels", layout.panels);
    keep(own, "views", layout.views);
  });
}

}  // namespace sounder::workspace
