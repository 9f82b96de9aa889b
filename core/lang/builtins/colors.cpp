#include "core/base/error.h"
#include "core/lang/builtins/builtin.h"

namespace sounder::lang {
namespace {

template <Color (*make)(const Expr&, const Expr&, const Expr&, const Expr&)>
Value from_channels(const Arguments& a) {
  return make(a[0], a[1], a[2], a.values.size() > 3 ? a[3] : constant(1));
}

Value mapped(const Arguments& a) {
  const auto* name = std::get_if<std::string>(&a.values.front());
  if (name == nullptr) throw UsageError("a colour map is named in quotes, as in \"viridis\"");
  Color color = from_map(color_map(*name), a[1]);
  return a.values.size() > 2 ? from_rgba(color[0], color[1], color[2], a[2]) : color;
}

template <Expr (*part)(const Color&)>
Value part_of(const Arguments& a) {
  return part(as_color(a.values[0]));
}

template <int channel>
Value channel_of(const Arguments& a) {
  return as_color(a.values[0])[channel];
}

constexpr auto kColors = std::to_array<Builtin>({
    {"alpha", "c", "A colour's opacity", channel_of<3>},
    {"blue", "c", "A colour's blue", channel_of<2>},
    {"colormap", "\"name\", t[, alpha]", "A colour map's colour at t, from 0 to 1", mapped},
    {"green", "c", "A colour's green", channel_of<1>},
    {"hsv", "hue, saturation, value", "A colour; hue is in degrees", from_channels<from_hsva>},
    {"hsva", "hue, saturation, value, alpha", "A colour with an opacity", from_channels<from_hsva>},
    {"hue", "c", "A colour's hue, in degrees", part_of<hue_of>},
    {"red", "c", "A colour's red", channel_of<0>},
    {"rgb", "red, green, blue", "A colour; each from 0 to 1", from_channels<from_rgba>},
    {"rgba", "red, green, blue, alpha", "A colour with an opacity", from_channels<from_rgba>},
    {"saturation", "c", "A colour's saturation", part_of<saturation_of>},
    {"value", "c", "A colour's brightest channel", part_of<value_of>},
});

}  // namespace

std::span<const Builtin> color_builtins() { return kColors; }

}  // namespace sounder::lang
