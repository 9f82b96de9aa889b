#include "core/state/commands.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/data/color_maps.h"
#include "core/state/derive.h"
#include "core/state/following.h"

namespace sounder::commands {
namespace {

/// Warm and bright, to stand out from the default colour maps.
constexpr std::array kSelectionColors{rgba(255, 45, 140), rgba(255, 138, 0), rgba(176, 92, 255),
                                      rgba(226, 32, 32),  rgba(0, 214, 255), rgba(150, 96, 48)};

template <class Item>
int next_id(const std::vector<Item>& items) {
  int last = 0;
  for (const Item& item : items) last = std::max(last, item.id);
  return last + 1;
}

template <class Item, class Change>
void change_by_id(std::vector<Item>& items, int id, Change change) {
  for (Item& item : items) {
    if (item.id == id) change(item);
  }
}

/// A command that applies `change` and then publishes the selections again, so that expressions see
/// the change.
Command on_selections(std::string label, std::function<void(Document&)> change) {
  return {std::move(label), [change = std::move(change)](Document& document) {
            change(document);
            derive_selections(document);
          }};
}

void append_selection(Document& document) {
  const int id = next_id(document.selections);
  document.selections.push_back({id, "Selection " + std::to_string(id),
                                 kSelectionColors.at((id - 1) % kSelectionColors.size())});
  document.active = id;
}

bool takes_any_pair(const ScatterState& state) { return is_plain(state); }
bool takes_any_pair(const HistogramState& state) { return !state.isopycnals; }

template <class State>
void put_pair(Document& document, const std::string& x, const std::string& y) {
  State& state = first_or_added(document, State{.bulk = true}, takes_any_pair);
  state.x = x;
  state.y = y;
}

}  // namespace

Command add_view(ViewState state) {
  return {"Add View", [state = std::move(state)](Document& document) {
            const int id = next_id(document.views);
            document.views.push_back({id, state});
            std::erase(document.page.panels, id);  // a closed view may have had this id
            set_camera(id, std::nullopt).apply(document);
          }};
}

Command change_view(int id, ViewState state) {
  return {"Change View", [id, state = std::move(state)](Document& document) {
            change_by_id(document.views, id, [&](View& view) { view.state = state; });
          }};
}

Command remove_view(int id) {
  return {"Close View", [id](Document& document) {
            std::erase_if(document.views, [&](const View& view) { return view.id == id; });
          }};
}

Command plot_pair(std::string x, std::string y) {
  return {"Plot Pair", [x = std::move(x), y = std::move(y)](Document& document) {
            put_pair<ScatterState>(document, x, y);
            put_pair<HistogramState>(document, x, y);
          }};
}

void set_bulk(ViewState& state, bool bulk) {
  const auto set = [bulk](auto& own) {
    if constexpr (requires { own.bulk; }) own.bulk = bulk;
  };
  std::visit(set, state);
}

Command add_selection() { return on_selections("New Selection", append_selection); }

Command remove_selection(int id) {
  return on_selections("Delete Selection", [id](Document& document) {
    std::erase_if(document.selections, [&](const Selection& s) { return s.id == id; });
    document.repair_active();
  });
}

Command activate_selection(int id) {
  return {"", [id](Document& document) {
            document.active = id;
            document.repair_active();
          }};
}

Command change_selection(std::string label, Selection selection) {
  return on_selections(std::move(label), [selection = std::move(selection)](Document& document) {
    change_by_id(document.selections, selection.id, [&](Selection& s) { s = selection; });
  });
}

Command select(Step step) {
  std::string label = std::holds_alternative<Brush>(step.test) ? "Brush" : "Select by Expression";
  return on_selections(std::move(label), [step = std::move(step)](Document& document) {
    if (document.active == 0) append_selection(document);
    change_by_id(document.selections, document.active, [&](Selection& selection) {
      if (step.combine == Combine::replace) selection.steps.clear();
      selection.steps.push_back(step);
      selection.visible = true;
      condition_of(selection.steps, *document.data);
    });
    if (std::holds_alternative<Brush>(step.test)) return;
    derive_selections(document);
    if (!has_meaning(*document.find_selection(document.active), *document.data))
      throw UsageError("a selection can't name itself; start a new one, or choose Intersect");
  });
}

Command apply_selection(int id, std::string input) {
  return on_selections("Apply Selection", [id, input = std::move(input)](Document& document) {
    const Selection* original = document.find_selection(id);
    if (original == nullptr) return;
    Selection copy = *original;
    bool has_brush = false;
    for (Step& step : copy.steps) {
      auto* brush = std::get_if<Brush>(&step.test);
      if (brush != nullptr) brush->input = input;
      has_brush |= brush != nullptr;
    }
    if (!has_brush) throw UsageError("only a brush can be applied to another data set; draw one");
    condition_of(copy.steps, *document.data);
    append_selection(document);
    document.selections.back().name = copy.name + " in " + input;
    document.selections.back().steps = std::move(copy.steps);
  });
}

Command move_brush(int selection, std::size_t step, Point by) {
  return on_selections("Move Brush", [=](Document& document) {
    change_by_id(document.selections, selection, [&](Selection& s) {
      auto* brush = step < s.steps.size() ? std::get_if<Brush>(&s.steps[step].test) : nullptr;
      if (brush != nullptr) *brush = brush->moved(by);
    });
  });
}

Command clear_selection() {
  return on_selections("Clear Selection", [](Document& document) {
    change_by_id(document.selections, document.active, [](Selection& s) { s.steps.clear(); });
  });
}

Command set_weight(std::string weight) {
  return {"Change Weights",
          [weight = std::move(weight)](Document& document) { document.weight = weight; }};
}

Command go_to(std::map<std::string, Index> indices) {
  return {"", [indices = std::move(indices)](Document& document) {
            std::map<std::string, Index>& current = document.navigation.indices;
            for (const auto& [name, index] : indices) {
              const AxisPtr moved = document.data ? document.data->find_axis(name) : nullptr;
              if (!moved) continue;
              for (const AxisPtr& other : document.data->axes) {
                if (can_lead(*moved, *other, *document.data)) current.erase(other->name);
              }
            }
            for (const auto& [name, index] : indices) current[name] = index;
          }};
}

Command hold_axis(std::string axis, bool held) {
  return {"", [axis = std::move(axis), held](Document& document) {
            document.navigation.held.erase(axis);
            if (held) document.navigation.held.insert(axis);
          }};
}

Command set_camera(int view, std::optional<Camera> camera) {
  return {"", [view, camera = std::move(camera)](Document& document) {
            document.navigation.cameras.erase(view);
            if (camera) document.navigation.cameras[view] = *camera;
            if (!camera) document.navigation.orbits.erase(view);
          }};
}

Command set_orbit(int view, Orbit orbit, Camera camera) {
  return {"", [view, orbit, camera = std::move(camera)](Document& document) {
            document.navigation.cameras[view] = camera;
            document.navigation.orbits[view] = orbit;
          }};
}

}  // namespace sounder::commands
