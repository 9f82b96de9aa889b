#include "core/io/edit.h"

#include "core/data/units.h"
#include "core/io/fields.h"

namespace sounder::io {

void replace_fields(Dataset& dataset, const std::function<FieldPtr(const FieldPtr&)>& change) {
  const FieldPtr cube = dataset.cube;
  for (auto* fields : {&dataset.variables, &dataset.auxiliary}) {
    for (FieldPtr& field : *fields) {
      const bool is_cube = field == cube;
      field = change(field);
      if (is_cube) dataset.cube = field;
    }
  }
}

void replace_axes(Dataset& dataset, const std::map<std::string, AxisPtr>& axes) {
  const auto swap_in = [&](std::vector<AxisPtr>& list) {
    bool changed = false;
    for (AxisPtr& axis : list) {
      const auto found = axes.find(axis->name);
      if (found == axes.end() || found->second == axis) continue;
      axis = found->second;
      changed = true;
    }
    return changed;
  };
  if (!swap_in(dataset.axes)) return;
  const auto rename = [&](std::string& name) {
    if (axes.contains(name)) name = axes.at(name)->name;
  };
  for (Attribute& subject : dataset.notice_subjects) rename(subject.name);
  std::map<FieldPtr, FieldPtr> done;  // Fields that shared their geometry still do.
  const std::function<FieldPtr(const FieldPtr&)> change = [&](const FieldPtr& field) {
    if (!field || done.contains(field)) return done[field];
    FieldInfo info = field->info();
    if (!swap_in(info.grid.axes)) return field;
    for (const auto part : kGeometryParts) info.geometry.*part = change(info.geometry.*part);
    if (info.geometry.projection) {
      MapPlacement placement = *info.geometry.projection;
      rename(placement.x_axis);
      rename(placement.y_axis);
      // The transform takes coordinates in the units of the axes.
      for (const Role role : {Role::x, Role::y}) {
        const AxisPtr before = field->grid().find(role);
        const AxisPtr after =
            before && axes.contains(before->name) ? axes.at(before->name) : nullptr;
        const auto units = after ? conversion(after->units, before->units) : std::nullopt;
        for (const std::size_t n : {1, 4})
          placement.transform[n + (role == Role::y ? 1 : 0)] *= units ? units->scale : 1;
      }
      info.geometry.projection = std::make_shared<const MapPlacement>(std::move(placement));
    }
    return done[field] = redescribed(field, std::move(info));
  };
  replace_fields(dataset, change);
}

void rename_fields(Dataset& dataset,
                   const std::function<std::string(const std::string&)>& renamed) {
  std::map<FieldPtr, FieldPtr> done;
  const std::function<FieldPtr(const FieldPtr&)> change = [&](const FieldPtr& field) {
    if (!field || done.contains(field)) return done[field];
    FieldInfo info = field->info();
    info.name = renamed(info.name);
    for (const auto part : kGeometryParts) info.geometry.*part = change(info.geometry.*part);
    return done[field] = redescribed(field, std::move(info));
  };
  replace_fields(dataset, change);
}

}  // namespace sounder::io
