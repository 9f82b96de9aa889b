#include <cmath>
#include <cstring>

#include "core/io/time/time_axis.h"
#include "tests/fuzz/fuzz.h"

/// The input is a byte for the calendar, a double for the value, and the units.
void sounder::fuzz::try_input(std::string_view bytes) {
  double value = 0;
  if (bytes.size() < 1 + sizeof value) return;
  const auto calendar = static_cast<Calendar>(static_cast<unsigned char>(bytes[0]) % 6);
  std::memcpy(&value, bytes.data() + 1, sizeof value);
  const std::string_view text = bytes.substr(1 + sizeof value);

  parse_calendar(text);
  if (const auto found = find_date(text))
    require(dated_axis(std::vector{*found}).labels.size() == 1);

  const std::optional<TimeUnits> units = parse_time_units(text, calendar);
  if (!units) return;
  require(date_of(day_number(units->origin, calendar), calendar) == units->origin);
  const std::optional<double> instant = units->instant(value);
  if (!instant) return;
  require(format_instants({*instant, *instant + 0.5}, calendar)[0].size() >= 10);
  const std::optional<double> again = units->instant(units->value(*instant));
  require(!again || std::abs(*again - *instant) <= 2);
}
