#pragma once

#include "views/widget/view_panel.h"

namespace sounder {

/// What a view gives in place of the control that follows from an option's declaration.
struct SpecialControl {
  /// Null for the usual control.
  QWidget* widget = nullptr;
  /// A further condition for the control to apply, where that needs more than the view's state.
  std::function<bool()> applies;
  /// What a choice does, in place of just setting it.
  std::function<void(int)> choose;
};

/// By the option's name.
using SpecialControls = std::map<std::string, SpecialControl>;

/// Gives the panel a control for each option that its view declares one for.
void add_option_controls(ViewPanel& panel, const SpecialControls& special = {});

/// The controls of the layer at that position in a slice, for as long as it stays there.
QWidget* layer_form(ViewPanel& panel, std::size_t layer);

template <class State>
void add_controls(ViewPanel& panel, const State& /*state*/) {
  add_option_controls(panel);
}

// These have special controls, in their own folders.
void add_controls(ViewPanel& panel, const SliceState&);
void add_controls(ViewPanel& panel, const IsosurfaceState&);
void add_controls(ViewPanel& panel, const VolumeState&);
void add_controls(ViewPanel& panel, const SpectraState&);
void add_controls(ViewPanel& panel, const CorrelationState&);
void add_controls(ViewPanel& panel, const LagState&);

}  // namespace sounder
