#include <cpl_conv.h>
#include <gdal_alg.h>

#include "plugins/gdal/module.h"

namespace sounder::gdal {
namespace {

std::string text_or_empty(const char* wkt) { return wkt != nullptr ? wkt : ""; }

/// A lattice of pixels, placed by the camera's rational polynomials at the scene's mean height.
std::vector<io::ControlPoint> camera_points(GDALDatasetH dataset, const RasterInfo& info) {
  constexpr int kSteps = 10;
  GDALRPCInfoV2 camera{};
  char** items = GDALGetMetadata(dataset, "RPC");
  if (items == nullptr || GDALExtractRPCInfoV2(items, &camera) == 0) return {};
  void* transformer = GDALCreateRPCTransformerV2(&camera, 0, 0.01, nullptr);
  if (transformer == nullptr) return {};
  std::vector<io::ControlPoint> points;
  for (int j = 0; j <= kSteps; ++j) {
    for (int i = 0; i <= kSteps; ++i) {
      const Point pixel{1.0 * i * info.width / kSteps, 1.0 * j * info.height / kSteps};
      Point map = pixel;
      double height = camera.dfHEIGHT_OFF;
      int found = 0;
      GDALRPCTransform(transformer, 0, 1, &map.x, &map.y, &height, &found);
      if (found != 0) points.push_back({pixel, map});
    }
  }
  GDALDestroyRPCTransformer(transformer);
  return points;
}

/// The geolocation arrays of an HDF-EOS swath, which are in the same file. A TIFF's are ignored,
/// since they could name any other file.
std::optional<Geolocation> swath_geolocation(GDALDatasetH dataset) {
  const auto item = [&](const char* key) {
    return text_or_empty(GDALGetMetadataItem(dataset, key, "GEOLOCATION"));
  };
  const auto number = [&](const char* key) { return CPLAtof(item(key).c_str()); };
  // A negative step stands for so many samples to a pixel.
  const auto step = [&](const char* key) {
    return number(key) < 0 ? -1 / number(key) : number(key);
  };
  const Geolocation own{item("X_DATASET"),
                        item("Y_DATASET"),
                        {number("PIXEL_OFFSET"), number("LINE_OFFSET")},
                        {step("PIXEL_STEP"), step("LINE_STEP")}};
  const std::string name = GDALGetDescription(dataset);
  const std::string swath = "HDF4_EOS:EOS_SWATH:";
  if (!name.starts_with(swath)) return std::nullopt;
  const std::string file = name.substr(swath.size(), name.find("\":", swath.size()) - swath.size());
  const std::string start = "HDF4_EOS:EOS_SWATH_GEOL:" + file + "\":";
  return own.longitudes.starts_with(start) && own.latitudes.starts_with(start) ? std::optional(own)
                                                                               : std::nullopt;
}

}  // namespace

void describe_place(GDALDatasetH dataset, RasterInfo& info) {
  io::ImagePlace& place = info.place;
  io::Transform transform;
  // The HDF4 driver claims the identity when it has none.
  if (GDALGetGeoTransform(dataset, transform.data()) == CE_None &&
      transform != io::Transform{0, 1, 0, 0, 0, 1}) {
    place = {text_or_empty(GDALGetProjectionRef(dataset)), transform};
    return;
  }
  info.geolocation = swath_geolocation(dataset);
  place.crs = text_or_empty(GDALGetGCPProjection(dataset));
  const auto count = static_cast<std::size_t>(GDALGetGCPCount(dataset));
  for (const GDAL_GCP& point : std::span(GDALGetGCPs(dataset), count))
    place.points.push_back({{point.dfGCPPixel, point.dfGCPLine}, {point.dfGCPX, point.dfGCPY}});
  if (!place.points.empty()) return;
  place = {.crs = "EPSG:4326", .points = camera_points(dataset, info)};
  info.is_placed_by_camera = !place.points.empty();
}

}  // namespace sounder::gdal
