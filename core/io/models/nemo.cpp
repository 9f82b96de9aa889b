// NEMO: an Arakawa C grid, with a file for each kind of point and the metrics in mesh_mask.nc or
// domain_cfg.nc. U and V lie east and north of the T point of the same index, and W above it.

#include <fmt/core.h>

#include <filesystem>
#include <numeric>
#include <utility>

#include "core/base/text.h"
#include "core/io/edit.h"
#include "core/io/models/family.h"
#include "core/io/models/nemo_land.h"

namespace sounder::models {
namespace {

constexpr std::array<std::pair<char, Stagger>, 5> kNemoPoints{
    {{'t', {0, 0, 0}}, {'u', {1, 0, 0}}, {'v', {0, 1, 0}}, {'f', {1, 1, 0}}, {'w', {0, 0, -1}}}};

bool is_nemo(const Dataset& dataset) {
  return has_any(
             dataset,
             "time_counter deptht depthu depthv depthw nav_lev glamt e1t e3t_0 nav_lon_grid_T") ||
         (has_any(dataset, "nav_lon") && has_any(dataset, "tmask votemper vosaline toce soce"));
}

/// A variable's stagger, from the first clue among its axes' names, its coordinates, and its file's
/// title and name.
Stagger nemo_stagger(const Dataset& file, const FieldInfo& info) {
  std::vector<std::string> clues;
  for (const AxisPtr& axis : info.grid.axes) clues.push_back(axis->name);
  clues.emplace_back(attribute(info.attributes, "coordinates"));
  clues.emplace_back(attribute(file.attributes, "description"));
  clues.emplace_back(attribute(file.attributes, "name"));
  clues.push_back(std::filesystem::path(file.paths[0]).filename());
  for (const std::string& clue : clues) {
    const std::string text = to_lower(clue) + " ";
    for (const auto& [letter, stagger] : kNemoPoints) {
      for (const char* form : {"depth{} ", "grid_{} ", "grid_{}_", "grid_{}.", "grid{}.", "grid{}_",
                               "ocean {} grid"}) {
        if (text.find(fmt::format(fmt::runtime(form), letter)) != std::string::npos) return stagger;
      }
    }
  }
  return {};
}

/// Blocks of land that no processor computed have 0 or -1 for all their positions.
void blank_skipped_blocks(Dataset& file) {
  const FieldPtr lon = file.find("nav_lon");
  const FieldPtr lat = file.find("nav_lat");
  const AxisPtr x = lon ? lon->grid().find(Role::x) : nullptr;
  if (!x || !lat || lon->grid().axes != lat->grid().axes) return;
  const std::size_t along = *lon->grid().position(x->name);
  io::replace_fields(file, [&](const FieldPtr& field) {
    if (field != lon && field != lat) return field;
    const std::vector inputs{field,
                             lon,
                             lat,
                             io::shifted(lon, along, x, -1),
                             io::shifted(lon, along, x, 1),
                             io::shifted(lat, along, x, -1),
                             io::shifted(lat, along, x, 1)};
    return io::derived("computed blocks", field->info(), inputs, [](std::span<const double> at) {
      const double mark = at[1];
      const bool repeats = (at[3] == mark && at[5] == mark) || (at[4] == mark && at[6] == mark);
      return (mark == 0 || mark == -1) && at[2] == mark && repeats ? NAN : at[0];
    });
  });
}

/// The stagger of a mesh's metrics, masks and positions, such as e2u, by their names.
Stagger mesh_stagger(const std::string& name) {
  for (const auto& [letter, stagger] : kNemoPoints) {
    const std::string names =
        fmt::format("{0}mask {0}maskutil e1{0} e2{0} e3{0}_0 glam{0} gphi{0}", letter);
    if (letter != 'w' && io::is_one_of(name, names)) return stagger;
  }
  return {};
}

/// Makes all variables of a mesh file auxiliary, and drops its time axis, whose one undated step is
/// no time of the run.
void prepare_nemo_mesh(Dataset& file) {
  file.variables.insert(file.variables.begin(), file.auxiliary.begin(), file.auxiliary.end());
  set_staggers(file, [](const FieldInfo& info) { return mesh_stagger(info.name); });
  file.auxiliary = std::exchange(file.variables, {});
  if (const AxisPtr time = Grid{file.axes}.find(Role::time)) {
    io::replace_fields(file, [&](const FieldPtr& field) {
      FieldInfo info = field->info();
      return std::erase(info.grid.axes, time) > 0 ? io::redescribed(field, std::move(info)) : field;
    });
    std::erase(file.axes, time);
  }
  const FieldPtr depths = file.find("nav_lev");
  if (!depths || depths->grid().rank() != 1 || depths->grid().axes[0]->size > 1 << 12) return;
  Axis levels = *depths->grid().axes[0];
  levels.values = read_values(*depths, depths->grid().whole());
  levels.precision = depths->precision();
  levels.role = Role::z;
  levels.units = "m";
  levels.points_down = true;
  std::erase_if(file.notice_subjects, [&](const Attribute& own) {
    return own.name == levels.name && std::erase(file.notices, own.value) > 0;
  });
  if (levels.is_monotonic()) set_axis(file, std::move(levels));
}

void prepare_nemo(Dataset& file) {
  blank_skipped_blocks(file);
  const AxisPtr time = Grid{file.axes}.find(Role::time);
  const bool is_output = has_any(file, "deptht depthu depthv depthw votemper thetao toce tn") ||
                         (time && (time->size != 1 || !time->labels.empty()));
  if (!is_output && has_any(file, "tmask e1t e3t_0 glamt bottom_level"))
    return prepare_nemo_mesh(file);
  set_staggers(file, [&](const FieldInfo& info) { return nemo_stagger(file, info); });
}

FieldPtr nemo_mask(const Cells& cells, char point) {
  // Under an ice shelf the first level is land, so a column's own mask comes first.
  const bool has_levels = cells.info.grid.find(Role::z) != nullptr;
  const std::string names =
      fmt::format(fmt::runtime(has_levels ? "{0}mask" : "{0}maskutil {0}mask"), point);
  if (FieldPtr own = cells.fit_mask(cells.stored(names))) return own;
  FieldPtr centres = cells.fit_mask(cells.stored("tmask"));
  const FieldPtr floor = cells.stored("bottom_level mbathy");
  const FieldPtr depths = cells.stored("nav_lev");
  if (!centres && floor && floor->grid().rank() == 2 && depths && depths->grid().rank() == 1) {
    Cells mesh = cells;
    mesh.info.grid = depths->grid();
    std::vector<Index> numbers(depths->grid().axes[0]->size);
    std::iota(numbers.begin(), numbers.end(), 0);
    centres = cells.fit_mask(mesh.above_floor(floor, numbers));
    const FieldPtr top = cells.stored("top_level");
    if (top && has_levels && top->grid().axes == floor->grid().axes) {
      for (Index& number : numbers) ++number;
      centres = cells.derive("below ice", "", {centres, cells.fit(mesh.above_floor(top, numbers))},
                             [](std::span<const double> at) { return at[0] * (1 - at[1]); });
    }
  }
  return centres ? cells.staggered_mask(centres) : nemo_land_from_zeros(cells);
}

void describe_nemo(Cells& cells) {
  Geometry& geometry = cells.info.geometry;
  char point = 't';
  for (const auto& [letter, stagger] : kNemoPoints) {
    if (stagger == geometry.stagger) point = letter;
  }
  const char column = point == 'w' ? 't' : point;
  const auto at = [&](const char* names, const char* units) {
    return cells.metric(fmt::format(fmt::runtime(names), column, point), units);
  };
  cells.place(at("glam{0}", "degrees_east"), at("gphi{0}", "degrees_north"));
  geometry.area = cells.product("area", "m2", at("e1{0}", "m"), at("e2{0}", "m"));
  cells.mask = nemo_mask(cells, column);
  if (!cells.info.grid.find(Role::z)) return;
  // The run's own thickness follows the surface; the mesh has it at rest, or only for whole levels.
  geometry.thickness = at(point == 't'   ? "e3t thkcello e3t_0 e3t_1d"
                          : point == 'w' ? "e3w e3w_0 e3w_1d"
                                         : "e3{1} e3{1}_0 e3t_1d",
                          "m");
  const FieldPtr follows_floor = cells.stored("ln_sco");
  if (follows_floor && follows_floor->grid().rank() == 0 && read_values(*follows_floor, {})[0] == 1)
    geometry.depth = at(point == 'w' ? "gdepw_0" : "gdept_0", "m");
}

}  // namespace

const Family nemo_family{
    is_nemo,
    "tmask umask vmask fmask tmaskutil umaskutil vmaskutil glamt glamu glamv glamf "
    "gphit gphiu gphiv gphif e1t e1u e1v e1f e2t e2u e2v e2f "
    "time_centered time_instant",
    prepare_nemo, describe_nemo};

}  // namespace sounder::models
