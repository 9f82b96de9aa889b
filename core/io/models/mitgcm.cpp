// MITgcm, as its own NetCDF package, xmitgcm and ECCO write it: an Arakawa C grid on which U and V
// lie west and south of the centre of the same index. hFac is the wet share of a cell's thickness.

#include "core/io/encoding.h"
#include "core/io/models/family.h"

namespace sounder::models {
namespace {

bool is_mitgcm(const Dataset& dataset) {
  return !attribute(dataset.attributes, "MITgcm_version").empty() ||
         has_any(dataset, "hFacC HFacC hFacW hFacS drF rAw Xp1 Yp1") ||
         (has_any(dataset, "XC XG") && has_any(dataset, "YC YG"));
}

/// The model numbers its levels from the top, and the vertical axis of its diagnostics has no
/// coordinate.
void prepare_mitgcm(Dataset& file) {
  for (const AxisPtr& axis : std::vector(file.axes)) {
    if (!io::is_one_of(axis->name, "k k_l k_u k_p1") && !axis->name.starts_with("Zmd") &&
        !axis->name.starts_with("Zld")) {
      continue;
    }
    Axis levels = *axis;
    levels.role = Role::z;
    levels.points_down = true;
    set_axis(file, std::move(levels));
  }
}

void place_mitgcm(Cells& cells, int point) {
  const auto degrees = [&](const char* name, const char* units) {
    const FieldPtr field = cells.metric(name);
    const bool fits =
        field && field->grid().rank() >= 2 && field->info().units.starts_with("degree");
    return fits ? cells.metric(name, units) : nullptr;
  };
  if (point == 0) return cells.place(degrees("XC", "degrees_east"), degrees("YC", "degrees_north"));
  const FieldPtr lon = degrees("XG", "degrees_east");
  const FieldPtr lat = degrees("YG", "degrees_north");
  if (point == 3) return cells.place(lon, lat);
  // A face lies midway between its two corners.
  const Role along = point == 1 ? Role::y : Role::x;
  cells.place(
      cells.derive("longitude", "degrees_east", {lon, neighbour(lon, along, 1)}, mean_longitude),
      cells.derive("latitude", "degrees_north", {lat, neighbour(lat, along, 1)},
                   [](std::span<const double> at) { return (at[0] + at[1]) / 2; }));
}

void describe_mitgcm(Cells& cells) {
  const AxisPtr z = cells.info.grid.find(Role::z);
  const bool on_tops = cells.is_on("Zl Zp1 k_l k_p1") || (z && z->name.starts_with("Zld"));
  Geometry& geometry = cells.info.geometry;
  geometry.stagger = {cells.is_on("XG Xp1 i_g") ? -1 : 0, cells.is_on("YG Yp1 j_g") ? -1 : 0,
                      on_tops                 ? -1
                      : cells.is_on("Zu k_u") ? 1
                                              : 0};
  const int point = -geometry.stagger[0] - 2 * geometry.stagger[1];
  place_mitgcm(cells, point);
  geometry.area = cells.metric(std::array{"rA RAC", "rAw RAW", "rAs RAS", "rAz RAZ"}[point], "m2");
  const FieldPtr wet = cells.stored(
      std::array{"hFacC HFacC maskC", "hFacW HFacW maskW", "hFacS HFacS maskS", ""}[point]);
  // Under an ice shelf the first level is land, but the column has a depth.
  if (!z && point == 0) cells.mask = cells.metric("maskInC Depth");
  if (!cells.mask) cells.mask = cells.fit_mask(wet);
  if (!z) return;
  if (geometry.stagger[2] == 0) {
    const FieldPtr whole = cells.metric("drF DRF", "m");
    if (whole)
      geometry.thickness = cells.product("thickness", whole->info().units, whole, cells.fit(wet));
    if (!geometry.thickness) geometry.thickness = whole;
  } else if (const FieldPtr between = cells.stored("drC DRC");
             on_tops && between && between->grid().rank() == 1 &&
             between->grid().axes[0]->size >= z->size) {
    FieldInfo info = between->info();
    info.grid = {{z}};
    if (info.units.empty()) info.units = "m";
    geometry.thickness = io::redescribed(io::shifted(between, 0, z, 0), std::move(info));
  }
  // Where the levels are only numbered, a grid variable has their heights.
  if (!z->units.empty() && z->units != "1") return;
  geometry.depth = cells.derive("depth", "m", {cells.metric(on_tops ? "Zl RL" : "Z RC")},
                                [](std::span<const double> at) { return -at[0]; });
}

}  // namespace

const Family mitgcm_family{
    is_mitgcm,
    "hFacC hFacW hFacS HFacC HFacW HFacS maskC maskW maskS maskInC maskInW maskInS rA rAw rAs rAz "
    "drF drC dxC dyC dxG dyG dxF dyF dxV dyU XC YC XG YG RC RF RL RU CS SN AngleCS AngleSN",
    prepare_mitgcm, describe_mitgcm};

}  // namespace sounder::models
