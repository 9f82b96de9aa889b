#pragma once

#include "core/io/gdal/plugin.h"
#include "core/io/write.h"

// NetCDF, ENVI and GeoTIFF each state a map projection in their own way. These translate.

namespace sounder::io {

/// The source's georeference, if the output lies on its x and y axes; else null.
const Georeference* inherited_georeference(const Output& output);

/// Well-known text, "+proj=…" or "EPSG:n" for a georeference; or "" if none can be found.
/// `axis_unit` is the length in metres of the x and y axes' unit.
std::string crs_definition(const Georeference& georeference, double axis_unit);

/// The attributes of a CF grid mapping; none for a projection that CF doesn't have.
std::vector<Attribute> cf_grid_mapping(const CrsInfo& crs);

/// The value of "+key=value" in a PROJ string: "" for a bare "+key", nothing if it is absent.
std::optional<std::string_view> proj_parameter(std::string_view proj, std::string_view key);

}  // namespace sounder::io
