#include <QComboBox>

#include "views/space/space_controls.h"
#include "views/volume/opacity_editor.h"

namespace sounder {

template <>
void add_controls<VolumeState>(ViewPanel& panel) {
  using State = VolumeState;
  Workbench& bench = panel.bench();
  const auto state = bind_view<State>(bench, panel.view());
  const auto dragged = bind_dragged<State>(bench, panel.view());
  const auto chosen = [state] { return state.get().block == 0; };
  panel.add("variable", "", controls::field(bench, state.at(&State::variable)), chosen);
  panel.add("opacity", "Opacity", make_opacity_editor(panel, dragged.at(&State::stops)), chosen);

  panel.add_color_options(
      state.at(&State::scale),
      {"These cells", "The whole variable", "Typed in", "", "These cells, at all times"}, chosen);
  panel.add_option(
      "selections", "Selections",
      controls::choice(bench, state.at(&State::selections).position(),
                       {"Lit, in a faded field", "Alone, in the field's colours", "Ignored"}));
  add_framing_options(panel, state.at(&State::framing), dragged.at(&State::framing));
}

}  // namespace sounder
