#include "views/widget/view_panel.h"

namespace sounder {

template <>
void add_controls<ScatterState>(ViewPanel& panel) {
  Workbench& bench = panel.bench();
  const auto state = bind_view<ScatterState>(bench, panel.view());
  const auto chosen = [state] { return state.get().block == 0; };
  panel.add("x", "X", controls::field(bench, state.at(&ScatterState::x)), chosen);
  panel.add("y", "Y", controls::field(bench, state.at(&ScatterState::y)), chosen);
  panel.add("colour", "Colour", controls::field(bench, state.at(&ScatterState::color), {"density"}),
            chosen);
  panel.add_color_options(
      state.part<ColorScale>(std::mem_fn(&ScatterState::scale)),
      {"These cells", "The whole variable", "Typed in", "", "These cells, at all times"}, chosen);
}

}  // namespace sounder
