#pragma once

#include "core/state/store.h"

namespace sounder {

/// Gives a section along a track its sea floor and its small map, unless it has them.
void add_section_layers(SliceState& slice);

/// The text of one of a slice's fields as it is shown: along its track, if it has one.
std::string as_shown(const std::string& text, const SliceState& slice, const Dataset& data);

namespace commands {

/// Adds a section of what that slice shows.
Command add_section(int map, std::string track);
Command move_track_vertex(int section, std::size_t vertex, LonLat to);

}  // namespace commands
}  // namespace sounder
