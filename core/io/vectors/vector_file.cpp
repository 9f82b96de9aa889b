#include "core/io/vectors/vector_file.h"

#include <fmt/core.h>

#include <cmath>
#include <list>
#include <mutex>
#include <set>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/geo/crs.h"
#include "core/geo/rings.h"
#include "core/io/encoding.h"
#include "core/io/gdal/loader.h"
#include "core/io/metadata.h"
#include "core/io/raw/input_file.h"

namespace sounder::io {
namespace {

/// A step of more degrees than this, but less than a whole turn, goes across the antimeridian.
/// Shorter ones are meant as they stand, as GeoJSON says and a GIS draws them.
constexpr double kLongestPlainStep = 270;

void cross_the_antimeridian(Polyline& line) {
  double shift = 0;
  for (std::size_t n = 1; n < line.size(); ++n) {
    const double step = line[n].x + shift - line[n - 1].x;
    if (std::abs(step) > kLongestPlainStep && std::abs(step) < 360)
      shift -= std::copysign(360, step);
    line[n].x += shift;
  }
}

void straighten(std::vector<Polyline>& rings) {
  for (Polyline& ring : rings) {
    cross_the_antimeridian(ring);
    GeoLine places;
    for (const Point at : ring) places.push_back({at.x, at.y});
    places = closed_over_pole(std::move(places));
    for (std::size_t n = ring.size(); n < places.size(); ++n)
      ring.push_back({places[n].longitude, places[n].latitude});
  }
  // Holes are shifted by multiples of 360° into the outer ring's range of longitudes.
  const double west = std::ranges::min(rings[0], {}, &Point::x).x;
  for (Polyline& hole : std::span(rings).subspan(1)) {
    const double shift = 360 * std::floor((std::ranges::min(hole, {}, &Point::x).x - west) / 360);
    for (Point& at : hole) at.x -= shift;
  }
}

/// Checks the layer's coordinates and removes jumps of longitude. Returns its number of points.
std::size_t check_and_straighten(FeatureLayer& layer, const std::string& path) {
  if (names_wgs84(layer.crs)) layer.crs.clear();
  const auto crs = find_crs(layer.crs);
  // GeoPackage has a stand-in for a missing system.
  if (crs && crs->info().name.starts_with("Undefined")) layer.crs.clear();
  if (!layer.crs.empty() && !(crs && crs->info().is_on_earth()))
    refuse(path, "its coordinate system has no place on the Earth");
  const bool in_degrees = layer.crs.empty() || (crs->info().is_geographic && crs->info().unit == 1);
  std::size_t count = 0;
  const auto check = [&](const Polyline& line) {
    count += line.size();
    for (const Point at : line) {
      if (!std::isfinite(at.x + at.y)) refuse(path, "a coordinate in it is not a number");
      if (!in_degrees || (std::abs(at.x) <= 720 && std::abs(at.y) <= 90.001)) continue;
      refuse(path, fmt::format("{}, {} is no longitude and latitude, and it names no projection",
                               at.x, at.y));
    }
  };
  for (Feature& feature : layer.features) {
    for (std::string& value : feature.values) value = to_utf8(value);
    check(feature.points);
    for (Polyline& line : feature.lines) {
      check(line);
      if (in_degrees) cross_the_antimeridian(line);
    }
    for (std::vector<Polyline>& rings : feature.polygons) {
      std::ranges::for_each(rings, check);
      if (in_degrees) straighten(rings);
    }
  }
  return count;
}

FeatureLayers read_anew(const std::string& path) {
  const KnownFile file = InputFile(path).known();
  if (file.stamp.size == 0) refuse(path, "it is empty");
  const gdal::Plugin& plugin = gdal::require_plugin(path);
  FeatureLayers layers;
  try {
    layers = plugin.read_features(file.location);
  } catch (const DataError& error) {
    refuse(path, to_utf8(error.what()));
  }
  std::size_t points = 0;
  for (FeatureLayer& layer : layers) points += check_and_straighten(layer, path);
  if (points == 0) refuse(path, "it holds no points, lines or polygons");
  return layers;
}

bool is_same_value(std::string_view a, std::string_view b) {
  const std::optional<double> number = parse_number(a);
  return to_lower(trim(a)) == to_lower(b) || (number && number == parse_number(b));
}

/// Throws an error that lists the attributes or values that could have been chosen.
[[noreturn]] void refuse_choice(const FeatureLayers& layers, std::string_view name,
                                std::string_view value, const std::string& path) {
  std::set<std::string> names;
  std::set<std::string> values;
  for (const FeatureLayer& layer : layers) {
    names.insert(layer.attributes.begin(), layer.attributes.end());
    const std::optional<std::size_t> column = find_attribute(layer, name);
    for (std::size_t n = 0; column && n < layer.features.size(); ++n)
      values.insert(layer.features[n].values[*column]);
  }
  if (values.empty()) {
    throw UsageError(
        fmt::format("{} has no attribute '{}'; it has {}", path, name,
                    names.empty() ? "none" : list_names({names.begin(), names.end()})));
  }
  const std::vector<std::string> known(values.begin(), values.end());
  const std::string hint = suggest(value, known);
  throw UsageError(fmt::format("nothing in {} has {} '{}'.{}", path, name, value,
                               hint.empty() ? " It has " + list_names(known) : hint));
}

}  // namespace

Digest state_of_file(const std::string& path) {
  const FileStamp stamp = InputFile(path).known().stamp;
  return Digest::of(stamp.device, stamp.inode, stamp.size, stamp.modified);
}

std::shared_ptr<const FeatureLayers> read_features(const std::string& path) {
  constexpr std::size_t kMostKept = 8;
  static std::mutex mutex;
  static std::list<std::pair<Digest, std::shared_ptr<const FeatureLayers>>> kept;
  const Digest state = state_of_file(path);
  const std::scoped_lock lock(mutex);
  for (const auto& [own, layers] : kept) {
    if (own == state) return layers;
  }
  kept.emplace_front(state, std::make_shared<FeatureLayers>(read_anew(path)));
  if (kept.size() > kMostKept) kept.pop_back();
  return kept.front().second;
}

std::optional<std::size_t> find_attribute(const FeatureLayer& layer, std::string_view name) {
  const auto found = std::ranges::find(layer.attributes, to_lower(name), to_lower);
  if (found == layer.attributes.end()) return std::nullopt;
  return found - layer.attributes.begin();
}

std::vector<std::pair<const FeatureLayer*, const Feature*>> chosen_features(
    const FeatureLayers& layers, const std::vector<std::string>& choices, const std::string& path) {
  std::set<const Feature*> wanted;
  for (const std::string_view choice : choices) {
    const std::size_t sign = choice.find('=');
    if (sign == std::string_view::npos)
      throw UsageError(fmt::format("'{}' chooses nothing; write ATTRIBUTE=VALUE", choice));
    const std::string_view name = trim(choice.substr(0, sign));
    const std::string_view value = trim(choice.substr(sign + 1));
    bool found = false;
    for (const FeatureLayer& layer : layers) {
      const std::optional<std::size_t> column = find_attribute(layer, name);
      for (const Feature& feature : layer.features) {
        if (!column || !is_same_value(feature.values[*column], value)) continue;
        wanted.insert(&feature);
        found = true;
      }
    }
    if (!found) refuse_choice(layers, name, value, path);
  }
  std::vector<std::pair<const FeatureLayer*, const Feature*>> chosen;
  for (const FeatureLayer& layer : layers) {
    for (const Feature& feature : layer.features) {
      if (choices.empty() || wanted.contains(&feature)) chosen.emplace_back(&layer, &feature);
    }
  }
  return chosen;
}

}  // namespace sounder::io
