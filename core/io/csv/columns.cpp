#include "core/io/csv/columns.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.h"
#include "core/io/encoding.h"

namespace sounder::csv {
namespace {

struct Spellings {
  Meaning meaning;
  /// As `lower_alnum` leaves them, which drops letters with accents.
  std::string_view names;
  /// What may follow a name without brackets.
  std::string_view units;
};

constexpr std::string_view kDegrees =
    "deg degree degrees dd dec decimal decdeg decimaldegrees wgs84 gps e w n s east west north "
    "south dege degw degn degs degeast degnorth degreeseast degreeswest degreesnorth degreessouth";
constexpr std::string_view kZones = "utc gmt z iso iso8601";

constexpr std::array<Spellings, 12> kHeadings{{
    {Meaning::longitude,
     "lon long lng longitude longitudes longitud longitudine decimallongitude gpslon gpslongitude "
     "lnge laenge lngengrad",
     kDegrees},
    {Meaning::latitude,
     "lat latitude latitudes latitud latitudine decimallatitude gpslat gpslatitude breite "
     "breitengrad",
     kDegrees},
    {Meaning::depth, "depth z dep depsm sampledepth depthwater tiefe profondeur profundidad",
     "m meter meters metre metres cm km ft"},
    {Meaning::pressure, "pres press pressure prs ctdprs prdm seapressure",
     "dbar db decibar decibars"},
    {Meaning::date,
     "date datetime dateandtime timestamp eventdate sampledate isodatetime utcdate datum fecha "
     "yyyymmdd yyyymmddthhmmsssss mondayyr",
     kZones},
    {Meaning::time, "time utc utctime juld eventtime hhmm hhmmss zeit uhrzeit heure hora", kZones},
    {Meaning::year, "year yr yyyy", kZones},
    {Meaning::month, "month mon mo", kZones},
    {Meaning::day, "day dy", kZones},
    {Meaning::hour, "hour hr hh", kZones},
    {Meaning::minute, "minute", kZones},
    {Meaning::second, "second", kZones},
}};

}  // namespace

Heading Heading::of(std::string_view cell) {
  if (cell.starts_with('#')) cell = trim(cell.substr(1));
  Heading heading{std::string(cell)};
  const std::size_t open = cell.find_first_of("([");
  if (open != std::string_view::npos && open > 0 && (cell.ends_with(')') || cell.ends_with(']'))) {
    heading.name = trim(cell.substr(0, open));
    heading.units = trim(cell.substr(open + 1, cell.size() - open - 2));
  }
  const std::string word = io::lower_alnum(heading.name);
  for (const Spellings& known : kHeadings) {
    for (const std::string_view name : split(known.names, ' ')) {
      if (!word.starts_with(name)) continue;
      const std::string rest = word.substr(name.size());
      // "lats" is no latitude in degrees south, and "lat_s" is.
      const bool is_apart = rest.size() != 1 || heading.name.size() > word.size();
      if (!rest.empty() && !(is_apart && io::is_one_of(rest, known.units))) continue;
      heading.meaning = known.meaning;
      if (heading.units.empty()) heading.units = rest;
      heading.is_reversed = io::is_one_of(io::lower_alnum(heading.units),
                                          "w s west south degw degs degreeswest degreessouth");
      return heading;
    }
  }
  return heading;
}

bool names_labels(const Heading& heading) {
  const std::string word = io::lower_alnum(heading.name);
  return word.ends_with("id") ||
         std::ranges::any_of(
             split("station stn cast name code cruise site sample bottle flag qc platform comment "
                   "remark note label",
                   ' '),
             [&](std::string_view part) { return word.find(part) != std::string::npos; });
}

bool is_in_plain_table(const Dataset& dataset, std::string_view name) {
  const FieldPtr table = dataset.find(std::string(name.substr(0, name.find('.') + 1)) + "data");
  if (!table || table->grid().rank() != 2 || (dataset.find(name) && name != table->name()))
    return false;
  const std::vector<AxisPtr>& axes = table->grid().axes;
  return axes[0]->name.ends_with("spectrum") && axes[1]->values.empty();
}

std::string lacks_positions(std::string_view name) {
  return fmt::format(
      "{} has no positions: a table of points needs a column named longitude, lon, long or lng, "
      "and one named latitude or lat",
      name);
}

}  // namespace sounder::csv
