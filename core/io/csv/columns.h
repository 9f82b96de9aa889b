#pragma once

#include "core/data/dataset.h"

namespace sounder::csv {

/// What a column of a table of points holds.
enum class Meaning : std::uint8_t {
  value,
  longitude,
  latitude,
  depth,
  pressure,
  date,
  time,
  year,
  month,
  day,
  hour,
  minute,
  second,
};

/// A cell of the header, taken apart: "Longitude (°W)".
struct Heading {
  std::string name;
  std::string units;
  Meaning meaning = Meaning::value;
  /// It counts degrees west or south.
  bool is_reversed = false;

  static Heading of(std::string_view cell);
};

/// Whether the heading is a name such as "station" or "remarks", whose column may hold any text.
bool names_labels(const Heading& heading);

/// Whether a variable of that name, such as "obs.t", would belong to a table that has neither
/// positions nor wavelengths.
bool is_in_plain_table(const Dataset& dataset, std::string_view name);
/// The error for such a table, called `name`, where points are needed.
std::string lacks_positions(std::string_view name);

}  // namespace sounder::csv
