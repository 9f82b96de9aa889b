#include "core/state/document.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/state/enum_names.h"
#include "core/state/kept_range.h"

namespace sounder {
namespace {

template <class Item>
const Item* find_by_id(const std::vector<Item>& items, int id) {
  const auto found = std::ranges::find(items, id, &Item::id);
  return found == items.end() ? nullptr : &*found;
}

}  // namespace

std::array<std::string, 2> map_camera_coordinates(const MapProjection& map,
                                                  const std::string& longitude,
                                                  const std::string& latitude) {
  return {fmt::format("{} on {} at {}", longitude,
                      names_of(map.kind).at(static_cast<int>(map.kind)), map.central_longitude),
          latitude};
}

const View* Document::find_view(int id) const { return find_by_id(views, id); }

const Selection* Document::find_selection(int id) const { return find_by_id(selections, id); }

bool Document::is_selecting() const {
  const Selection* own = find_selection(active);
  return own != nullptr && !own->steps.empty();
}

Index Document::index(const Axis& axis) const {
  const Range range = kept_range(cuts, axis);
  const auto chosen = navigation.indices.find(axis.name);
  const Index wanted = chosen == navigation.indices.end() ? 0 : chosen->second;
  return std::max(range.begin, std::min(wanted, range.end() - 1));
}

Scope Document::scope() const {
  Grid free;
  for (const AxisPtr& axis : data->axes) {
    if (!navigation.held.contains(axis->name)) free.axes.push_back(axis);
  }
  return pinned_except(free, cuts);
}

Scope Document::pinned_except(const Grid& free, Scope base) const {
  for (const AxisPtr& axis : data->axes) {
    if (!free.position(axis->name))
      base[axis->name] = {index(*axis), std::min<Index>(axis->size, 1)};
  }
  return base;
}

}  // namespace sounder
