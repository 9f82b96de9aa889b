#include "views/layers/fresh_layer.h"

#include <fmt/core.h>

#include "core/state/variables.h"
#include "views/figure/ticks.h"

namespace sounder {
namespace {

/// The largest pair whose names differ by a u and a v, at their start or their end.
std::array<std::string, 2> guess_components(const Dataset& data) {
  const auto partner = [&](const Field& first) {
    std::string name = first.name();
    for (const std::size_t at : {name.rfind('.') + 1, name.size() - 1}) {
      if (at >= name.size() || (name[at] != 'u' && name[at] != 'U')) continue;
      ++name[at];
      if (data.find(name)) return name;
      --name[at];
    }
    return std::string();
  };
  const FieldPtr first =
      best_variable(data, [&](const Field& own) { return !partner(own).empty(); });
  if (!first) return {};
  return {first->name(), partner(*first)};
}

/// The point at these shares of the plot's width and height, as the "X,Y" text of a note.
std::string place_in_view(const Figure* figure, double across, double up) {
  if (figure == nullptr) return "0,0";
  const auto& [x, y] = figure->window;
  Point at{std::lerp(x.low, x.high, across), std::lerp(y.low, y.high, up)};
  if (figure->y.ticks == Scale::Ticks::roots) at.y = signed_square(at.y);
  if (const auto map = figure->brush_map()) {
    const LonLat place = map->inverse(at.x, at.y).value_or(LonLat());
    at = {place.longitude, place.latitude};
  }
  return fmt::format("{:.6g},{:.6g}", at.x, at.y);
}

}  // namespace

Layer fresh_layer(Layer blank, const SliceState& slice, const Dataset& data, const Figure* figure) {
  const auto fill = [&]<class Kind>(Kind& own) {
    if constexpr (requires { own.flow; }) own.flow.components = guess_components(data);
    if constexpr (std::is_same_v<Kind, ContourLayer>) own.variable = slice.variable;
    if constexpr (std::is_same_v<Kind, NoteLayer<NoteShape::text>>) {
      own = {true, place_in_view(figure, 0.5, 0.5), "Text"};
    } else if constexpr (requires { own.place; }) {
      own.place = place_in_view(figure, 0.42, 0.42) + " " + place_in_view(figure, 0.58, 0.58);
    }
  };
  std::visit(fill, blank);
  return blank;
}

std::string describe_layer(const Layer& layer) {
  const auto subject = []<class Kind>(const Kind& own) -> std::string {
    if constexpr (requires { own.flow; }) {
      const auto& [u, v] = own.flow.components;
      return u.empty() || v.empty() ? u + v : u + ", " + v;
    } else if constexpr (requires { own.file; }) {
      return own.file.substr(own.file.rfind('/') + 1);
    } else if constexpr (requires { own.text; }) {
      return own.text;
    } else if constexpr (requires { own.condition; }) {
      return own.condition;
    } else if constexpr (requires { own.variable; }) {
      return own.variable;
    }
    return "";
  };
  const std::string text = std::visit(subject, layer);
  return title_of(layer) + (text.empty() ? "" : ": " + text);
}

}  // namespace sounder
