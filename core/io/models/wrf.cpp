// WRF and its preprocessor WPS: an Arakawa C grid with one more face than cells, DX by DY metres on
// a map whose scale each cell's map factor gives.

#include <fmt/core.h>

#include "core/geo/crs.h"
#include "core/geo/map_placement.h"
#include "core/io/models/family.h"

namespace sounder::models {
namespace {

/// In m/s², as the model has it.
constexpr double kWrfGravity = 9.81;

bool is_wrf(const Dataset& dataset) {
  return has_any(dataset, "west_east west_east_stag") &&
         has_any(dataset, "south_north south_north_stag");
}

/// Where a file has only the centres' positions: midway between them, and beyond them at the rim.
FieldPtr wrf_faces(const Cells& cells, const FieldPtr& centres, Role role, bool longitude) {
  const AxisPtr from = centres ? centres->grid().find(role) : nullptr;
  const AxisPtr faces = cells.info.grid.find(role);
  if (!from || from->size < 2 || faces->size != from->size + 1) return nullptr;
  const auto at = [&](Index by) {
    return cells.fit(io::shifted(centres, *centres->grid().position(from->name), faces, by));
  };
  return cells.derive(longitude ? "longitude" : "latitude", centres->info().units,
                      {at(-2), at(-1), at(0), at(1)}, [](std::span<const double> near) {
                        const auto towards = [](double start, double end, double share) {
                          return start + share * std::remainder(end - start, 360);
                        };
                        if (std::isnan(near[1])) return towards(near[2], near[3], -0.5);
                        if (std::isnan(near[2])) return towards(near[1], near[0], -0.5);
                        return towards(near[1], near[2], 0.5);
                      });
}

/// Places the cells of a file without positions, by the projection and the centre of the whole
/// domain.
void project_wrf(Cells& cells) {
  const auto number = [&](const char* name) {
    return global_number(cells.dataset, name).value_or(NAN);
  };
  const AxisPtr x = cells.info.grid.find(Role::x);
  const AxisPtr y = cells.info.grid.find(Role::y);
  Geometry& geometry = cells.info.geometry;
  // These attributes count faces, not cells. A subset of other sizes doesn't tell where it lies.
  if (number("WEST-EAST_GRID_DIMENSION") !=
          static_cast<double>(x->size + 1 + geometry.stagger[0]) ||
      number("SOUTH-NORTH_GRID_DIMENSION") !=
          static_cast<double>(y->size + 1 + geometry.stagger[1]) ||
      !x->values.empty() || !y->values.empty()) {
    return;
  }
  const double first = number("TRUELAT1");
  const double second = std::abs(number("TRUELAT2")) <= 90 ? number("TRUELAT2") : first;
  const double kind = number("MAP_PROJ");
  const std::string shape =
      kind == 1   ? fmt::format("lcc +lat_1={0} +lat_2={1} +lat_0={0}", first, second)
      : kind == 2 ? fmt::format("stere +lat_0={} +lat_ts={}", first < 0 ? -90 : 90, first)
      : kind == 3 ? fmt::format("merc +lat_ts={}", first)
                  : "";
  if (shape.empty()) return;
  const std::string definition = fmt::format("+proj={} +lon_0={} +R=6370000", shape,
                                             number(kind == 3 ? "CEN_LON" : "STAND_LON"));
  const auto crs = find_crs(definition);
  std::array east{number("CEN_LON")};
  std::array north{number("CEN_LAT")};
  if (crs) crs->from_lon_lat(east, north);
  const double dx = number("DX");
  const double dy = number("DY");
  if (!crs || !std::isfinite(east[0] + north[0]) || !(dx * dy > 0)) return;
  place_on_map(
      geometry, {{y, x}},
      {definition,
       x->name,
       y->name,
       {east[0] - dx * (x->size - 1) / 2, dx, 0, north[0] - dy * (y->size - 1) / 2, 0, dy}});
}

FieldPtr wrf_area(const Cells& cells, const std::string& point) {
  const std::optional<double> dx = global_number(cells.dataset, "DX");
  const std::optional<double> dy = global_number(cells.dataset, "DY");
  if (!dx || !dy) return nullptr;
  const std::string name = fmt::format("area of {} by {}", *dx, *dy);
  const auto factor = [&](char along) {
    return cells.metric(fmt::format("MAPFAC_{0}{1} MAPFAC_{0}", point, along));
  };
  // An idealised run lies on a plane, and need have no map factors.
  if (global_number(cells.dataset, "MAP_PROJ") == 0) {
    return cells.derive(
        name, "m2",
        {index_field(cells.info.grid.find(Role::y)), index_field(cells.info.grid.find(Role::x))},
        [area = *dx * *dy](std::span<const double>) { return area; });
  }
  return cells.derive(
      name, "m2", {factor('X'), factor('Y')},
      [area = *dx * *dy](std::span<const double> at) { return area / (at[0] * at[1]); });
}

/// The layers' thickness, from the geopotential at the top and the bottom of each layer.
FieldPtr wrf_thickness(const Cells& cells) {
  std::vector<FieldPtr> inputs;
  const AxisPtr z = cells.info.grid.find(Role::z);
  for (const char* name : {"PH", "PHB"}) {
    const FieldPtr part = cells.stored(name);
    const AxisPtr faces = part ? part->grid().find(Role::z) : nullptr;
    if (!faces || !cells.is_on("bottom_top") || !z || faces->size != z->size + 1) return nullptr;
    for (const Index by : {0, 1})
      inputs.push_back(cells.fit(io::shifted(part, *part->grid().position(faces->name), z, by)));
  }
  return cells.derive("thickness", "m", inputs, [](std::span<const double> at) {
    return (at[1] - at[0] + at[3] - at[2]) / kWrfGravity;
  });
}

void describe_wrf(Cells& cells) {
  Geometry& geometry = cells.info.geometry;
  const bool u = cells.is_on("west_east_stag");
  const bool v = cells.is_on("south_north_stag");
  geometry.stagger = {u ? -1 : 0, v ? -1 : 0, cells.is_on("bottom_top_stag") ? -1 : 0};
  const std::string point = u && v ? "C" : u ? "U" : v ? "V" : "M";
  const auto degrees = [&](const std::string& stem, const char* units) {
    FieldPtr own = cells.metric(fmt::format("{0}_{1} {0}", stem, point), units);
    if (own || u == v) return own;
    return wrf_faces(cells, cells.stored(fmt::format("{0} {0}_M", stem)), u ? Role::x : Role::y,
                     stem == "XLONG");
  };
  cells.place(degrees("XLONG", "degrees_east"), degrees("XLAT", "degrees_north"));
  if (!geometry.longitude) project_wrf(cells);
  geometry.area = wrf_area(cells, point);
  geometry.thickness = wrf_thickness(cells);
}

}  // namespace

const Family wrf_family{
    is_wrf,
    "XTIME XLONG XLAT XLONG_M XLAT_M XLONG_U XLAT_U XLONG_V XLAT_V XLONG_C XLAT_C "
    "CLONG CLAT MAPFAC_M "
    "MAPFAC_U MAPFAC_V MAPFAC_MX MAPFAC_MY MAPFAC_UX MAPFAC_UY MAPFAC_VX MAPFAC_VY",
    nullptr, describe_wrf};

}  // namespace sounder::models
