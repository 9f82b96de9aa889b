#pragma once

#include "core/data/field.h"
#include "core/io/grib/plugin.h"

namespace sounder::grib {

/// What a field is, and where it stands among others of its kind.
struct Description {
  /// It has no grid yet. The attributes hold the kinds of level and step.
  FieldInfo info;
  /// Equal for the fields of one variable on one grid.
  std::string kind;
  /// ecCodes's words: "isobaricInhPa", "accum".
  std::string level_type;
  std::string step_type;
  double level = 0;
  /// When the forecast began, and when the field holds, in seconds since 1970.
  double start = 0;
  double time = 0;
  double member = 0;
};

/// Throws DataError with the cause alone.
Description describe(const Message& message);

/// Gives a component of a vector the standard name that tells which way it points.
void orient_vector(FieldInfo& info, bool is_along_grid);

/// The axis for some levels of that type; none if they are better left without one.
std::optional<Axis> level_axis(const std::string& type, std::vector<double> levels);

}  // namespace sounder::grib
