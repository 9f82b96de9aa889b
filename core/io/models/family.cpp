#include "core/io/models/family.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/io/edit.h"
#include "core/io/encoding.h"

namespace sounder::models {
namespace {

/// The first family that recognises a data set wins, so those with the surest signs come first.
constexpr std::array kFamilies{&emit_family, &ioapi_family, &wrf_family,
                               &roms_family, &pop_family,   &mitgcm_family,
                               &nemo_family, &mom6_family,  &hycom_family};

}  // namespace

const Family* family_of(const Dataset& dataset) {
  for (const Family* family : kFamilies) {
    if (family->recognises(dataset)) return family;
  }
  return nullptr;
}

double missing_value(const Dataset& dataset) {
  const Family* family = family_of(dataset);
  return family != nullptr ? family->missing : NAN;
}

void prepare(Dataset& dataset) {
  const Family* family = family_of(dataset);
  if (family == nullptr) return;
  std::erase_if(dataset.variables, [&](const FieldPtr& field) {
    const bool describes_grid = io::is_one_of(field->name(), family->grid_variables);
    if (describes_grid) dataset.auxiliary.push_back(field);
    return describes_grid;
  });
  if (family->prepare != nullptr) family->prepare(dataset);
}

bool has_any(const Dataset& dataset, std::string_view names) {
  return std::ranges::any_of(io::words(names), [&](std::string_view name) {
    return dataset.find_axis(name) || dataset.find(name);
  });
}

std::optional<double> global_number(const Dataset& dataset, std::string_view name) {
  const std::optional<double> number =
      parse_number(split(attribute(dataset.attributes, name), ',')[0]);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

void set_axis(Dataset& dataset, Axis axis) {
  const auto shared = std::make_shared<const Axis>(std::move(axis));
  io::replace_axes(dataset, {{shared->name, shared}});
}

void set_staggers(Dataset& dataset, const std::function<Stagger(const FieldInfo&)>& stagger_of) {
  for (FieldPtr& field : dataset.variables) {
    FieldInfo info = field->info();
    info.geometry.stagger = stagger_of(info);
    if (info.geometry.stagger != Stagger{}) field = io::redescribed(field, std::move(info));
  }
}

}  // namespace sounder::models
