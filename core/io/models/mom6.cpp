// MOM6: an Arakawa C grid whose axes hold nominal degrees. Centres are on xh and yh, and faces on
// xq and yq. The true positions, masks and areas are in the static file.

#include "core/io/models/family.h"

namespace sounder::models {
namespace {

bool is_mom6(const Dataset& dataset) {
  return has_any(dataset, "xh xq lonh lonq") && has_any(dataset, "yh yq lath latq");
}

void describe_mom6(Cells& cells) {
  // With symmetric memory there is one more face than cells, and the first is the western one.
  const auto side = [&](const char* faces, const char* centres, Role role) {
    const FieldPtr cell = cells.stored(centres);
    if (!cells.is_on(faces)) return 0;
    return cell && cell->grid().rank() == 1 &&
                   cell->grid().axes[0]->size < cells.info.grid.find(role)->size
               ? -1
               : 1;
  };
  Geometry& geometry = cells.info.geometry;
  geometry.stagger = {side("xq lonq", "xh lonh", Role::x), side("yq latq", "yh lath", Role::y),
                      cells.is_on("zi z_i Interface") ? -1 : 0};
  const int point = (geometry.stagger[0] != 0 ? 1 : 0) + (geometry.stagger[1] != 0 ? 2 : 0);
  const std::string suffix = std::array{"", "_u", "_v", "_c"}[point];
  // The geometry file has other names than the static file.
  const auto degrees = [&](const std::string& stem) {
    return cells.metric(stem + suffix + " " + stem + std::array{"", "u", "v", "b"}[point]);
  };
  cells.place(degrees("geolon"), degrees("geolat"));
  cells.mask = cells.metric("wet" + suffix);
  geometry.area = cells.metric(
      std::array{"areacello area_t Ah", "areacello_cu", "areacello_cv", "areacello_bu Aq"}[point],
      "m2");
  if (!geometry.longitude && cells.info.grid.find(Role::y)->units == "degrees_north" &&
      cells.info.grid.find(Role::y)->long_name.find("nominal") != std::string::npos) {
    cells.notices.emplace_back(
        "MOM6's static file isn't among the files; cells are placed by their nominal degrees.");
  }
  // Layers are numbered by their densities, and only their thickness tells how much they hold.
  const AxisPtr z = cells.info.grid.find(Role::z);
  for (const char* name : {"thkcello", "h"}) {
    const FieldPtr thickness = cells.stored(name);
    if (z && !geometry.thickness && thickness && thickness->grid().find(Role::z) == z &&
        io::lies_within(thickness->grid(), cells.info.grid)) {
      geometry.thickness = cells.metric(name, "m");
    }
  }
}

}  // namespace

const Family mom6_family{
    is_mom6,
    "wet wet_u wet_v wet_c areacello areacello_cu areacello_cv areacello_bu area_t "
    "dxt dyt dxCu dyCu dxCv dyCv sin_rot cos_rot",
    nullptr, describe_mom6};

}  // namespace sounder::models
