#include "core/state/options/options.h"

namespace sounder {

void declare_options(ViewOptions& options, ScatterState& state) {
  auto& [x, y, color, field_scale, density_scale, block, compare, points, highlight_style, bulk] =
      state;
  const bool plain = block == 0;
  options.field("x", x, "The horizontal field").typed("--x", "X").in_bar("X").when(plain);
  options.field("y", y, "The vertical field").typed("--y", "Y").in_bar("Y").when(plain);
  options.field("color", color, "Colour by this field", "density")
      .typed("--color", "C")
      .in_bar("Colour")
      .when(plain);
  options.bulk(bulk);
  const Names ranges{"These cells", "The whole variable", "Typed in", "",
                     "These cells, at all times"};
  options.colors("field_scale", field_scale, {ranges, plain, !color.empty()});
  options.colors("density_scale", density_scale, {ranges, plain, color.empty()});
  options
      .add("compare", &compare,
           "Draw the 1:1 line, and give the weighted bias, RMS difference and correlation")
      .typed("--compare")
      .in_form("Compare y with x");
  options.points(points);
  options.highlight_style(highlight_style);
  options.block(block);
}

}  // namespace sounder
