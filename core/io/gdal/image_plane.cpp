#include "core/io/gdal/image_plane.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/geo/map_placement.h"
#include "core/io/gdal/loader.h"
#include "core/io/metadata.h"
#include "core/io/pixel_axis.h"
#include "core/io/raw/input_file.h"

namespace sounder::gdal {
namespace {

constexpr std::string_view kTurned = "The image lies turned on its map; x and y count pixels.";

bool is_lon_lat(const CrsInfo& crs) {
  return crs.is_geographic && crs.unit == 1 && crs.proj.find("+pm=") == std::string::npos;
}

void name_coordinates(const CrsInfo& crs, Axis& x, Axis& y) {
  const std::string unit = crs.unit == 1 ? "m" : fmt::format("{} m", crs.unit);
  io::name_map_axes(x, y, is_lon_lat(crs), unit);
}

bool is_usable(const Transform& t) {
  return std::all_of(t.begin(), t.end(), [](double v) { return std::abs(v) < 1e15; }) &&
         t[1] * t[5] != t[2] * t[4];
}

}  // namespace

ImagePlane add_image_plane(const RasterInfo& info, const std::string& suffix, Dataset& dataset) {
  Axis x{"x" + suffix, info.width, Role::x};
  Axis y{"y" + suffix, info.height, Role::y};
  y.points_down = true;
  const bool placed = info.transform && is_usable(*info.transform);
  const Transform t = info.transform.value_or(Transform{});
  const auto crs = placed && !info.wkt.empty() ? find_crs(info.wkt) : nullptr;
  if (!placed) {
    if (info.transform || info.is_unrectified) {
      dataset.notices.emplace_back(
          "The pixels don't lie on a map's grid. They are drawn as stored, and x and y count "
          "them.");
    }
  } else if (io::place_pixels(x, y, t, kTurned, dataset.notices) && crs) {
    name_coordinates(crs->info(), x, y);
  }
  if (placed && !dataset.georeference.transform)
    dataset.georeference = {.wkt = info.wkt, .transform = t};

  ImagePlane plane{std::make_shared<const Axis>(std::move(y)),
                   std::make_shared<const Axis>(std::move(x))};
  dataset.axes.insert(dataset.axes.end(), {plane.y, plane.x});
  if (!crs || !(crs->info().is_projected || crs->info().is_geographic) ||
      (is_lon_lat(crs->info()) && !plane.x->values.empty())) {
    return plane;
  }
  MapPlacement placement{info.wkt, plane.x->name, plane.y->name};
  if (plane.x->values.empty()) {
    placement.transform = {t[0] + (t[1] + t[2]) / 2, t[1], t[2],
                           t[3] + (t[4] + t[5]) / 2, t[4], t[5]};
  }
  place_on_map(plane.geometry, {{plane.y, plane.x}}, std::move(placement), suffix);
  dataset.auxiliary.insert(dataset.auxiliary.end(),
                           {plane.geometry.longitude, plane.geometry.latitude});
  return plane;
}

}  // namespace sounder::gdal
