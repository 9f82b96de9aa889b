// ROMS and CROCO: an Arakawa C grid on terrain-following levels. There is one u, v or psi point
// fewer than rho points, each between the rho point of its index and the next.

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.h"
#include "core/data/memory_field.h"
#include "core/io/cf/depth.h"
#include "core/io/encoding.h"
#include "core/io/models/family.h"

namespace sounder::models {
namespace {

bool is_roms(const Dataset& dataset) {
  return has_any(dataset, "xi_rho xi_u eta_v xi_psi s_rho s_w");
}

/// The first of `names` that the file has. ROMS_AGRIF and CROCO keep some terms in global
/// attributes, which become fields here.
std::string adopt_roms_term(Dataset& file, std::string_view names, const AxisPtr& along = nullptr) {
  for (const std::string_view name : io::words(names)) {
    const AxisPtr axis = file.find_axis(name);
    if (axis ? !axis->values.empty() : file.find(name) != nullptr) return std::string(name);
  }
  for (const std::string_view name : io::words(names)) {
    std::vector<double> values;
    for (const std::string_view word : io::words(attribute(file.attributes, name)))
      values.push_back(parse_number(word).value_or(NAN));
    if (file.find(name) || std::ssize(values) != (along ? along->size : 1)) continue;
    FieldInfo info{std::string(name)};
    if (along) info.grid = {{along}};
    file.auxiliary.push_back(memory_field(std::move(info), std::move(values)));
    return std::string(name);
  }
  return "";
}

/// 1 or 2, as the model numbers its two formulas; or 0 if the file doesn't tell.
int roms_transform(Dataset& file) {
  const FieldPtr stated = file.find(adopt_roms_term(file, "Vtransform"));
  const double number = stated && stated->grid().rank() == 0 ? read_values(*stated, {})[0] : 0;
  if (number == 1 || number == 2) return static_cast<int>(number);
  if (attribute(file.attributes, "VertCoordType") == "NEW") return 2;
  return attribute(file.attributes, "Cs_r").empty() ? 0 : 1;
}

/// States the levels in CF's terms. Files often name terms that they lack, or state none.
void prepare_roms(Dataset& file) {
  const Index edges = std::ssize(io::words(attribute(file.attributes, "Cs_w")));
  if (file.find_axis("s_rho") && !file.find("s_w") && edges > 0)
    file.axes.push_back(std::make_shared<const Axis>(Axis{"s_w", edges, Role::z}));
  for (const bool on_edges : {false, true}) {
    const AxisPtr old = file.find_axis(on_edges ? "s_w" : "s_rho");
    if (!old) continue;
    const std::string curve = adopt_roms_term(file, on_edges ? "Cs_w" : "Cs_r Cs_rho", old);
    const int transform = curve.empty() ? 0 : roms_transform(file);
    const std::string name = transform == 0
                                 ? std::string(attribute(old->attributes, "standard_name"))
                                 : fmt::format("ocean_s_coordinate_g{}", transform);
    const std::string level = adopt_roms_term(file, on_edges ? "s_w sc_w" : "s_rho sc_r", old);
    std::string terms;
    const auto add = [&](const char* key, const std::string& own) {
      const std::string_view stated = cf::term(attribute(old->attributes, "formula_terms"), key);
      const std::string_view chosen =
          file.find(stated) || own.empty() ? stated : std::string_view(own);
      if (!chosen.empty()) terms += fmt::format("{}{}: {}", terms.empty() ? "" : " ", key, chosen);
    };
    if (!name.starts_with("ocean_s_coordinate")) continue;
    add("s", level);
    add("eta", "zeta");
    add("depth", "h");
    add("depth_c", adopt_roms_term(file, "hc"));
    if (name.starts_with("ocean_s_coordinate_g")) {
      add("C", curve);
    } else {
      add("a", adopt_roms_term(file, "theta_s"));
      add("b", adopt_roms_term(file, "theta_b"));
    }
    Axis axis = *old;
    std::erase_if(axis.attributes, [](const Attribute& own) {
      return io::is_one_of(own.name, "standard_name formula_terms");
    });
    axis.attributes.insert(axis.attributes.end(),
                           {{"standard_name", name}, {"formula_terms", terms}});
    set_axis(file, std::move(axis));
  }
}

/// Moves a field from the rho points to the points of `cells`, by `blend` of the two neighbours
/// along each staggered axis. Null in a subset of other sizes, where nothing tells which are
/// neighbours.
FieldPtr from_rho_points(const Cells& cells, FieldPtr field, const io::Formula& blend) {
  for (const Role role : {Role::x, Role::y}) {
    const AxisPtr rho = field ? field->grid().find(role) : nullptr;
    const AxisPtr own = cells.info.grid.find(role);
    const int step = cells.info.geometry.stagger[role == Role::x ? 0 : 1];
    if (!rho || rho->size != own->size + step) return nullptr;
    if (rho == own) continue;
    const std::size_t d = *field->grid().position(rho->name);
    const std::vector sides{io::shifted(field, d, own, 0), io::shifted(field, d, own, step)};
    field = io::derived("between rho points", sides[0]->info(), sides, blend);
  }
  return io::lies_within(field->grid(), cells.info.grid) ? field : nullptr;
}

void describe_roms(Cells& cells) {
  Geometry& geometry = cells.info.geometry;
  geometry.stagger = {cells.is_on("xi_u xi_psi") ? 1 : 0, cells.is_on("eta_v eta_psi") ? 1 : 0,
                      cells.is_on("s_w") ? -1 : 0};
  const std::string point =
      std::array{"rho", "u", "v", "psi"}[geometry.stagger[0] + 2 * geometry.stagger[1]];
  const auto own = [&](const std::string& stem) {
    const FieldPtr field = cells.stored(stem + point);
    return field && field->grid().rank() >= 2 && io::lies_within(field->grid(), cells.info.grid)
               ? field
               : nullptr;
  };
  const auto mean = [](std::span<const double> two) { return (two[0] + two[1]) / 2; };
  const auto both_wet = [](std::span<const double> two) {
    return two[0] > 0 && two[1] > 0 ? 1.0 : 0.0;
  };

  if (!own("lon_") && point != "rho") {
    cells.place(from_rho_points(cells, cells.stored("lon_rho"), mean_longitude),
                from_rho_points(cells, cells.stored("lat_rho"), mean));
  }
  cells.mask = own("mask_");
  if (!cells.mask) {
    cells.mask = from_rho_points(cells, cells.stored("mask_rho"), both_wet);
    if (cells.mask) {
      cells.notices.emplace_back(
          "Staggered points have no mask in the file; as in the model, those next to "
          "land in mask_rho are missing.");
    }
  }
  // Cells that the tide has left are land for that step.
  const FieldPtr flooded = own("wetdry_mask_");
  if (flooded && flooded->name() != cells.info.name)
    cells.mask = cells.mask ? cells.product("mask", "", cells.mask, flooded) : flooded;
  geometry.area = cells.derive("area of pm and pn", "m2",
                               {from_rho_points(cells, cells.stored("pm"), mean),
                                from_rho_points(cells, cells.stored("pn"), mean)},
                               [](std::span<const double> at) { return 1 / (at[0] * at[1]); });

  const FieldPtr floor = cells.stored("h");
  if (point == "rho" || !floor || !from_rho_points(cells, floor, mean)) return;
  FieldInfo centres{cells.info.name, cells.info.grid};
  for (AxisPtr& axis : centres.grid.axes) {
    if (axis->role <= Role::y) axis = floor->grid().find(axis->role);
  }
  cf::set_true_depth(cells.dataset, cells.fields, centres, cells.notices);
  geometry.depth = from_rho_points(cells, centres.geometry.depth, mean);
  geometry.thickness = from_rho_points(cells, centres.geometry.thickness, mean);
}

}  // namespace

const Family roms_family{
    is_roms,
    "mask_rho mask_u mask_v mask_psi pm pn angle f dndx dmde x_rho y_rho x_u y_u x_v y_v x_psi "
    "y_psi Cs_r Cs_rho Cs_w sc_r sc_w hc Vtransform Vstretching theta_s theta_b Tcline xl el",
    prepare_roms, describe_roms};

}  // namespace sounder::models
