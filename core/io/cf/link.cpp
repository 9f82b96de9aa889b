#include "core/io/cf/link.h"

#include <fmt/core.h>

#include <set>

#include "core/base/text.h"
#include "core/data/units.h"
#include "core/io/cell_bounds.h"
#include "core/io/cf/depth.h"
#include "core/io/cf/measures.h"
#include "core/io/cf/points.h"
#include "core/io/cf/positions.h"
#include "core/io/edit.h"
#include "core/io/fields.h"
#include "core/io/mesh/meshes.h"
#include "core/io/models/family.h"

namespace sounder::cf {
namespace {

class Linker {
 public:
  Linker(const Dataset& dataset, std::vector<mesh::MeshDescription> meshes)
      : dataset_(dataset),
        meshes_(std::move(meshes)),
        fields_(dataset),
        positions_(dataset, fields_),
        measures_(dataset, fields_),
        family_(models::family_of(dataset)) {}

  /// What a model's family supplies comes first, and CF's attributes fill in the rest.
  FieldPtr link(const FieldPtr& field, bool is_data, io::Notices& notices) {
    models::Cells cells{dataset_, fields_, field->info(), notices};
    FieldInfo& info = cells.info;
    Geometry& geometry = info.geometry;
    if (!place_on_mesh(cells)) place_on_grid(cells);
    if (!geometry.depth) set_true_depth(dataset_, fields_, info, notices);
    if (!geometry.depth) geometry.depth = stated_depth(info);
    locate_points(dataset_, info);
    const AxisPtr z = info.grid.find(Role::z);
    if (!geometry.depth && z && follows_sea_floor(*z) && info.grid.find(Role::x)) {
      notices.push_back(
          fmt::format("The files lack what gives the depths of {} on {}; its levels are shown.",
                      info.name, z->name));
    }
    measures_.supply(info, notices);
    return io::redescribed(is_data && cells.mask ? io::masked(field, cells.mask) : field,
                           std::move(info));
  }

 private:
  bool place_on_mesh(models::Cells& cells) const {
    const auto own = std::ranges::find_if(meshes_, [&](const mesh::MeshDescription& mesh) {
      return io::lies_within(mesh.geometry.longitude->grid(), cells.info.grid);
    });
    if (own == meshes_.end()) return false;
    cells.info.geometry = own->geometry;
    if (own->describe) own->describe(cells);
    return true;
  }

  void place_on_grid(models::Cells& cells) {
    FieldInfo& info = cells.info;
    if (family_ != nullptr && family_->describe != nullptr && info.grid.find(Role::x) &&
        info.grid.find(Role::y)) {
      family_->describe(cells);
    }
    // CF's features (stations, profiles, tracks) have only one pair of positions, so notices about
    // which pair was chosen are dropped.
    io::Notices unsaid;
    positions_.locate(
        info, holds_features(dataset_) && !info.grid.find(Role::x) ? unsaid : cells.notices);
    info.geometry.corner_longitudes = listed_corners(info.geometry.longitude);
    info.geometry.corner_latitudes = listed_corners(info.geometry.latitude);
  }

  /// A coordinate that gives each cell its own depth.
  FieldPtr stated_depth(const FieldInfo& info) const {
    for (const std::string_view word : io::words(attribute(info.attributes, "coordinates"))) {
      const FieldPtr field = fields_.resolve(word, info.name);
      if (!field || field->grid().rank() < 2 || !field->grid().find(Role::z) ||
          !io::lies_within(field->grid(), info.grid)) {
        continue;
      }
      const std::vector<Attribute>& attributes = field->info().attributes;
      const std::string positive = to_lower(attribute(attributes, "positive"));
      const bool up = word == "z_rho" || word == "z_w" || positive == "up";
      if (positive != "down" && !word.starts_with("z_") &&
          !attribute(attributes, "standard_name").starts_with("depth")) {
        continue;
      }
      const std::optional<double> metres = in_metres(field->info().units);
      if (!metres) continue;
      const double scale = up ? -*metres : *metres;
      return io::derived(fmt::format("times {}", scale),
                         {"depth", field->grid(), field->precision(), "depth", "m"}, {field},
                         [scale](std::span<const double> at) { return at[0] * scale; });
    }
    return nullptr;
  }

  FieldPtr listed_corners(const FieldPtr& centres) const {
    const FieldPtr bounds = centres ? io::cell_bounds(dataset_, centres->info()) : nullptr;
    const bool fits = bounds && bounds->grid().rank() == centres->grid().rank() + 1 &&
                      bounds->grid().axes.back()->size >= 3 &&
                      io::lies_within(centres->grid(), bounds->grid());
    return fits ? bounds : nullptr;
  }

  const Dataset& dataset_;
  std::vector<mesh::MeshDescription> meshes_;
  FieldIndex fields_;
  Positions positions_;
  Measures measures_;
  const models::Family* family_;
};

}  // namespace

void link_grids(Dataset& dataset, StatedMesh stated) {
  std::vector<mesh::MeshDescription> meshes = mesh::find_meshes(dataset, stated);
  const Dataset unlinked = dataset;
  Linker linker(unlinked, std::move(meshes));
  const std::set<FieldPtr> auxiliary(dataset.auxiliary.begin(), dataset.auxiliary.end());
  io::replace_fields(dataset, [&](const FieldPtr& field) {
    // Scalars have no positions, and the readers of images have already set those of their fields.
    if (field->grid().rank() == 0 || field->info().geometry.longitude) return field;
    const bool is_data = !auxiliary.contains(field);
    io::Notices notices;
    FieldPtr linked = linker.link(field, is_data, notices);
    for (const std::string& notice : notices) {
      if (is_data) dataset.tell(field->name(), notice);
    }
    return linked;
  });
}

}  // namespace sounder::cf
