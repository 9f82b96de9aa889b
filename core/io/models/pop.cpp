// POP: an Arakawa B grid, with both velocities at the north-east corner of a cell. KMT and KMU
// count the wet levels of each column, and lengths are in centimetres.

#include <algorithm>

#include "core/data/units.h"
#include "core/io/encoding.h"
#include "core/io/models/family.h"

namespace sounder::models {
namespace {

bool is_pop(const Dataset& dataset) { return has_any(dataset, "TLONG ULONG"); }

/// A level's coordinate is the middle of a layer whose thickness is dz.
void prepare_pop(Dataset& file) {
  const AxisPtr old = file.find_axis("z_t");
  const FieldPtr dz = file.find("dz");
  if (!old || old->values.empty() || !old->bounds.empty() || !dz ||
      dz->grid().axes != std::vector{old})
    return;
  const std::optional<Conversion> change = conversion(dz->info().units, old->units);
  if (!change) return;
  Axis axis = *old;
  const std::vector<double> thickness = read_values(*dz, dz->grid().whole());
  axis.bounds = {axis.values[0] - (*change)(thickness[0]) / 2};
  for (Index k = 0; k < axis.size; ++k) {
    const double half = (*change)(thickness[k]) / 2;
    if (!(std::abs(axis.values[k] - half - axis.bounds.back()) <= 2e-3 * half)) return;
    axis.bounds.push_back(axis.values[k] + half);
  }
  set_axis(file, std::move(axis));
}

/// Each level's number in the model, by the tops of all its layers; none if the file doesn't tell.
std::vector<Index> pop_level_numbers(const Cells& cells, const Axis& z) {
  const FieldPtr tops = cells.stored("z_w_top z_w");
  const Axis* all = tops && tops->grid().rank() == 1 ? tops->grid().axes[0].get() : nullptr;
  const bool by_tops =
      all != nullptr && !all->values.empty() && all->values[0] == 0 && all->units == z.units;
  if (!by_tops && (z.bounds.empty() || std::abs(z.bounds[0]) > 1e-3 * z.values[0])) return {};
  const std::vector<double>& edges = by_tops ? all->values : z.bounds;
  std::vector<Index> numbers;
  for (const double depth : z.values) {
    // The bottom of a layer belongs to it, as its top does.
    const double inside = depth * (z.name == "z_w_bot" ? 1 - 1e-5 : 1 + 1e-5);
    numbers.push_back(std::ranges::upper_bound(edges, inside) - edges.begin() - 1);
  }
  return numbers;
}

void describe_pop(Cells& cells) {
  const std::string_view coordinates = attribute(cells.info.attributes, "coordinates");
  const auto names = [&](const char* name) {
    return coordinates.find(name) != std::string_view::npos;
  };
  // The second and third digits of grid_loc are 1 for the centre and 2 for the face, in x and y.
  const std::string_view location = attribute(cells.info.attributes, "grid_loc");
  const bool is_velocity =
      io::is_one_of(cf::bare_name(cells.info.name), "UVEL VVEL UVEL2 VVEL2 SU SV TAUX TAUY");
  const auto on_face = [&](std::size_t digit, const char* face, const char* centre) {
    if (location.size() == 4) return location[digit] == '2';
    return names(face) != names(centre) ? names(face) : is_velocity;
  };
  const bool east = on_face(1, "ULON", "TLON");
  const bool north = on_face(2, "ULAT", "TLAT");
  Geometry& geometry = cells.info.geometry;
  geometry.stagger = {east ? 1 : 0, north ? 1 : 0,
                      cells.is_on("z_w z_w_top") ? -1
                      : cells.is_on("z_w_bot")   ? 1
                                                 : 0};
  const bool corner = east && north;
  if (east == north)
    cells.place(cells.metric(corner ? "ULONG" : "TLONG"), cells.metric(corner ? "ULAT" : "TLAT"));
  geometry.area = cells.metric(corner ? "UAREA" : "TAREA", "cm2");
  const AxisPtr z = cells.info.grid.find(Role::z);
  // Runs with partial bottom cells give each cell its own thickness.
  if (cells.is_on("z_t")) geometry.thickness = cells.metric(corner ? "DZU" : "DZT", "cm");
  // A field with neither levels nor times describes the grid, land included, and so gets no mask.
  if (!z && !cells.info.grid.find(Role::time)) return;
  cells.mask = cells.above_floor(cells.metric(corner ? "KMU" : "KMT"),
                                 z ? pop_level_numbers(cells, *z) : std::vector<Index>());
}

}  // namespace

const Family pop_family{is_pop,
                        "TAREA UAREA DXU DYU DXT DYT DZT DZU HTN HTE HUS HUW ANGLE ANGLET dz dzw",
                        prepare_pop, describe_pop};

}  // namespace sounder::models
