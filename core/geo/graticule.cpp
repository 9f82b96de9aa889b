#include "core/geo/graticule.h"

#include <fmt/core.h>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/geo/map_pen.h"
#include "core/geo/sphere.h"

namespace sounder {
namespace {

/// The most meridians, and the most parallels, across a window.
constexpr int kMostLines = 8;

/// The smallest round angle that is at least `least` degrees.
double round_step(double least) {
  if (least > 10) return least <= 15 ? 15 : least <= 30 ? 30 : 60;
  const double decade = std::pow(10, std::floor(std::log10(std::max(least, 1e-7))));
  for (const double factor : {1, 2, 5}) {
    if (factor * decade >= least) return factor * decade;
  }
  return 10 * decade;
}

std::vector<double> multiples(double step, double low, double high) {
  std::vector<double> values;
  const auto last = static_cast<Index>(std::floor(high / step));
  for (auto n = static_cast<Index>(std::ceil(low / step)); n <= last; ++n)
    values.push_back(n * step);
  return values;
}

std::vector<LonLat> sampled(LonLat from, LonLat to, int steps) {
  std::vector<LonLat> line;
  for (int n = 0; n <= steps; ++n) {
    line.push_back({std::lerp(from.longitude, to.longitude, 1.0 * n / steps),
                    std::lerp(from.latitude, to.latitude, 1.0 * n / steps)});
  }
  return line;
}

std::string format_angle(double angle, double step, char positive, char negative) {
  const int decimals = std::clamp(static_cast<int>(std::ceil(-std::log10(step) - 1e-9)), 0, 8);
  std::string text = fmt::format("{:.{}f}", std::abs(angle), decimals);
  if (decimals > 0) text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  if (text == "0" || text == "180") return text + "°";
  return text + "°" + (angle > 0 ? positive : negative);
}

std::optional<double> parse_angle(std::string_view text, char positive, char negative) {
  const std::string lower = to_lower(trim(text));
  std::string_view digits = lower;
  const bool is_negative = digits.ends_with(negative);
  if (is_negative || digits.ends_with(positive)) digits = trim(digits.substr(0, digits.size() - 1));
  if (digits.ends_with("°")) digits.remove_suffix(std::string_view("°").size());
  const std::optional<double> degrees = parse_number(digits);
  return degrees && is_negative ? -*degrees : degrees;
}

}  // namespace

std::string format_longitude(double longitude, double step) {
  return format_angle(wrap_longitude(longitude, -180), step, 'E', 'W');
}

std::string format_latitude(double latitude, double step) {
  return format_angle(latitude, step, 'N', 'S');
}

std::vector<GraticuleLine> graticule(const MapProjection& map, const MapWindow& window) {
  const auto range = map.visible_range(window);
  if (!range) return {};
  const auto [west, east, south, north] = *range;
  const bool full_circle = !map.has_straight_parallels() && east - west > 359.999;
  const double lon_step = full_circle ? 30 : round_step((east - west) / kMostLines);
  const double lat_step = round_step((north - south) / kMostLines);

  const bool has_straight_meridians =
      map.kind <= Projection::south_polar || map.kind == Projection::lambert;

  std::vector<GraticuleLine> lines;
  MapPen pen(map, window);
  const auto add = [&](std::string label, bool is_parallel) {
    GraticuleLine line{std::move(label), pen.take(), is_parallel};
    if (!line.parts.empty()) lines.push_back(std::move(line));
  };
  for (const double lon : multiples(lon_step, west, east)) {
    // The pen draws a meridian on the seam on both sides.
    if (lon > west + 359.999) continue;
    std::vector<LonLat> line =
        sampled({lon, south}, {lon, north}, has_straight_meridians ? 1 : 180);
    if (map.kind == Projection::south_polar) std::reverse(line.begin(), line.end());
    pen.draw(line);
    add(format_longitude(lon, lon_step), false);
  }
  for (const double lat : multiples(lat_step, south, north)) {
    pen.draw(sampled({west, lat}, {east, lat}, map.has_straight_parallels() ? 1 : 240));
    if (map.kind != Projection::plate_carree && std::abs(lat) == 90) pen.take();
    add(format_latitude(lat, lat_step), true);
  }
  return lines;
}

Polyline map_outline(const MapProjection& map) {
  const double west = map.central_longitude - 180;
  const double east = map.central_longitude + 180;
  const auto [south, north] = map.latitudes();
  if (map.kind == Projection::orthographic) {
    Polyline rim;
    for (int degrees = 0; degrees <= 360; ++degrees) {
      const double angle = degrees % 360 * kDegree;
      rim.push_back({std::cos(angle) / kDegree, std::sin(angle) / kDegree});
    }
    return rim;
  }
  GeoLine turns{{west, south}, {east, south}, {east, north}, {west, north}, {west, south}};
  if (map.is_polar()) turns = {{west, 0}, {map.central_longitude, 0}, {east, 0}};
  Polyline outline;
  for (std::size_t n = 1; n < turns.size(); ++n) {
    for (const LonLat& place : sampled(turns[n - 1], turns[n], 180)) {
      outline.push_back(map.project(place));
    }
    outline.pop_back();
  }
  outline.push_back(outline.front());
  return outline;
}

double parse_longitude(std::string_view text) {
  const std::optional<double> degrees = parse_angle(text, 'e', 'w');
  if (!degrees || !(std::abs(*degrees) <= 720))
    throw UsageError(fmt::format("'{}' is no longitude; write one such as -30 or 30W", text));
  return *degrees;
}

double parse_latitude(std::string_view text) {
  const std::optional<double> degrees = parse_angle(text, 'n', 's');
  if (!degrees || !(std::abs(*degrees) <= 90))
    throw UsageError(fmt::format("'{}' is no latitude; write one such as -45 or 45S", text));
  return *degrees;
}

}  // namespace sounder
