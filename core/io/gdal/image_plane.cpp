#include "core/io/gdal/image_plane.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/digest.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/gdal/loader.h"
#include "core/io/metadata.h"
#include "core/io/pixel_axis.h"
#include "core/io/raw/input_file.h"

namespace sounder::gdal {
namespace {

constexpr std::string_view kTurned = "The image lies turned on its map; x and y count pixels.";

// Attributes, unlike a field's class, outlast the joining of files.
constexpr const char* kWktAttribute = "computed_from_crs";
constexpr const char* kTransformAttribute = "computed_from_transform";

/// The longitude or the latitude of each pixel's centre.
class PlaceField final : public Field {
 public:
  PlaceField(FieldInfo info, Digest identity, std::string path, std::shared_ptr<const Crs> crs,
             const Transform& transform, bool latitude)
      : Field(std::move(info), identity.add(latitude).word()),
        path_(std::move(path)),
        crs_(std::move(crs)),
        transform_(transform),
        latitude_(latitude) {}

  void read(const Box& box, void* out) const override {
    const std::span<double> wanted(static_cast<double*>(out), cell_count(box));
    std::vector<double> other(wanted.size());
    const std::span<double> x = latitude_ ? other : wanted;
    const std::span<double> y = latitude_ ? wanted : other;
    const Transform& t = transform_;
    for (Index j = box[0].begin, n = 0; j < box[0].end(); ++j) {
      for (Index i = box[1].begin; i < box[1].end(); ++i, ++n) {
        x[n] = t[0] + t[1] * (i + 0.5) + t[2] * (j + 0.5);
        y[n] = t[3] + t[4] * (i + 0.5) + t[5] * (j + 0.5);
      }
    }
    try {
      crs_->to_lon_lat(x, y);
    } catch (const DataError& error) {
      io::refuse(path_, error.what());
    }
  }

 private:
  std::string path_;
  std::shared_ptr<const Crs> crs_;
  Transform transform_;
  bool latitude_;
};

bool is_lon_lat(const CrsInfo& crs) {
  return crs.is_geographic && crs.unit == 1 && crs.proj.find("+pm=") == std::string::npos;
}

void name_coordinates(const CrsInfo& crs, Axis& x, Axis& y) {
  const std::string unit =
      crs.unit_name == "metre" || (crs.is_projected && crs.unit == 1) ? "m" : crs.unit_name;
  io::name_map_axes(x, y, is_lon_lat(crs), unit);
}

bool is_usable(const Transform& t) {
  return std::all_of(t.begin(), t.end(), [](double v) { return std::abs(v) < 1e15; }) &&
         t[1] * t[5] != t[2] * t[4];
}

}  // namespace

ImagePlane add_image_plane(const RasterInfo& info, const std::string& suffix, Dataset& dataset) {
  const std::string& path = dataset.paths.at(0);
  Axis x{"x" + suffix, info.width, Role::x};
  Axis y{"y" + suffix, info.height, Role::y};
  y.points_down = true;
  const bool placed = info.transform && is_usable(*info.transform);
  const Transform t = info.transform.value_or(Transform{});
  const auto crs = placed && !info.wkt.empty() ? require_plugin(path).crs(info.wkt) : nullptr;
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
  Digest identity = Digest::of("place", suffix, info.wkt, info.width, info.height);
  for (const double number : t) identity.add(number);
  const auto add = [&](const std::string& name, const char* units, bool latitude) {
    FieldInfo place{name + suffix, {{plane.y, plane.x}},     Precision::f64, name,
                    units,         {{"standard_name", name}}};
    if (crs->info().is_projected) {
      place.attributes.push_back({kWktAttribute, info.wkt});
      place.attributes.push_back({kTransformAttribute, fmt::format("{}, {}, {}, {}, {}, {}", t[0],
                                                                   t[1], t[2], t[3], t[4], t[5])});
    }
    return dataset.auxiliary.emplace_back(
        std::make_shared<PlaceField>(std::move(place), identity, path, crs, t, latitude));
  };
  plane.geometry.longitude = add("longitude", "degrees_east", false);
  plane.geometry.latitude = add("latitude", "degrees_north", true);
  return plane;
}

std::optional<PlaneProjection> projection_of(const Field& longitude) {
  const std::vector<Attribute>& attributes = longitude.info().attributes;
  const auto numbers = io::words(io::attribute(attributes, kTransformAttribute));
  PlaneProjection projection;
  if (numbers.size() != projection.transform.size() || find_plugin() == nullptr)
    return std::nullopt;
  for (std::size_t n = 0; n < numbers.size(); ++n)
    projection.transform[n] = parse_number(numbers[n]).value_or(NAN);
  projection.crs = find_plugin()->crs(std::string(io::attribute(attributes, kWktAttribute)));
  if (!projection.crs || !is_usable(projection.transform)) return std::nullopt;
  return projection;
}

}  // namespace sounder::gdal
