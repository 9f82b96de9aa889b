#include <cpl_conv.h>
#include <cpl_string.h>
#include <gdal.h>
#include <ogr_api.h>
#include <ogr_srs_api.h>

#include "core/base/error.h"
#include "plugins/gdal/module.h"

namespace sounder::gdal {
namespace {

Polyline points_of(OGRGeometryH line) {
  Polyline points(OGR_G_GetPointCount(line));
  if (points.empty()) return points;
  OGR_G_GetPoints(line, &points[0].x, sizeof(Point), &points[0].y, sizeof(Point), nullptr, 0);
  return points;
}

void add_shapes(OGRGeometryH shape, io::Feature& feature) {
  if (shape == nullptr || OGR_G_IsEmpty(shape) != 0) return;
  const OGRwkbGeometryType type = wkbFlatten(OGR_G_GetGeometryType(shape));
  const int parts = OGR_G_GetGeometryCount(shape);
  if (type == wkbPoint) {
    feature.points.push_back({OGR_G_GetX(shape, 0), OGR_G_GetY(shape, 0)});
  } else if (type == wkbLineString) {
    feature.lines.push_back(points_of(shape));
  } else if (type == wkbPolygon || type == wkbTriangle) {
    OGR_G_CloseRings(shape);
    std::vector<Polyline> rings;
    for (int n = 0; n < parts; ++n) {
      Polyline ring = points_of(OGR_G_GetGeometryRef(shape, n));
      if (!ring.empty()) rings.push_back(std::move(ring));
    }
    feature.polygons.push_back(std::move(rings));
  } else {
    for (int n = 0; n < parts; ++n) add_shapes(OGR_G_GetGeometryRef(shape, n), feature);
  }
}

std::string system_of(OGRLayerH layer) {
  OGRSpatialReferenceH system = OGR_L_GetSpatialRef(layer);
  if (system == nullptr) return "";
  constexpr std::array<const char*, 2> kOptions{"FORMAT=WKT2_2019", nullptr};
  char* text = nullptr;
  OSRExportToWktEx(system, &text, kOptions.data());
  const std::string wkt = text != nullptr ? text : "";
  CPLFree(text);
  return wkt;
}

io::FeatureLayer read_layer(OGRLayerH source) {
  io::FeatureLayer layer{system_of(source)};
  OGRFeatureDefnH columns = OGR_L_GetLayerDefn(source);
  for (int n = 0; n < OGR_FD_GetFieldCount(columns); ++n)
    layer.attributes.emplace_back(OGR_Fld_GetNameRef(OGR_FD_GetFieldDefn(columns, n)));
  using Row = std::unique_ptr<void, decltype(&OGR_F_Destroy)>;
  while (const Row row{OGR_L_GetNextFeature(source), OGR_F_Destroy}) {
    io::Feature& feature = layer.features.emplace_back();
    OGRGeometryH shape = OGR_F_GetGeometryRef(row.get());
    if (shape != nullptr && OGR_G_HasCurveGeometry(shape, FALSE) != 0) {
      OGR_F_SetGeometryDirectly(row.get(), OGR_G_GetLinearGeometry(shape, 0, nullptr));
      shape = OGR_F_GetGeometryRef(row.get());
    }
    add_shapes(shape, feature);
    for (int n = 0; n < std::ssize(layer.attributes); ++n)
      feature.values.emplace_back(OGR_F_GetFieldAsString(row.get(), n));
  }
  return layer;
}

}  // namespace

io::FeatureLayers read_vector_file(const std::string& path) {
  // GML would leave a file of its schema beside the user's.
  constexpr std::array<const char*, 2> kOptions{"@WRITE_GFS=NO", nullptr};
  const CPLConfigOptionSetter any_size("OGR_GEOJSON_MAX_OBJ_SIZE", "0", false);
  const std::string name = EQUAL(CPLGetExtension(path.c_str()), "zip") ? "/vsizip/" + path : path;
  CPLErrorReset();
  const std::unique_ptr<void, decltype(&GDALClose)> file(
      GDALOpenEx(name.c_str(), GDAL_OF_VECTOR, nullptr, kOptions.data(), nullptr), GDALClose);
  const auto check = [] {
    if (CPLGetLastErrorType() >= CE_Failure)
      throw DataError(std::string("it is damaged: ") + CPLGetLastErrorMsg());
  };
  if (!file) {
    check();
    throw DataError("it is no file of shapes, such as GeoJSON, a GeoPackage, a shapefile or KML");
  }
  io::FeatureLayers layers;
  for (int n = 0; n < GDALDatasetGetLayerCount(file.get()); ++n) {
    CPLErrorReset();
    layers.push_back(read_layer(GDALDatasetGetLayer(file.get(), n)));
    check();
  }
  return layers;
}

}  // namespace sounder::gdal
