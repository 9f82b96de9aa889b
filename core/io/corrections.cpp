#include "core/io/corrections.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/cf/roles.h"
#include "core/io/edit.h"
#include "core/io/fields.h"
#include "core/io/time/time_axis.h"

namespace sounder::io {
namespace {

AxisPtr with_role(const Axis& old, Role role) {
  Axis axis = old;
  axis.role = role;
  if (role == Role::time && !time_units(axis.units, axis.attributes)) axis.labels.clear();
  const bool was_image = old.role == Role::x && old.values.empty();
  axis.points_down =
      role == Role::z ? cf::points_down(old).value_or(false) : role == Role::y && was_image;
  return std::make_shared<const Axis>(std::move(axis));
}

}  // namespace

void assign_roles(Dataset& dataset, const std::map<std::string, Role>& roles) {
  std::map<std::string, AxisPtr> changed;
  for (const auto& [name, role] : roles) {
    const AxisPtr axis = dataset.find_axis(name);
    if (!axis || axis->role == role) continue;
    changed[name] = with_role(*axis, role);
    for (const FieldPtr& variable : dataset.variables) {
      const AxisPtr rival = variable->grid().find(role);
      if (role != Role::other && rival && !roles.contains(rival->name) &&
          variable->grid().position(name)) {
        changed[rival->name] = with_role(*rival, Role::other);
      }
    }
  }
  replace_axes(dataset, changed);
}

void assign_kinds(Dataset& dataset, const std::map<std::string, SeawaterKind>& kinds) {
  replace_fields(dataset, [&](const FieldPtr& field) {
    const auto kind = kinds.find(field->name());
    if (kind == kinds.end()) return field;
    FieldInfo info = field->info();
    std::erase_if(info.attributes,
                  [](const Attribute& own) { return own.name == "standard_name"; });
    info.attributes.push_back({"standard_name", std::string(standard_name_of(kind->second))});
    return redescribed(field, std::move(info));
  });
}

void mask_bad_bands(Dataset& dataset) {
  replace_fields(dataset, [](FieldPtr field) {
    // A field along the bands alone describes them, as their widths do.
    for (std::size_t d = 0; field->grid().rank() > 1 && d < field->grid().rank(); ++d) {
      const AxisPtr axis = field->grid().axes[d];
      if (axis->bad.empty()) continue;
      std::vector<double> gains(axis->size, 1);
      for (const Index band : axis->bad) gains[band] = NAN;
      field = calibrated(field, d, std::move(gains), std::vector<double>(axis->size, 0));
    }
    return field;
  });
}

void add_bad_bands(Dataset& dataset, const std::vector<Index>& bands) {
  if (bands.empty()) return;
  const AxisPtr old =
      dataset.cube ? dataset.cube->grid().axes[0] : Grid{dataset.axes}.find(Role::band);
  if (!old) throw UsageError("Bands can't be marked as bad: the data have no band axis.");
  std::set<Index> bad(old->bad.begin(), old->bad.end());
  for (const Index band : bands) {
    if (band < 0 || band >= old->size) {
      throw UsageError(fmt::format("There is no band {} to mark as bad: {} has indices 0 to {}.",
                                   band, old->name, old->size - 1));
    }
    bad.insert(band);
  }
  Axis axis = *old;
  axis.bad.assign(bad.begin(), bad.end());
  replace_axes(dataset, {{old->name, std::make_shared<const Axis>(std::move(axis))}});
  mask_bad_bands(dataset);
}

void check_names(const Dataset& dataset, const Source& source) {
  const auto check = [](const std::string& name, const std::vector<std::string>& known,
                        const char* kind) {
    if (std::find(known.begin(), known.end(), name) != known.end()) return;
    throw UsageError(fmt::format("There is no {} named {}.{}", kind, name, suggest(name, known)));
  };
  std::vector<std::string> names;
  names.reserve(dataset.axes.size());
  for (const AxisPtr& axis : dataset.axes) names.push_back(axis->name);
  for (const auto& [name, role] : source.roles) check(name, names, "axis");
  names.clear();
  for (const auto* fields : {&dataset.variables, &dataset.auxiliary}) {
    for (const FieldPtr& field : *fields) names.push_back(field->name());
  }
  for (const auto& [name, value] : source.missing_values) check(name, names, "variable");
  for (const auto& [name, kind] : source.kinds) check(name, names, "variable");
}

void mask_added_value(Decoder& decoder, const std::string& variable, const Source& source,
                      Notices& notices) {
  const auto added = source.missing_values.find(variable);
  if (added == source.missing_values.end()) return;
  for (const double value : added->second)
    mask_or_add_notice(decoder, value, "The missing value added to " + variable, notices);
}

}  // namespace sounder::io
