#pragma once

#include "core/state/input_commands.h"

/// Every change that menus, keys, mouse and command line can make.
namespace sounder::commands {

Command add_view(ViewState state);
Command change_view(int id, ViewState state);
Command remove_view(int id);
/// For commands: the state that `Document::first` finds, after adding `fresh` if there is none.
/// `fresh` must pass `suits`.
template <class State>
State& first_or_added(Document& document, const State& fresh,
                      std::type_identity_t<bool (*)(const State&)> suits = nullptr) {
  if (document.first<State>(suits) == nullptr) add_view(fresh).apply(document);
  return const_cast<State&>(*document.first<State>(suits));
}
/// Puts two fields in the first scatter plot and the first histogram, which it adds if need be.
/// A temperature-salinity diagram stays as it is.
Command plot_pair(std::string x, std::string y);

/// Whether a view's axes leave out far tails, if it is a plot that can.
void set_bulk(ViewState& state, bool bulk);

/// Adds an empty selection and makes it the active one.
Command add_selection();
Command remove_selection(int id);
Command activate_selection(int id);
/// Replaces the selection with the same id.
Command change_selection(std::string label, Selection selection);
/// Combines a brush or a condition with the active selection, which it makes if need be.
/// Applying it throws UsageError if the result has no meaning on the data.
Command select(Step step);
/// Adds a copy of a selection whose brushes test that input's own variables, such as its salinity
/// and temperature. Applying it throws UsageError if it has none like them.
Command apply_selection(int id, std::string input);
Command move_brush(int selection, std::size_t step, Point by);
Command clear_selection();

Command set_weight(std::string weight);

/// Sets the current index of these axes. The matching axes of other data sets follow.
Command go_to(std::map<std::string, Index> indices);
Command hold_axis(std::string axis, bool held);
/// No camera: show everything.
Command set_camera(int view, std::optional<Camera> camera);
Command set_orbit(int view, Orbit orbit, Camera camera);

}  // namespace sounder::commands
