#include "core/data/dataset.h"

#include "core/base/text.h"

namespace sounder {

namespace {

constexpr std::array<std::pair<std::string_view, FieldPtr Geometry::*>, 3> kPositions{
    {{":longitude", &Geometry::longitude},
     {":latitude", &Geometry::latitude},
     {":depth", &Geometry::depth}}};

}  // namespace

FieldPtr Dataset::find(std::string_view name) const {
  for (const auto* fields : {&variables, &auxiliary}) {
    for (const FieldPtr& field : *fields) {
      if (field->name() == name) return field;
    }
  }
  if (cube && name.starts_with('b')) {
    const Index number = parse_integer(name.substr(1)).value_or(0);
    if (number >= 1 && number <= cube->grid().axes[0]->size && band_name(number - 1) == name) {
      return pinned_field(cube, 0, number - 1);
    }
  }
  if (const AxisPtr axis = find_axis(name)) return coordinate_field(axis);
  // A variable's positions, which may be computed and have no name in the file: "temp:depth".
  for (const auto& [suffix, part] : kPositions) {
    if (!name.ends_with(suffix)) continue;
    const std::string_view owner = name.substr(0, name.size() - suffix.size());
    for (const FieldPtr& field : variables) {
      if (field->name() == owner) return field->info().geometry.*part;
    }
  }
  return nullptr;
}

AxisPtr Dataset::find_axis(std::string_view name) const {
  for (const AxisPtr& axis : axes) {
    if (axis->name == name) return axis;
  }
  return nullptr;
}

std::vector<std::string> Dataset::names() const {
  std::vector<std::string> all;
  for (const FieldPtr& field : variables) all.push_back(field->name());
  for (Index i = 0; cube && i < cube->grid().axes[0]->size; ++i) all.push_back(band_name(i));
  for (const FieldPtr& field : auxiliary) all.push_back(field->name());
  for (const AxisPtr& axis : axes) all.push_back(axis->name);
  return all;
}

std::string band_name(Index index) { return "b" + std::to_string(index + 1); }

}  // namespace sounder
