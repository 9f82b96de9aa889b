#include "core/io/grib/description.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/encoding.h"
#include "core/io/metadata.h"
#include "core/io/time/time_units.h"

namespace sounder::grib {
namespace {

struct LevelType {
  std::string_view names;
  const char* long_name;
  const char* units;
  bool points_down;
  /// Whether one level alone still gets an axis, since other files may have other levels.
  bool always;
};

constexpr std::array<LevelType, 9> kLevelTypes{{
    {"isobaricInhPa isobaricLayer", "pressure", "hPa", true, true},
    {"hybrid hybridLayer generalVertical generalVerticalLayer", "model level", "", true, true},
    {"sigma sigmaLayer", "sigma", "", true, false},
    {"theta", "potential temperature", "K", false, false},
    {"heightAboveGround heightAboveGroundLayer", "height above the ground", "m", false, false},
    {"heightAboveSea heightAboveSeaLayer", "height above sea level", "m", false, false},
    {"depthBelowSea", "depth", "m", true, true},
    {"depthBelowLand depthBelowLandLayer", "depth below the ground", "m", true, false},
    {"soilLayer", "soil layer", "", true, false},
}};

std::string known_text(const Message& message, const char* key) {
  const std::string own = io::to_utf8(message.text(key));
  return own == "unknown" || own == "~" ? "" : own;
}

double instant_of(const Message& message, const char* date_key, const char* time_key) {
  const auto digits = [&](const char* key) {
    return static_cast<int>(std::clamp(message.number(key).value_or(0), 0.0, 1e9));
  };
  const int day = digits(date_key);
  const int clock = digits(time_key);
  // A climatology of edition 1 has a month and perhaps a day, but no year.
  const Date date = day < 100     ? Date{1, day, 15}
                    : day < 10000 ? Date{1, day / 100, day % 100}
                                  : Date{day / 10000, day / 100 % 100, day % 100};
  if (!is_valid(date, Calendar::standard))
    throw DataError(fmt::format("its date, {}, doesn't exist", day));
  const int seconds = clock / 100 * 3600 + clock % 100 * 60;
  return static_cast<double>(day_number(date, Calendar::standard)) * kSecondsPerDay + seconds;
}

/// ecCodes's own "level" is rounded to a whole number, and is the top of a layer.
double level_of(const Message& message, const std::string& type) {
  const auto surface = [&](const char* value_key, const char* scale_key) -> std::optional<double> {
    const std::optional<double> value = message.number(value_key);
    if (!value) return std::nullopt;
    return *value / std::pow(10, message.number(scale_key).value_or(0)) /
           (type.starts_with("isobaric") ? 100 : 1);
  };
  auto top = surface("scaledValueOfFirstFixedSurface", "scaleFactorOfFirstFixedSurface");
  auto bottom = surface("scaledValueOfSecondFixedSurface", "scaleFactorOfSecondFixedSurface");
  if (message.number("edition") == 1) {
    // Edition 1 has depths in the ground in cm.
    const double unit = type.starts_with("depthBelowLand") || type == "isobaricInPa" ? 100 : 1;
    top = message.number("topLevel").value_or(message.number("level").value_or(0)) / unit;
    bottom = message.number("bottomLevel").value_or(NAN) / unit;
  }
  const bool is_layer = type.ends_with("Layer") && !type.starts_with("soil") &&
                        !type.starts_with("general") && !type.starts_with("hybrid") && bottom &&
                        !std::isnan(*bottom);
  return is_layer ? (top.value_or(0) + *bottom) / 2 : top.value_or(0);
}

}  // namespace

Description describe(const Message& message) {
  Description own;
  FieldInfo& info = own.info;
  const auto whole = [&](const char* key) {
    return fmt::format("{}", message.number(key).value_or(-1));
  };
  const std::string numbers =
      message.number("edition") == 1
          ? whole("table2Version") + "_" + whole("indicatorOfParameter")
          : whole("discipline") + "_" + whole("parameterCategory") + "_" + whole("parameterNumber");
  info.name = known_text(message, "cfVarName");
  if (info.name.empty()) info.name = known_text(message, "shortName");
  if (info.name.empty()) info.name = "parameter_" + numbers;
  info.long_name = known_text(message, "name");
  info.units = known_text(message, "units");
  for (std::size_t at = 0; (at = info.units.find("**")) != std::string::npos;)
    info.units.erase(at, 2);
  const std::string stated_type = message.text("typeOfLevel");
  own.level = level_of(message, stated_type);
  own.level_type = stated_type == "isobaricInPa" ? "isobaricInhPa"
                   : stated_type == "unknown"    ? "level" + whole("typeOfFirstFixedSurface")
                                                 : io::to_utf8(stated_type);
  own.step_type = known_text(message, "stepType");
  own.start = instant_of(message, "dataDate", "dataTime");
  const bool has_year = message.number("dataDate").value_or(0) >= 10000;
  own.time = has_year && message.number("validityDate")
                 ? instant_of(message, "validityDate", "validityTime")
                 : own.start;
  own.member = message.number("number").value_or(0);
  if (const std::string standard = known_text(message, "cfName"); !standard.empty())
    info.attributes.push_back({"standard_name", standard});
  info.attributes.insert(info.attributes.end(),
                         {{"GRIB_shortName", known_text(message, "shortName")},
                          {"GRIB_paramId", whole("paramId")},
                          {"GRIB_typeOfLevel", own.level_type},
                          {"GRIB_stepType", own.step_type}});
  own.kind = fmt::format("{} {} {} {}", info.name, info.units, own.level_type, own.step_type);
  // Statistics of an ensemble, the bins of a wave spectrum and kinds of aerosol share a parameter.
  for (const char* key :
       {"derivedForecast", "percentileValue", "forecastProbabilityNumber", "directionNumber",
        "frequencyNumber", "constituentType", "aerosolType", "channelNumber"}) {
    const std::optional<double> value = message.number(key);
    if (!value) continue;
    own.kind += fmt::format(" {} {}", key, *value);
    info.attributes.push_back({std::string("GRIB_") + key, whole(key)});
  }
  return own;
}

void orient_vector(FieldInfo& info, bool is_along_grid) {
  const std::string name = to_lower(info.long_name);
  const auto says = [&](std::string_view part) { return name.find(part) != std::string::npos; };
  const auto is_component = [&](const std::string& letter) {
    return name.starts_with(letter + " comp") || says(letter + "-comp") ||
           says(" " + letter + " wind") || says(" " + letter + " comp");
  };
  if (!is_component("u") && !is_component("v")) return;
  const bool is_first = is_component("u");
  const std::string way = is_along_grid ? (is_first ? "x" : "y")
                          : is_first    ? "eastward"
                                        : "northward";
  if (!says("wind") && !says("current")) return;
  std::erase_if(info.attributes, [](const Attribute& own) { return own.name == "standard_name"; });
  info.attributes.push_back({"standard_name", says("wind")    ? way + "_wind"
                                              : is_along_grid ? "sea_water_" + way + "_velocity"
                                                              : way + "_sea_water_velocity"});
}

std::optional<Axis> level_axis(const std::string& type, std::vector<double> levels) {
  const auto* known = std::ranges::find_if(
      kLevelTypes, [&](const LevelType& own) { return io::is_one_of(type, own.names); });
  const LevelType own = known != kLevelTypes.end() ? *known : LevelType{"", "", "", false, false};
  if (levels.size() == 1 && !own.always) return std::nullopt;
  return Axis{.name = type,
              .size = std::ssize(levels),
              .role = Role::z,
              .long_name = own.long_name,
              .units = own.units,
              .values = std::move(levels),
              .points_down = own.points_down,
              .attributes = {{"positive", own.points_down ? "down" : "up"}}};
}

}  // namespace sounder::grib
