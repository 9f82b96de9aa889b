#include "core/state/layers.h"

#include <algorithm>

namespace sounder {

const char* title_of(const Layer& layer) {
  return std::visit([]<class Kind>(const Kind&) { return Kind::kTitle; }, layer);
}

bool is_visible(const Layer& layer) {
  const auto visible = [](const auto& own) {
    if constexpr (requires { own.visible; }) {
      return own.visible;
    } else {
      return own.shown != PointsShown::none;
    }
  };
  return std::visit(visible, layer);
}

void set_visible(Layer& layer, bool visible) {
  const auto set = [visible](auto& own) {
    if constexpr (requires { own.visible; }) {
      own.visible = visible;
    } else {
      own.shown = visible ? PointsShown::nearby : PointsShown::none;
    }
  };
  std::visit(set, layer);
}

std::size_t insert_layer(std::vector<Layer>& layers, Layer layer) {
  const auto height = [](const Layer& own) -> std::size_t {
    if (std::holds_alternative<LandLayer>(own)) return 0;
    if (own.index() <= Layer(CoastLayer()).index()) return 1;
    // Observations and tracks lie over the lines of fields.
    return is_usual(own) ? Layer(OverlayLayer()).index() : own.index();
  };
  const auto above =
      std::ranges::find_if(layers, [&](const Layer& own) { return height(own) > height(layer); });
  const auto added = layers.insert(above, std::move(layer));
  return added - layers.begin();
}

}  // namespace sounder
