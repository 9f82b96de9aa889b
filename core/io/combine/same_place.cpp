#include "core/io/combine/same_place.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/geo/ground.h"
#include "core/geo/sphere.h"
#include "core/io/cf/positions.h"
#include "core/io/edit.h"
#include "core/io/encoding.h"
#include "core/io/fields.h"
#include "core/io/raw/input_file.h"

namespace sounder::io {
namespace {

/// A field's stagger along x and y.
using Sides = std::array<int, 2>;

Sides sides_of(const FieldInfo& info) {
  return {info.geometry.stagger[0], info.geometry.stagger[1]};
}

struct PlacedFile {
  const Dataset* part;
  FieldInfo info;
  GroundPtr ground;
};

/// One field for each pair of horizontal axes, if it has positions beyond those axes.
std::vector<PlacedFile> placed_fields(const Dataset& part) {
  const cf::FieldIndex fields(part);
  cf::Positions positions(part, fields);
  std::vector<PlacedFile> found;
  std::set<std::pair<AxisPtr, AxisPtr>> seen;
  for (const auto* list : {&part.variables, &part.auxiliary}) {
    for (const FieldPtr& field : *list) {
      const std::pair plane{field->grid().find(Role::x), field->grid().find(Role::y)};
      if (!plane.first || !plane.second || cell_count(field->grid().whole()) == 0 ||
          !seen.insert(plane).second)
        continue;
      FieldInfo info = field->info();
      Notices unheeded;
      if (!info.geometry.longitude) positions.locate(info, unheeded);
      if (info.geometry.longitude) found.push_back({&part, info, Ground::of(info)});
    }
  }
  return found;
}

/// Whether some cells along the diagonal lie less than a cell from the other's, as staggered do.
bool lie_within_a_cell(const Ground& a, const Ground& b) {
  for (const Index quarter : {1, 2, 3}) {
    const Box box{{(a.ny() - 1) * quarter / 4, std::min<Index>(a.ny(), 2)},
                  {(a.nx() - 1) * quarter / 4, std::min<Index>(a.nx(), 2)}};
    const std::vector<Vector> own = read_vectors(*a.longitude(), *a.latitude(), a.plane(), box);
    const std::vector<Vector> other = read_vectors(*b.longitude(), *b.latitude(), b.plane(), box);
    if (length(own[0] - other[0]) > 0.75 * length(own[0] - own.back()) + 1e-6) return false;
  }
  return true;
}

void compare_places(const PlacedFile& own, std::vector<PlacedFile>& known) {
  const Field& longitude = *own.info.geometry.longitude;
  const PlacedFile* neighbour = nullptr;
  for (const PlacedFile& other : known) {
    if (other.ground->plane().axes != own.ground->plane().axes) continue;
    neighbour = &other;
    if (other.info.geometry.longitude->name() != longitude.name() ||
        sides_of(other.info) != sides_of(own.info))
      continue;
    // Positions that have a time axis, as those of a moving nest do, are joined along it.
    const bool moves = longitude.grid().find(Role::time) && other.part->find(own.info.name);
    if (moves || own.ground->same_as(*other.ground)) return;
    refuse_grid(*own.part, *other.part,
                own.ground->projection() != nullptr
                    ? "their projections put them in different places"
                    : fmt::format("their {} or {} differs", longitude.name(),
                                  own.info.geometry.latitude->name()));
  }
  if (neighbour != nullptr && !lie_within_a_cell(*own.ground, *neighbour->ground))
    refuse_grid(*own.part, *neighbour->part, "they lie in different places");
  known.push_back(own);
}

/// Turned images without a known projection have only their transforms to tell them apart.
void compare_transforms(const std::vector<Dataset>& parts) {
  const Dataset* first = nullptr;
  for (const Dataset& part : parts) {
    if (part.variables.empty()) continue;
    const Geometry& own = part.variables[0]->info().geometry;
    if (!own.projection || own.longitude || !own.projection->is_turned()) continue;
    if (first == nullptr) first = &part;
    const std::array<double, 6>& transform = own.projection->transform;
    const double pixel = std::hypot(transform[1], transform[4]);
    const auto close = [&](double a, double b) { return std::abs(a - b) <= 1e-3 * pixel; };
    if (!std::ranges::equal(transform, first->variables[0]->info().geometry.projection->transform,
                            close))
      refuse_grid(part, *first, "they lie in different places");
  }
}

/// The stagger that all the file's variables on x and y share, or that of the centre if they
/// differ. None if it has no such variables.
std::optional<Sides> sides_of(const Dataset& part) {
  std::set<Sides> all;
  for (const FieldPtr& field : part.variables) {
    if (field->grid().find(Role::x) && field->grid().find(Role::y))
      all.insert(sides_of(field->info()));
  }
  if (all.empty()) return std::nullopt;
  return all.size() == 1 ? *all.begin() : Sides{};
}

void give_own_axes(Dataset& part, const Sides& sides) {
  const std::string suffix = sides[1] == 0 ? "_u" : sides[0] == 0 ? "_v" : "_f";
  std::map<std::string, AxisPtr> axes;
  for (const AxisPtr& old : part.axes) {
    if (old->role > Role::y || sides[old->role == Role::x ? 0 : 1] == 0) continue;
    Axis axis = *old;
    axis.name += suffix;
    axes[old->name] = std::make_shared<const Axis>(std::move(axis));
  }
  std::set<std::string, std::less<>> renamed;
  for (const FieldPtr& field : part.auxiliary) {
    if (field->grid().find(Role::x) && field->grid().find(Role::y)) renamed.insert(field->name());
  }
  replace_axes(part, axes);
  replace_fields(part, [&](const FieldPtr& field) {
    FieldInfo info = field->info();
    if (renamed.contains(info.name)) info.name += suffix;
    for (auto& [key, value] : info.attributes) {
      if (!is_one_of(key, "coordinates bounds cell_measures")) continue;
      std::string text;
      for (const std::string_view word : words(value))
        text += fmt::format("{}{}{}", text.empty() ? "" : " ", word,
                            renamed.contains(word) ? suffix : "");
      value = text;
    }
    return redescribed(field, std::move(info));
  });
}

}  // namespace

void check_same_place(std::vector<Dataset>& parts) {
  compare_transforms(parts);
  std::vector<PlacedFile> known;
  std::map<AxisPtr, std::set<Sides>> sides_on_axis;
  for (const Dataset& part : parts) {
    for (const PlacedFile& own : placed_fields(part)) compare_places(own, known);
    if (const std::optional<Sides> sides = sides_of(part))
      sides_on_axis[Grid{part.axes}.find(Role::x)].insert(*sides);
  }
  for (Dataset& part : parts) {
    const Sides sides = sides_of(part).value_or(Sides{});
    if (sides != Sides{} && sides_on_axis[Grid{part.axes}.find(Role::x)].size() > 1)
      give_own_axes(part, sides);
  }
}

void refuse_grid(const Dataset& part, const Dataset& other, const std::string& reason) {
  refuse(part.paths[0], fmt::format("not on the same grid as {}: {}", other.paths[0], reason));
}

}  // namespace sounder::io
