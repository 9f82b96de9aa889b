#pragma once

#include "views/space/scenery.h"
#include "views/widget/option_controls.h"

namespace sounder {

/// Like bind_view, but its changes are previews, which the control commits when a drag ends.
template <class State>
Binding<State> bind_dragged(Workbench& bench, int view) {
  return {bind_view<State>(bench, view).get, [&bench, view](State state) {
            controls::preview(bench, commands::change_view(view, std::move(state)));
          }};
}

struct DialOptions {
  bool logarithmic = false;
  /// Whether the control has an Auto button, which lets the view choose the number.
  bool automatic = false;
};

/// A slider and a box for a number that the view chooses unless it is set. `dragged` is from
/// bind_dragged.
QWidget* make_dial(ViewPanel& panel, const Binding<std::optional<double>>& dragged,
                   std::optional<Dial> Scenery::*shown, DialOptions options = {});

/// The dials for a box's exaggeration and depth. `dragged` is from bind_dragged.
SpecialControls framing_dials(ViewPanel& panel, const Binding<Framing>& dragged);

}  // namespace sounder
