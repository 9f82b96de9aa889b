#include "core/analysis/geojson.h"

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <ranges>

#include "core/geo/rings.h"
#include "core/geo/sphere.h"

namespace sounder {
namespace {

using Line = std::vector<LonLat>;

/// The part of a line that lies west of 180° if `side` is -1, or else east of it, moved back.
Line half_of(const Line& line, double side) {
  Line half;
  const double shift = side > 0 ? 360 : 0;
  for (std::size_t k = 0; k < line.size(); ++k) {
    const LonLat a = line[k > 0 ? k - 1 : 0];
    const LonLat b = line[k];
    if ((a.longitude - 180) * (b.longitude - 180) < 0) {
      const double share = (180 - a.longitude) / (b.longitude - a.longitude);
      half.push_back({180 - shift, std::lerp(a.latitude, b.latitude, share)});
    }
    if (side * (b.longitude - 180) >= 0) half.push_back({b.longitude - shift, b.latitude});
  }
  return half;
}

std::string position(LonLat place) {
  return fmt::format("[{:.10g},{:.10g}]", place.longitude, place.latitude);
}

std::string coordinates(Line line, bool is_ring) {
  if (is_ring && position(line.front()) != position(line.back())) line.push_back(line.front());
  const std::string text = fmt::format("{}", fmt::join(std::views::transform(line, position), ","));
  return is_ring ? "[[" + text + "]]" : "[" + text + "]";
}

bool is_clockwise(const Line& ring) {
  double twice_area = 0;
  for (std::size_t k = 1; k < ring.size(); ++k) {
    twice_area += (ring[k].longitude - ring[k - 1].longitude) *
                  (ring[k].latitude + ring[k - 1].latitude - 2 * ring[0].latitude);
  }
  return twice_area > 0;
}

}  // namespace

std::string json_string(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string geojson_geometry(std::vector<LonLat> points, bool is_ring) {
  constexpr double kRounding = 1e-7;  // degrees
  if (points.size() < (is_ring ? 4U : 1U)) return "null";
  if (is_ring) points = closed_over_pole(std::move(points));
  const auto [west, east] = std::minmax_element(
      points.begin(), points.end(), [](LonLat a, LonLat b) { return a.longitude < b.longitude; });
  const double shift = 360 * std::floor((west->longitude + 180 + kRounding) / 360);
  const bool crosses = east->longitude - shift > 180 + kRounding;
  for (LonLat& place : points) place.longitude -= shift;
  if (is_ring && is_clockwise(points)) std::reverse(points.begin(), points.end());
  const auto geometry = [](const std::string& type, const std::string& numbers) {
    return fmt::format(R"({{"type":"{}","coordinates":{}}})", type, numbers);
  };
  if (points.size() == 1) return geometry("Point", position(points[0]));
  const std::string type = is_ring ? "Polygon" : "LineString";
  if (!crosses) return geometry(type, coordinates(points, is_ring));
  return geometry("Multi" + type, "[" + coordinates(half_of(points, -1), is_ring) + "," +
                                      coordinates(half_of(points, 1), is_ring) + "]");
}

}  // namespace sounder
