#include <algorithm>

#include "core/data/color_maps.h"
#include "core/workspace/schema.h"
#include "core/workspace/transfer.h"

namespace sounder::workspace {

// Not in an unnamed namespace, where the templates of transfer.h wouldn't find them.

static void transfer(Entry& e, ColorScale& scale) {
  auto& [map, logarithmic, range, typed] = scale;
  e.member("map", [&map = map](Entry& own) {
    Names names;
    for (const ColorMap& known : color_maps()) names.push_back(known.name);
    int position = static_cast<int>(&color_map(map) - color_maps().data());
    own.choice(position, names);
    map = names[position];
  });
  keep(e, "logarithmic", logarithmic);
  keep(e, "range", range, Names{"shown", "variable", "typed", "percentile", "steps"});
  keep(e, "limits", typed);
  e.expect(std::isfinite(typed.low) && std::isfinite(typed.high), "a scale with finite limits");
}

static void transfer(Entry& e, SliceState& state) {
  auto& [variable, plane, scale, composite, channels, map, coastlines, graticule, equalized, block,
         centre, classes] = state;
  keep(e, "variable", variable);
  keep(e, "plane", plane);
  keep(e, "scale", scale);
  keep(e, "composite", composite);
  keep(e, "channels", channels);
  keep(e, "projection", map);
  keep(e, "centre", centre, -kFarthestLongitude, kFarthestLongitude);
  keep(e, "coastlines", coastlines);
  keep(e, "graticule", graticule);
  keep(e, "equalized", equalized);
  keep(e, "classes", classes);
  keep(e, "block", block);
}

static void transfer(Entry& e, ScatterState& state) {
  auto& [x, y, color, field_scale, density_scale, block] = state;
  keep(e, "x", x);
  keep(e, "y", y);
  keep(e, "color", color);
  keep(e, "field_scale", field_scale);
  keep(e, "density_scale", density_scale);
  keep(e, "block", block);
}

static void transfer(Entry& e, HistogramState& state) {
  auto& [x, y, x_bins, y_bins, weight, scale, isopycnals] = state;
  keep(e, "x", x);
  keep(e, "y", y);
  keep(e, "x_bins", x_bins, 1, HistogramState::kMostBins);
  keep(e, "y_bins", y_bins, 1, HistogramState::kMostBins);
  keep(e, "weight", weight);
  keep(e, "scale", scale);
  keep(e, "isopycnals", isopycnals);
}

static void transfer(Entry& e, ProfileState& state) {
  auto& [variable, along] = state;
  keep(e, "variable", variable);
  keep(e, "along", along);
}

static void transfer(Entry& e, Framing& framing) {
  auto& [exaggeration, depth, coastlines] = framing;
  keep(e, "exaggeration", exaggeration);
  keep(e, "depth", depth);
  keep(e, "coastlines", coastlines);
  e.expect(std::isfinite(exaggeration.value_or(1)) && std::isfinite(depth.value_or(0)), "finite");
}

static void transfer(Entry& e, IsosurfaceState& state) {
  auto& [variable, level, color, scale, framing, floor, slice, hulls, block] = state;
  keep(e, "variable", variable);
  keep(e, "level", level);
  keep(e, "color", color);
  keep(e, "scale", scale);
  keep(e, "framing", framing);
  keep(e, "floor", floor);
  keep(e, "slice", slice, Names{"hidden", "outline", "colored"});
  keep(e, "hulls", hulls);
  keep(e, "block", block);
}

static void transfer(Entry& e, OpacityStop& stop) {
  auto& [at, opacity, color] = stop;
  keep(e, "at", at, 0.0, 1.0);
  keep(e, "opacity", opacity, 0.0, 1.0);
  keep_color(e, color);
}

static void transfer(Entry& e, VolumeState& state) {
  auto& [variable, scale, stops, selections, framing, block] = state;
  keep(e, "variable", variable);
  keep(e, "scale", scale);
  keep(e, "stops", stops);
  e.expect(!stops.empty() && std::ranges::is_sorted(stops, {}, &OpacityStop::at),
           "a volume with stops in ascending order");
  keep(e, "selections", selections);
  keep(e, "framing", framing);
  keep(e, "block", block);
}

static void transfer(Entry& e, SpectraState& state) {
  auto& [scaling, endmembers] = state;
  keep(e, "scaling", scaling);
  keep(e, "endmembers", endmembers, Names{"all", "current", "none"});
}

static void transfer(Entry& e, CorrelationState& state) {
  auto& [variables, method, over, minus, weight, order, scale] = state;
  keep(e, "variables", variables);
  keep(e, "method", method);
  keep(e, "over", over, Names{"selection", "everything", "difference"});
  keep(e, "minus", minus);
  keep(e, "weight", weight);
  keep(e, "order", order);
  keep(e, "scale", scale);
}

static void transfer(Entry& e, LagState& state) {
  auto& [reference, along, with, variables, top, max_lag, held_step, one_line, in_selection, show,
         scale] = state;
  keep(e, "reference", reference);
  keep(e, "along", along);
  keep(e, "with", with);
  keep(e, "variables", variables);
  keep(e, "top", top, 1);
  keep(e, "max_lag", max_lag, -1);
  keep(e, "held_step", held_step, -1);
  keep(e, "one_line", one_line);
  keep(e, "in_selection", in_selection);
  keep(e, "show", show, Names{"both", "picture", "over-time", "by-lag"});
  keep(e, "scale", scale);
}

void transfer(Entry& e, ViewState& state) {
  const std::vector<ViewState> blanks = blank_states();
  Names kinds;
  for (const ViewState& blank : blanks) kinds.emplace_back(kind_of(blank).name);
  int kind = static_cast<int>(state.index());
  e.member("kind", [&](Entry& own) { own.choice(kind, kinds); });
  if (e.reading()) state = blanks.at(kind);
  std::visit([&](auto& own) { transfer(e, own); }, state);
}

}  // namespace sounder::workspace
