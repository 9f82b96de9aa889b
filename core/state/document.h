#pragma once

#include <set>

#include "core/state/definition.h"
#include "core/state/input.h"
#include "core/state/page.h"
#include "core/state/selection.h"
#include "core/state/view_state.h"

namespace sounder {

struct Script;

struct View {
  int id = 0;
  ViewState state;
  /// Each of these replaces the view's automatic text, unless it is empty.
  std::string title;
  std::string x_label;
  std::string y_label;
  std::string bar_label;

  bool shows_cell() const { return kind_of(state).cell == ViewKind::Cell::shown; }
  bool operator==(const View&) const = default;
};

/// The paths of the files that the views' overlays draw.
std::vector<std::string*> files_of_layers(std::vector<View>& views);

/// The coordinates at a plot's edges: `low` is left or bottom, and may be the larger.
struct Window {
  Interval x;
  Interval y;

  bool operator==(const Window&) const = default;
};

struct Camera {
  /// What the window's coordinates mean. The camera is ignored while the view shows other
  /// coordinates.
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

/// Where the user is looking. Undo leaves it alone.
struct Navigation {
  /// The current index of each axis, from the sliders and the clicked cell. An axis without an
  /// entry follows the date, depth or place of another data set's axis: see following.h.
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
  /// None while nothing is open.
  std::vector<Input> inputs;
  /// The fields of all inputs, definitions and selections; null while nothing is open. `derive`
  /// sets it.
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

  /// The formulas, the program and the analyses.
  Definitions definitions;
  /// What the program means on the data; null without one. `derive` sets it.
  std::shared_ptr<const Script> script;

  /// The first input as it was opened, which stays the same when others or derived fields change;
  /// null while nothing is open.
  DatasetPtr main_data() const { return inputs.empty() ? nullptr : inputs[0].data; }
  /// The first input's files.
  std::vector<std::string> main_paths() const {
    return inputs.empty() ? std::vector<std::string>() : inputs[0].source.paths;
  }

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
  /// Makes the last selection active if the active one no longer exists.
  void repair_active();

  /// The current index of an axis.
  Index index(const Axis& axis) const;
  /// What scatter plots, histograms and statistics cover.
  Scope scope() const;
  /// The current index of every axis but those of `free`, which keep what `base` says of them.
  Scope pinned_except(const Grid& free, Scope base) const;

  /// Compares everything but `data` and `script`, which `derive` makes from the rest.
  bool operator==(const Document& other) const;
};

/// A document of one input, with no views.
Document document_of(Source source, const DatasetPtr& data);

}  // namespace sounder
