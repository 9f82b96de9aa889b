#include <QComboBox>

#include "views/space/space_controls.h"

namespace sounder {

template <>
void add_controls<IsosurfaceState>(ViewPanel& panel) {
  using State = IsosurfaceState;
  Workbench& bench = panel.bench();
  const auto state = bind_view<State>(bench, panel.view());
  const auto dragged = bind_dragged<State>(bench, panel.view());
  // One field's level means nothing for another.
  const Binding<std::string> variable{state.at(&State::variable).get, [state](std::string name) {
                                        State next = state.get();
                                        next.variable = std::move(name);
                                        next.level.reset();
                                        state.set(next);
                                      }};
  const auto chosen = [state] { return state.get().block == 0; };
  panel.add("variable", "", controls::field(bench, variable), chosen);
  QWidget* level = make_dial(panel, dragged.at(&State::level), &Scenery::level);
  level->setToolTip("The level of the surface");
  panel.add("level", "=", level, chosen);
  panel.add("colour", "Colour", controls::field(bench, state.at(&State::color), {"plain"}), chosen);

  panel.add_color_options(
      state.at(&State::scale),
      {"This surface", "The whole variable", "Typed in", "", "These cells, at all times"},
      [state] { return !state.get().color.empty(); });
  panel.add_option("slice", "Slice plane",
                   controls::choice(bench, state.at(&State::slice).position(),
                                    {"Hidden", "Outline", "In its colours"}));
  add_framing_options(panel, state.at(&State::framing), dragged.at(&State::framing));
  panel.add_option("floor", "",
                   controls::check(bench, state.at(&State::floor), "Land and sea floor"));
  panel.add_option("hulls", "",
                   controls::check(bench, state.at(&State::hulls), "Hulls round selections"));
}

}  // namespace sounder
