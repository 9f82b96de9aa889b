#include "core/io/image_plane.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "core/data/memory_field.h"
#include "core/geo/crs.h"
#include "core/geo/map_placement.h"
#include "core/io/metadata.h"
#include "core/io/sampled_positions.h"

namespace sounder::io {
namespace {

constexpr const char* kSpacingAttribute = "pixel_edge_and_step";

/// What opening has to know of a system.
struct MapKind {
  bool is_on_earth = false;
  bool is_angular = false;
  /// Its coordinates need no conversion to be longitudes and latitudes.
  bool is_lon_lat = false;
  std::optional<double> unit;
};

/// The commonest systems are known without loading PROJ.
MapKind kind_of_map(const std::string& definition, Point middle) {
  if (names_wgs84(definition)) return {true, true, true, 1};
  if (definition.starts_with("EPSG:326") || definition.starts_with("EPSG:327"))
    return {true, false, false, 1};
  const auto crs = find_crs(definition);
  if (!crs) return {};
  const CrsInfo& info = crs->info();
  return {info.is_on_earth(),
          info.is_geographic || info.is_rotated || info.proj.starts_with("+proj=longlat"),
          counts_wgs84_degrees(*crs, middle.x, middle.y), info.unit};
}

std::string length_unit_name(double metres) {
  for (const auto& [size, name] :
       {std::pair(1.0, "m"), {1e3, "km"}, {0.3048, "ft"}, {1200.0 / 3937, "US_survey_foot"}}) {
    if (std::abs(metres / size - 1) < 1e-9) return name;
  }
  return fmt::format("{} m", metres);
}

void name_pixel_axes(const ImagePlace& place, const MapKind& kind, Axis& x, Axis& y) {
  const auto crs = kind.is_angular && !kind.is_lon_lat ? find_crs(place.crs) : nullptr;
  // Another datum's degrees are still longitudes, unlike those from Paris or round another pole.
  const bool degrees = kind.is_lon_lat || (crs && crs->info().is_geographic && kind.unit == 1 &&
                                           crs->info().proj.find("+pm=") == std::string::npos);
  const std::optional<double> length = place.unit ? place.unit : kind.unit;
  const std::string angle = kind.unit == 1 ? "degrees" : "";
  name_map_axes(x, y, degrees, kind.is_angular ? angle : length ? length_unit_name(*length) : "");
}

/// Makes longitudes run on across the 180th meridian.
void unwrap_points(std::vector<ControlPoint>& points) {
  const double start = points[points.size() / 2].map.x;
  for (ControlPoint& point : points) point.map.x = start + std::remainder(point.map.x - start, 360);
}

/// The spline is slow, so it is taken at up to 129 × 129 pixels.
PositionSamples sample_spline(const ControlSpline& spline, const ImagePlace& place, Index columns,
                              Index rows) {
  const auto side = [](const char* name, Index pixels) {
    return std::make_shared<const Axis>(Axis{name, std::min<Index>(pixels, 129)});
  };
  const Grid lattice{{side("j", rows), side("i", columns)}};
  const auto step = [](Index pixels, Index samples) {
    return samples > 1 ? static_cast<double>(pixels - 1) / static_cast<double>(samples - 1) : 1;
  };
  PositionSamples samples{
      .step = {step(columns, lattice.axes[1]->size), step(rows, lattice.axes[0]->size)}};
  std::vector<double> east;
  std::vector<double> north;
  for (Index j = 0; j < lattice.axes[0]->size; ++j) {
    for (Index i = 0; i < lattice.axes[1]->size; ++i) {
      const Point at = spline({0.5 + i * samples.step.x, 0.5 + j * samples.step.y});
      east.push_back(at.x);
      north.push_back(at.y);
    }
  }
  if (!names_wgs84(place.crs)) find_crs(place.crs)->to_lon_lat(east, north);
  samples.longitude = memory_field({"longitude", lattice}, std::move(east));
  samples.latitude = memory_field({"latitude", lattice}, std::move(north));
  return samples;
}

}  // namespace

Point transformed(const Transform& t, Point at) {
  return {t[0] + t[1] * at.x + t[2] * at.y, t[3] + t[4] * at.x + t[5] * at.y};
}

Transform compose(const Transform& outer, const Transform& inner) {
  const Point start = transformed(outer, {inner[0], inner[3]});
  return {start.x,
          outer[1] * inner[1] + outer[2] * inner[4],
          outer[1] * inner[2] + outer[2] * inner[5],
          start.y,
          outer[4] * inner[1] + outer[5] * inner[4],
          outer[4] * inner[2] + outer[5] * inner[5]};
}

bool is_usable(const Transform& t) {
  return std::ranges::all_of(t, [](double v) { return std::abs(v) < 1e15; }) &&
         t[1] * t[5] != t[2] * t[4];
}

double unit_ratio(double unit, double other) {
  return std::abs(unit / other - 1) < 1e-5 ? 1 : unit / other;
}

ImagePlane add_image_plane(Index columns, Index rows, ImagePlace place, const std::string& suffix,
                           Dataset& dataset) {
  // No real image has a longer side, and coordinates take memory.
  constexpr Index kLongestSide = 1 << 22;
  Axis x{"x" + suffix, columns, Role::x};
  Axis y{"y" + suffix, rows, Role::y};
  y.points_down = true;
  const bool claims_place = place.transform || !place.points.empty();
  if (place.transform && !is_usable(*place.transform)) place.transform.reset();
  std::erase_if(place.points, [](const ControlPoint& p) {
    return !(std::abs(p.pixel.x) + std::abs(p.pixel.y) + std::abs(p.map.x) + std::abs(p.map.y) <
             1e15);
  });
  if (!place.transform) place.transform = fit_transform(place.points);
  MapKind kind;
  if (place.transform) {
    kind = kind_of_map(place.crs, transformed(*place.transform, {0.5 * columns, 0.5 * rows}));
  } else if (!place.points.empty()) {
    kind = kind_of_map(place.crs, place.points[0].map);
    if (kind.is_angular && kind.unit == 1) unwrap_points(place.points);
    place.transform = fit_transform(place.points);
  }

  MapPlacement placement{place.crs, x.name, y.name};
  if (place.unit && kind.unit && !kind.is_angular)
    placement.transform[1] = placement.transform[5] = unit_ratio(*place.unit, *kind.unit);
  const Transform t = place.transform.value_or(Transform{});
  if (place.transform && t[2] == 0 && t[4] == 0 && std::max(columns, rows) <= kLongestSide) {
    set_coordinates(x, t[0], t[1]);
    set_coordinates(y, t[3], t[5]);
    x.attributes = {{kSpacingAttribute, fmt::format("{}, {}", t[0], t[1])}};
    y.attributes = {{kSpacingAttribute, fmt::format("{}, {}", t[3], t[5])}};
    name_pixel_axes(place, kind, x, y);
  } else {
    placement.transform = compose(placement.transform, compose(t, {0.5, 1, 0, 0.5, 0, 1}));
  }
  ImagePlane plane{std::make_shared<const Axis>(std::move(y)),
                   std::make_shared<const Axis>(std::move(x))};
  dataset.axes.insert(dataset.axes.end(), {plane.y, plane.x});

  const Grid grid{{plane.y, plane.x}};
  Geometry& geometry = plane.geometry;
  const bool has_coordinates = !plane.x->values.empty();
  placement.gives_positions = kind.is_on_earth && !(kind.is_lon_lat && has_coordinates);
  if (place.transform && placement.gives_positions) {
    place_on_map(geometry, grid, std::move(placement), suffix);
  } else if (place.transform) {
    geometry.projection = std::make_shared<const MapPlacement>(std::move(placement));
  } else if (const auto spline = ControlSpline::through(place.points); spline && kind.is_on_earth) {
    place_by_samples(geometry, grid, sample_spline(*spline, place, columns, rows), suffix);
  }
  if (geometry.longitude) {
    dataset.auxiliary.insert(dataset.auxiliary.end(), {geometry.longitude, geometry.latitude});
  } else if (claims_place && !has_coordinates) {
    dataset.notices.emplace_back(
        "The file doesn't say enough to place its pixels on the Earth, so x and y count them.");
  } else if (claims_place && !place.crs.empty() && !kind.is_on_earth) {
    dataset.notices.emplace_back(
        "The projection is no known one of the Earth, so there is no map.");
  }
  return plane;
}

std::optional<std::pair<double, double>> stated_spacing(const Axis& axis) {
  const std::vector<std::string_view> numbers =
      words(attribute(axis.attributes, kSpacingAttribute));
  if (numbers.size() != 2) return std::nullopt;
  return std::pair(parse_number(numbers[0]).value_or(NAN), parse_number(numbers[1]).value_or(NAN));
}

void set_coordinates(Axis& axis, double corner, double step) {
  axis.points_down = false;
  axis.values.resize(axis.size);
  for (Index i = 0; i < axis.size; ++i) axis.values[i] = corner + (i + 0.5) * step;
  // One coordinate can't tell how wide its cell is.
  if (axis.size == 1) axis.bounds = {corner, corner + step};
}

void name_map_axes(Axis& x, Axis& y, bool geographic, std::string_view units) {
  x.long_name = geographic ? "longitude" : "easting";
  y.long_name = geographic ? "latitude" : "northing";
  x.units = geographic ? "degrees_east" : units;
  y.units = geographic ? "degrees_north" : units;
}

}  // namespace sounder::io
