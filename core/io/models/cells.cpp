#include "core/io/models/cells.h"

#include <algorithm>
#include <cmath>

#include "core/io/encoding.h"

namespace sounder::models {
namespace {

/// For each level of `wanted`, the first of `given` that lies as deep or deeper: the same level, or
/// the cell whose top it is. None unless both have depths.
std::vector<Index> levels_in(const Axis& given, const Axis& wanted) {
  std::vector<Index> found;
  if (given.values.empty()) return found;
  for (const double depth : wanted.values) {
    const auto level = std::partition_point(
        given.values.begin(), given.values.end() - 1,
        [&](double own) { return std::abs(own) < std::abs(depth) * (1 - 1e-4); });
    found.push_back(level - given.values.begin());
  }
  return found;
}

class AboveFloor final : public Field {
 public:
  AboveFloor(FieldInfo info, std::uint64_t id, FieldPtr levels, std::vector<Index> numbers)
      : Field(std::move(info), id), levels_(std::move(levels)), numbers_(std::move(numbers)) {}

  void read(const Box& box, void* out) const override {
    const std::vector<double> counts = read_values(*levels_, {box.begin() + 1, box.end()});
    auto* next = static_cast<float*>(out);
    for (Index k = box[0].begin; k < box[0].end(); ++k) {
      for (const double count : counts) *next++ = static_cast<double>(numbers_[k]) < count ? 1 : 0;
    }
  }

 private:
  FieldPtr levels_;
  std::vector<Index> numbers_;
};

}  // namespace

bool Cells::is_on(std::string_view axis_names) const {
  return std::ranges::any_of(
      info.grid.axes, [&](const AxisPtr& axis) { return io::is_one_of(axis->name, axis_names); });
}

FieldPtr Cells::stored(std::string_view names) const {
  for (const std::string_view name : io::words(names)) {
    if (FieldPtr field = fields.resolve(name, info.name)) return field;
  }
  return nullptr;
}

FieldPtr Cells::fit(FieldPtr other) const {
  for (std::size_t d = other ? other->grid().rank() : 0; d-- > 0;) {
    const AxisPtr axis = other->grid().axes[d];
    if (info.grid.position(axis->name)) continue;
    const AxisPtr own = axis->role <= Role::z ? info.grid.find(axis->role) : nullptr;
    FieldInfo moved = other->info();
    if (own && other->grid().position(own->name)) return nullptr;
    if (own && own->size == axis->size) {
      moved.grid.axes[d] = own;
    } else if (own) {
      std::vector<Index> levels = levels_in(*axis, *own);
      if (own->role != Role::z || levels.empty()) return nullptr;
      other = io::picked(other, d, own, std::move(levels));
      continue;
    } else if (axis->size == 1) {
      moved.grid.axes.erase(moved.grid.axes.begin() + static_cast<Index>(d));
    } else {
      return nullptr;
    }
    other = io::redescribed(other, std::move(moved));
  }
  return other;
}

FieldPtr Cells::fit_mask(FieldPtr other) const {
  for (std::size_t d = other ? other->grid().rank() : 0; d-- > 0;) {
    const AxisPtr axis = other->grid().axes[d];
    const bool lacks = axis->role == Role::z
                           ? !info.grid.find(Role::z)
                           : axis->role == Role::time && !info.grid.position(axis->name);
    if (lacks && axis->size > 0) other = pinned_field(other, d, 0);
  }
  return fit(std::move(other));
}

FieldPtr Cells::metric(std::string_view names, std::string_view units) const {
  for (const std::string_view name : io::words(names)) {
    FieldPtr field = fit(stored(name));
    if (!field) continue;
    if (units.empty() || !field->info().units.empty()) return field;
    FieldInfo with_units = field->info();
    with_units.units = units;
    return io::redescribed(field, std::move(with_units));
  }
  return nullptr;
}

FieldPtr Cells::derive(const std::string& name, const std::string& units,
                       std::vector<FieldPtr> inputs, io::Formula formula) const {
  if (std::ranges::count(inputs, nullptr) > 0) return nullptr;
  Precision precision = Precision::f32;
  for (const FieldPtr& input : inputs) precision = std::max(precision, input->precision());
  return io::derived(name, {name, info.grid, precision, "", units}, std::move(inputs),
                     std::move(formula));
}

FieldPtr Cells::product(const std::string& name, const std::string& units, FieldPtr a,
                        FieldPtr b) const {
  return derive(name, units, {std::move(a), std::move(b)},
                [](std::span<const double> at) { return at[0] * at[1]; });
}

FieldPtr Cells::above_floor(const FieldPtr& levels, std::vector<Index> numbers) const {
  const AxisPtr z = info.grid.find(Role::z);
  if (!levels || !z || std::ssize(numbers) != z->size) return levels;
  FieldInfo wet{"mask", levels->grid()};
  wet.grid.axes.insert(wet.grid.axes.begin(), z);
  Digest identity = Digest::of("above floor", levels->id(), z->name);
  for (const Index number : numbers) identity.add(number);
  return std::make_shared<AboveFloor>(std::move(wet), identity.word(), levels, std::move(numbers));
}

FieldPtr Cells::staggered_mask(FieldPtr centres) const {
  for (const Role role : {Role::x, Role::y}) {
    const int side = info.geometry.stagger[role == Role::x ? 0 : 1];
    if (centres && side != 0)
      centres = product("mask", "", centres, neighbour(centres, role, side));
  }
  return centres;
}

void Cells::place(FieldPtr longitude, FieldPtr latitude) {
  if (!longitude || !latitude) return;
  info.geometry.longitude = std::move(longitude);
  info.geometry.latitude = std::move(latitude);
}

FieldPtr neighbour(const FieldPtr& field, Role role, Index by) {
  const AxisPtr axis = field ? field->grid().find(role) : nullptr;
  if (!axis) return field;
  return io::picked(
      field, *field->grid().position(axis->name), axis, Digest::of("neighbour", by),
      [by, last = axis->size - 1](Index i) { return std::clamp<Index>(i + by, 0, last); });
}

double mean_longitude(std::span<const double> two) {
  return two[0] + std::remainder(two[1] - two[0], 360) / 2;
}

}  // namespace sounder::models
