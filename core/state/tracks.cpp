#include "core/state/tracks.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/error.h"
#include "core/geo/regrid/track.h"
#include "core/lang/parser.h"
#include "core/state/commands.h"
#include "core/state/planes.h"
#include "core/state/variables.h"

namespace sounder {

void add_section_layers(SliceState& slice) {
  for (const Layer& layer : {Layer(LandLayer()), Layer(SmallMapLayer())}) {
    if (std::ranges::count(slice.layers, layer.index(), &Layer::index) == 0)
      insert_layer(slice.layers, layer);
  }
}

std::string as_shown(const std::string& text, const SliceState& slice, const Dataset& data) {
  if (slice.track.empty()) return text;
  return fmt::format("section({}, \"{}\")", as_expression(text, data),
                     format_track(parse_track(slice.track)));
}

namespace commands {

Command add_section(int map, std::string track) {
  return {"Add Section", [map, track = std::move(track)](Document& document) {
            const SliceState* shown = followed_slice(document, map);
            SliceState section = SliceState::initial(*document.data);
            if (shown != nullptr) {
              section.variable = shown->variable;
              section.scale.map = shown->scale.map;
              section.scale.reversed = shown->scale.reversed;
              if (!shown->steps.empty()) section.steps = "auto";
            }
            section.composite = false;
            section.scale.range = ColorScale::Range::shown;
            section.track = track;
            const Expr values = parse_expression(
                as_shown(section.variable, section, *document.data), *document.data);
            if (values->grid.rank() < 2) {
              throw UsageError(fmt::format("{} has neither depths nor times, so it has no section",
                                           section.variable));
            }
            add_section_layers(section);
            add_view(section).apply(document);
          }};
}

Command move_track_vertex(int section, std::size_t vertex, LonLat to) {
  return {"Move Track", [=](Document& document) {
            const View* view = document.find_view(section);
            const auto* old = view != nullptr ? std::get_if<SliceState>(&view->state) : nullptr;
            if (old == nullptr) return;
            SliceState slice = *old;
            GeoLine places = parse_track(slice.track, 0);
            if (vertex >= places.size()) return;
            places[vertex] = to;
            slice.track = format_track(places);
            change_view(section, slice).apply(document);
          }};
}

}  // namespace commands
}  // namespace sounder
