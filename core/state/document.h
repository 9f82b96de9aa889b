#pragma once

#include <set>

#include "core/change/settings.h"
#include "core/io/open.h"
#include "core/state/page.h"
#include "core/state/selection.h"
#include "core/state/spectral_state.h"
#include "core/state/view_state.h"

namespace sounder {

struct Script;

struct View {
  int id = 0;
  ViewState state;
  /// Each takes the place of one that the view makes up, unless it is empty.
  std::string title;
  std::string x_label;
  std::string y_label;
  std::string bar_label;

  bool shows_cell() const { return kind_of(state).cell == ViewKind::Cell::shown; }
  bool operator==(const View&) const = default;
};

/// The coordinates at a plot's edges: `low` is left or bottom, and may be the larger.
struct Window {
  Interval x;
  Interval y;

  bool operator==(const Window&) const = default;
};

struct Camera {
  /// What the window's coordinates mean. It is ignored while the view shows others.
  std::array<std::string, 2> coordinates;
  Window window;

  bool operator==(const Camera&) const = default;
};

/// A camera's coordinates on a map that isn't flat, of the fields of those names.
std::array<std::string, 2> map_camera_coordinates(const MapProjection& map,
                                                  const std::string& longitude,
                                                  const std::string& latitude);

/// From where a view in three dimensions is seen, in degrees.
struct Orbit {
  /// From the front, where y is least, round to the right.
  double azimuth = 12;
  double elevation = 50;

  bool operator==(const Orbit&) const = default;
};

/// An expression that is offered as a variable.
struct Formula {
  std::string name;
  std::string text;
  std::string units;

  bool operator==(const Formula&) const = default;
};

/// Where the user is looking. Undo leaves it alone.
struct Navigation {
  /// By axis: the sliders, and the cell that was clicked.
  std::map<std::string, Index> indices;
  /// Axes of which scatter plots, histograms and statistics take just the current index.
  std::set<std::string> held;
  /// By view.
  std::map<int, Camera> cameras;
  std::map<int, Orbit> orbits;

  bool operator==(const Navigation&) const = default;
};

/// The weight that stands for the volume where a field has one, else its area, else none.
constexpr const char* kTrueWeight = "auto";

/// All state, as a plain value that jobs copy.
struct Document {
  Source source;
  /// What `source` opened to, with the derived fields; null while nothing is open.
  DatasetPtr data;
  /// What is kept of the data set: indices of some axes, and cells that pass these steps.
  Scope cuts;
  std::vector<Step> narrowing;

  std::vector<View> views;
  std::vector<Selection> selections;
  /// The id of the selection that brushes change, or 0.
  int active = 0;
  /// For statistics: "area", "volume", `kTrueWeight`, an expression, or empty.
  std::string weight;
  Navigation navigation;
  Page page;

  /// Each may use those before it.
  std::vector<Formula> formulas;
  SpectralState spectral;
  change::Settings change;

  /// A program in the field language, and the values given to its `param`s.
  std::string program;
  std::map<std::string, double> parameters;
  /// What they mean on the data; null without a program. `derive` sets it.
  std::shared_ptr<const Script> script;

  /// What `source` opened to. Unlike `data`, it stays the same when derived fields change.
  DatasetPtr opened() const { return data && data->base ? data->base : data; }

  const View* find_view(int id) const;
  const Selection* find_selection(int id) const;
  /// The state of the first view of that kind that `suits`, if that is given; or null.
  template <class State>
  const State* first(bool (*suits)(const State&) = nullptr) const {
    for (const View& view : views) {
      const auto* state = std::get_if<State>(&view.state);
      if (state != nullptr && (suits == nullptr || suits(*state))) return state;
    }
    return nullptr;
  }
  /// Whether the active selection has steps.
  bool is_selecting() const;

  /// The current index of an axis.
  Index index(const Axis& axis) const;
  /// What scatter plots, histograms and statistics cover.
  Scope scope() const;
  /// The current index of every axis but those of `free`, which keep what `base` says of them.
  Scope pinned_except(const Grid& free, Scope base) const;

  bool operator==(const Document&) const = default;
};

}  // namespace sounder
