#include "core/data/overview.h"

namespace sounder {

FieldPtr overview_of(const Field& field) {
  if (const Pin* pin = field.pin()) {
    if (pin->dimension + 2 >= pin->parent->grid().rank()) return nullptr;
    const FieldPtr parent = overview_of(*pin->parent);
    return parent ? pinned_field(parent, pin->dimension, pin->index) : nullptr;
  }
  const auto* source = dynamic_cast<const HasOverview*>(&field);
  return source != nullptr ? source->overview() : nullptr;
}

FieldInfo overview_info(FieldInfo info, Index rows, Index columns) {
  const auto shrink = [](AxisPtr& axis, Index size) {
    axis = std::make_shared<const Axis>(Axis{axis->name + " of the overview", size, axis->role});
  };
  shrink(info.grid.axes.end()[-2], rows);
  shrink(info.grid.axes.back(), columns);
  info.geometry = {};
  return info;
}

FieldInfo overview_info(FieldInfo info, const Field& other) {
  const std::vector<AxisPtr>& axes = other.grid().axes;
  return overview_info(std::move(info), axes.end()[-2]->size, axes.back()->size);
}

}  // namespace sounder
