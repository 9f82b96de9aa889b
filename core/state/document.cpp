#include "core/state/document.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/state/derive.h"
#include "core/state/enum_names.h"
#include "core/state/following.h"
#include "core/state/kept_range.h"

namespace sounder {
namespace {

template <class Item>
const Item* find_by_id(const std::vector<Item>& items, int id) {
  const auto found = std::ranges::find(items, id, &Item::id);
  return found == items.end() ? nullptr : &*found;
}

auto settings_in(const Document& document) {
  const auto& [inputs, data, cuts, narrowing, views, selections, active, weight, navigation, page,
               definitions, script] = document;
  return std::tie(inputs, cuts, narrowing, views, selections, active, weight, navigation, page,
                  definitions);
}

}  // namespace

std::array<std::string, 2> map_camera_coordinates(const MapProjection& map,
                                                  const std::string& longitude,
                                                  const std::string& latitude) {
  // A globe stays zoomed while it turns.
  if (map.kind == Projection::orthographic) return {longitude + " on a globe", latitude};
  return {fmt::format("{} on {} at {}", longitude,
                      names_of(map.kind).at(static_cast<int>(map.kind)), map.central_longitude),
          latitude};
}

std::vector<std::string*> files_of_layers(std::vector<View>& views) {
  std::vector<std::string*> files;
  for (View& view : views) {
    auto* slice = std::get_if<SliceState>(&view.state);
    if (slice == nullptr) continue;
    for (Layer& layer : slice->layers) {
      auto* overlay = std::get_if<OverlayLayer>(&layer);
      if (overlay != nullptr && !overlay->file.empty()) files.push_back(&overlay->file);
    }
  }
  return files;
}

const View* Document::find_view(int id) const { return find_by_id(views, id); }

const Selection* Document::find_selection(int id) const { return find_by_id(selections, id); }

bool Document::is_selecting() const {
  const Selection* own = find_selection(active);
  return own != nullptr && !own->steps.empty();
}

void Document::repair_active() {
  if (find_selection(active) == nullptr) active = selections.empty() ? 0 : selections.back().id;
}

bool Document::operator==(const Document& other) const {
  return settings_in(*this) == settings_in(other);
}

Document document_of(Source source, const DatasetPtr& data) {
  Document document{{{kMainName, std::move(source), data, data}}};
  derive(document);
  return document;
}

Index Document::index(const Axis& axis) const {
  const Range range = kept_range(cuts, axis);
  const auto chosen = navigation.indices.find(axis.name);
  Index wanted = 0;
  if (chosen != navigation.indices.end()) {
    wanted = chosen->second;
  } else if (const AxisPtr leader = leader_of(*this, axis)) {
    wanted = index_on(axis, *leader, index(*leader)).value_or(0);
  }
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
