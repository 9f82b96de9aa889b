#include "core/data/field.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <utility>

#include "core/base/digest.h"

namespace sounder {
namespace {

std::uint64_t fresh_id() {
  static std::atomic<std::uint64_t> last{0};
  return ++last;
}

/// An axis's coordinates, or its indices if it has none.
class AxisField final : public Field {
 public:
  AxisField(FieldInfo info, bool indices)
      : Field(info, identify(*info.grid.axes[0], indices)), indices_(indices) {}

  void read(const Box& box, void* out) const override {
    const Axis& axis = *grid().axes[0];
    with_type(precision(), [&]<class T>(T) {
      for (Index n = 0; n < box[0].count; ++n) {
        const Index i = box[0].begin + n;
        static_cast<T*>(out)[n] = indices_ ? static_cast<T>(i) : static_cast<T>(axis.value(i));
      }
    });
  }

 private:
  static std::uint64_t identify(const Axis& axis, bool indices) {
    Digest digest = Digest::of("axis", axis.name, axis.size, axis.role, axis.precision, indices);
    if (!indices) {
      for (const double value : axis.values) digest.add(value);
      for (const double bound : axis.bounds) digest.add(bound);
    }
    return digest.word();
  }

  bool indices_;
};

class PinnedField final : public Field {
 public:
  PinnedField(FieldInfo info, Pin pin)
      : Field(std::move(info),
              Digest::of("pinned", pin.parent->id(), pin.dimension, pin.index).word()),
        pin_(std::move(pin)) {}

  void read(const Box& box, void* out) const override {
    pin_.parent->read(pin_.in_parent(box), out);
  }
  bool is_computed() const override { return pin_.parent->is_computed(); }
  const Pin* pin() const override { return &pin_; }

 private:
  Pin pin_;
};

}  // namespace

Field::Field(FieldInfo info) : Field(std::move(info), fresh_id()) {}

Field::Field(FieldInfo info, std::uint64_t id) : info_(std::move(info)), id_(id) {}

std::vector<double> read_values(const Field& field, const Box& box) {
  return with_type(field.precision(), [&]<class T>(T) {
    std::vector<T> cells(cell_count(box));
    field.read(box, cells.data());
    if constexpr (std::is_same_v<T, double>) {
      return cells;
    } else {
      return std::vector<double>(cells.begin(), cells.end());
    }
  });
}

FieldPtr coordinate_field(const AxisPtr& axis) {
  FieldInfo info{axis->name, {{axis}}, axis->precision, axis->long_name, axis->units};
  return std::make_shared<AxisField>(std::move(info), false);
}

FieldPtr index_field(const AxisPtr& axis) {
  FieldInfo info{axis->name, {{axis}}, Precision::f64, axis->name + " index"};
  info.whole = true;
  return std::make_shared<AxisField>(std::move(info), true);
}

FieldPtr pinned_field(const FieldPtr& field, std::size_t dimension, Index index) {
  FieldInfo info = field->info();
  const AxisPtr axis = info.grid.axes[dimension];
  info.grid.axes.erase(info.grid.axes.begin() + static_cast<Index>(dimension));
  info.long_name = fmt::format("{} at {}", info.long_name.empty() ? info.name : info.long_name,
                               axis->label(index));
  info.geometry = pinned_geometry(info.geometry, axis->name, index);
  return std::make_shared<PinnedField>(std::move(info), Pin{field, dimension, index});
}

Geometry pinned_geometry(Geometry geometry, std::string_view axis, Index index) {
  for (const auto member : kGeometryParts) {
    FieldPtr& part = geometry.*member;
    const auto position = part ? part->grid().position(axis) : std::nullopt;
    if (position) part = pinned_field(part, *position, index);
  }
  const MapPlacement* map = geometry.projection.get();
  if (map != nullptr && (axis == map->x_axis || axis == map->y_axis)) geometry.projection = nullptr;
  return geometry;
}

Geometry geometry_on(const FieldInfo& info) {
  Geometry geometry = info.geometry;
  // In a table of points, positions may vary along any axis, so losing any axis counts.
  const bool of_points = geometry.longitude && !geometry.corner_longitudes &&
                         !geometry.longitude->grid().find(Role::x) && !info.grid.find(Role::x);
  const auto is_lost = [&](const AxisPtr& axis) {
    return (axis->role <= Role::z || axis->is_mesh || of_points) && axis->size > 1 &&
           !info.grid.position(axis->name);
  };
  for (const auto member : kGeometryParts) {
    FieldPtr& part = geometry.*member;
    if (part && std::ranges::any_of(part->grid().axes, is_lost)) part = nullptr;
  }
  const MapPlacement* map = geometry.projection.get();
  if (map != nullptr && !(info.grid.position(map->x_axis) && info.grid.position(map->y_axis)))
    geometry.projection = nullptr;
  return geometry;
}

}  // namespace sounder
