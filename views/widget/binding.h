#pragma once

#include "core/state/commands.h"
#include "views/widget/workbench.h"

namespace sounder {

/// A value in the document that a control shows, and changes through a command.
template <class T>
struct Binding {
  std::function<T()> get;
  std::function<void(T)> set;

  /// One member of the value.
  template <class Member, class Owner>
  Binding<Member> at(Member Owner::*member) const {
    return part<Member>([member](T& whole) -> Member& { return whole.*member; });
  }

  /// The part of the value that `reach` gives a reference to.
  template <class Part, class Reach>
  Binding<Part> part(Reach reach) const {
    return {[whole = *this, reach] {
              T value = whole.get();
              return reach(value);
            },
            [whole = *this, reach](Part changed) {
              T value = whole.get();
              reach(value) = std::move(changed);
              whole.set(std::move(value));
            }};
  }

  /// An enumeration or a flag as its position in a list.
  Binding<int> position() const {
    return {[own = *this] { return static_cast<int>(own.get()); },
            [own = *this](int chosen) { own.set(static_cast<T>(chosen)); }};
  }
};

/// Binds a view's state. A view that has just been closed reads as the default state.
template <class State>
Binding<State> bind_view(Workbench& bench, int view) {
  return {
      [&bench, view] {
        const View* own = bench.document().find_view(view);
        const State* state = own != nullptr ? std::get_if<State>(&own->state) : nullptr;
        return state != nullptr ? *state : State();
      },
      [&bench, view](State state) { bench.apply(commands::change_view(view, std::move(state))); }};
}

}  // namespace sounder
