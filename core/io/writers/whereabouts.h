#pragma once

#include "core/geo/ground.h"
#include "core/io/write.h"

// Where and when an output's cells lie, beyond what its axes say.

namespace sounder::io {

struct Whereabouts {
  GroundPtr ground;
  /// Each is null if the axes tell it, or nothing does.
  FieldPtr longitude;
  FieldPtr latitude;
  FieldPtr depth;
  FieldPtr time;
};

Whereabouts whereabouts(const FieldInfo& info);

/// The date that the source states for itself as a whole, as a satellite's scene does; or "".
std::string scene_date_of(const Output& output);
/// In ISO 8601, if all the output's cells have one date; or "".
std::string single_date_of(const Output& output);

}  // namespace sounder::io
