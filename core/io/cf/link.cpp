#include "core/io/cf/link.h"

#include <fmt/core.h>

#include <set>

#include "core/base/text.h"
#include "core/data/units.h"
#include "core/io/cell_bounds.h"
#include "core/io/cf/depth.h"
#include "core/io/cf/positions.h"
#include "core/io/edit.h"
#include "core/io/fields.h"
#include "core/io/models/family.h"

namespace sounder::cf {
namespace {

class Linker {
 public:
  explicit Linker(const Dataset& dataset)
      : dataset_(dataset),
        fields_(dataset),
        positions_(dataset, fields_),
        family_(models::family_of(dataset)) {
    for (const auto* list : {&dataset.variables, &dataset.auxiliary}) {
      for (const FieldPtr& field : *list)
        by_standard_name_.emplace(io::attribute(field->info().attributes, "standard_name"), field);
    }
  }

  /// What a model's family supplies comes first, and CF's attributes fill in the rest.
  FieldPtr link(const FieldPtr& field, bool is_data, io::Notices& notices) {
    models::Cells cells{dataset_, fields_, field->info(), notices};
    FieldInfo& info = cells.info;
    Geometry& geometry = info.geometry;
    if (family_ != nullptr && family_->describe != nullptr && info.grid.find(Role::x) &&
        info.grid.find(Role::y)) {
      family_->describe(cells);
    }
    positions_.locate(info, notices);
    geometry.corner_longitudes = listed_corners(geometry.longitude);
    geometry.corner_latitudes = listed_corners(geometry.latitude);
    if (!geometry.depth) set_true_depth(dataset_, fields_, info, notices);
    if (!geometry.depth) geometry.depth = stated_depth(info);
    const AxisPtr z = info.grid.find(Role::z);
    if (!geometry.depth && z && follows_sea_floor(*z) && info.grid.find(Role::x)) {
      notices.push_back(
          fmt::format("The files lack what gives the depths of {} on {}; its levels are shown.",
                      info.name, z->name));
    }
    if (!geometry.thickness) geometry.thickness = stated_thickness(info);
    if (FieldPtr area = cell_measure(info, "area", notices)) geometry.area = std::move(area);
    if (!geometry.area) geometry.area = unnamed_area(info);
    geometry.volume = cell_measure(info, "volume", notices);
    return io::redescribed(is_data && cells.mask ? io::masked(field, cells.mask) : field,
                           std::move(info));
  }

 private:
  /// `kind` is "area" or "volume".
  FieldPtr cell_measure(const FieldInfo& info, std::string_view kind, io::Notices& notices) const {
    const std::string_view name = term(io::attribute(info.attributes, "cell_measures"), kind);
    FieldPtr measure = fields_.resolve(name, info.name);
    if (measure && io::lies_within(measure->grid(), info.grid)) return measure;
    if (!name.empty() && !(kind == "area" ? info.geometry.area : info.geometry.thickness)) {
      notices.push_back(
          fmt::format("The cell measure {} is {}; {}s come from the coordinates.", name,
                      measure ? "on another grid" : "not among the files opened", kind));
    }
    return nullptr;
  }

  /// The one field of that standard name that lies on the grid and varies along `role`; or null.
  FieldPtr only(std::string_view standard_name, const FieldInfo& info, Role role, int power) const {
    std::vector<FieldPtr> found;
    const auto [first, last] = by_standard_name_.equal_range(standard_name);
    for (auto entry = first; entry != last; ++entry) {
      const FieldPtr& field = entry->second;
      // The variable's own, where several runs have one each.
      if (fields_.resolve(bare_name(field->name()), info.name) == field &&
          field->grid().find(role) && io::lies_within(field->grid(), info.grid) &&
          in_metres(field->info().units, power)) {
        found.push_back(field);
      }
    }
    // One that varies in time is nearer the truth than the same at rest.
    if (found.size() > 1)
      std::erase_if(found, [](const FieldPtr& field) { return !field->grid().find(Role::time); });
    return found.size() == 1 ? found[0] : nullptr;
  }

  FieldPtr unnamed_area(const FieldInfo& info) const {
    const FieldPtr area = only("cell_area", info, Role::x, 2);
    return area && area->grid().find(Role::y) ? area : nullptr;
  }

  FieldPtr stated_thickness(const FieldInfo& info) const {
    if (FieldPtr thickness = only("cell_thickness", info, Role::z, 1)) return thickness;
    const FieldPtr dz = fields_.resolve("dz", info.name);
    const bool fits = dz && dz->grid().axes == std::vector{info.grid.find(Role::z)};
    return fits && in_metres(dz->info().units) ? dz : nullptr;
  }

  /// A coordinate that gives each cell its own depth.
  FieldPtr stated_depth(const FieldInfo& info) const {
    for (const std::string_view word : io::words(io::attribute(info.attributes, "coordinates"))) {
      const FieldPtr field = fields_.resolve(word, info.name);
      if (!field || field->grid().rank() < 2 || !field->grid().find(Role::z) ||
          !io::lies_within(field->grid(), info.grid)) {
        continue;
      }
      const std::vector<Attribute>& attributes = field->info().attributes;
      const std::string positive = to_lower(io::attribute(attributes, "positive"));
      const bool up = word == "z_rho" || word == "z_w" || positive == "up";
      if (positive != "down" && !word.starts_with("z_") &&
          !io::attribute(attributes, "standard_name").starts_with("depth")) {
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
  FieldIndex fields_;
  Positions positions_;
  const models::Family* family_;
  std::multimap<std::string_view, FieldPtr> by_standard_name_;
};

}  // namespace

void link_grids(Dataset& dataset) {
  const Dataset unlinked = dataset;
  Linker linker(unlinked);
  const std::set<FieldPtr> auxiliary(dataset.auxiliary.begin(), dataset.auxiliary.end());
  io::replace_fields(dataset, [&](const FieldPtr& field) {
    // The readers of images place their own.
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
