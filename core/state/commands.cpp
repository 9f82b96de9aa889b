#include "core/state/commands.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/data/color_maps.h"
#include "core/state/defaults.h"
#include "core/state/derive.h"
#include "core/state/program.h"
#include "core/state/spectral.h"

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

void append_selection(Document& document) {
  const int id = next_id(document.selections);
  document.selections.push_back({id, "Selection " + std::to_string(id),
                                 kSelectionColors.at((id - 1) % kSelectionColors.size())});
  document.active = id;
}

void repair_active(Document& document) {
  if (document.find_selection(document.active) != nullptr) return;
  document.active = document.selections.empty() ? 0 : document.selections.back().id;
}

bool takes_any_pair(const ScatterState& state) { return is_plain(state); }
bool takes_any_pair(const HistogramState& state) { return !state.isopycnals; }

template <class State>
void put_pair(Document& document, const std::string& x, const std::string& y) {
  State& state = first_or_added(document, State(), takes_any_pair);
  state.x = x;
  state.y = y;
}

/// Runs the program on the new data too, if it has a meaning there.
void carry_program(const Document& from, Document& to) {
  if (!from.script) return;
  Document with = to;
  with.parameters = from.parameters;
  try {
    set_program(from.program).apply(with);
  } catch (const UsageError&) {
    return;
  }
  to = std::move(with);
}

}  // namespace

Command open(Source source, DatasetPtr data) {
  return {"Open", [source = std::move(source), data = std::move(data)](Document& document) {
            Document next = default_document(source, data);
            next.formulas = document.formulas;
            if (!next.formulas.empty()) derive(next);
            carry_spectral(document, next);
            carry_program(document, next);
            const auto fits = [&](const View& view) {
              return fits_data(view.state, *next.data) &&
                     (next.script || block_of(view.state) == 0);
            };
            // Other roles for the axes call for other views.
            if (!document.views.empty() && source.roles == document.source.roles &&
                std::all_of(document.views.begin(), document.views.end(), fits) &&
                data->names() == document.opened()->names()) {
              next.views = document.views;
              next.navigation = document.navigation;
              next.weight = document.weight;
              next.page = document.page;
            }
            next.selections = document.selections;
            std::erase_if(next.selections,
                          [&](const Selection& s) { return !has_meaning(s, *next.data); });
            next.active = document.active;
            repair_active(next);
            document = std::move(next);
          }};
}

Command add_view(ViewState state) {
  return {"Add View", [state = std::move(state)](Document& document) {
            const int id = next_id(document.views);
            document.views.push_back({id, state});
            std::erase(document.page.panels, id);  // a closed view may have had it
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

Command add_selection() { return {"New Selection", append_selection}; }

Command remove_selection(int id) {
  return {"Delete Selection", [id](Document& document) {
            std::erase_if(document.selections, [&](const Selection& s) { return s.id == id; });
            repair_active(document);
          }};
}

Command activate_selection(int id) {
  return {"", [id](Document& document) {
            document.active = id;
            repair_active(document);
          }};
}

Command change_selection(std::string label, Selection selection) {
  return {std::move(label), [selection = std::move(selection)](Document& document) {
            change_by_id(document.selections, selection.id, [&](Selection& s) { s = selection; });
          }};
}

Command select(Step step) {
  std::string label = std::holds_alternative<Brush>(step.test) ? "Brush" : "Select by Expression";
  return {std::move(label), [step = std::move(step)](Document& document) {
            if (document.active == 0) append_selection(document);
            change_by_id(document.selections, document.active, [&](Selection& selection) {
              if (step.combine == Combine::replace) selection.steps.clear();
              selection.steps.push_back(step);
              selection.visible = true;
              condition_of(selection.steps, *document.data);
            });
          }};
}

Command move_brush(int selection, std::size_t step, Point by) {
  return {"Move Brush", [=](Document& document) {
            change_by_id(document.selections, selection, [&](Selection& s) {
              auto* brush =
                  step < s.steps.size() ? std::get_if<Brush>(&s.steps[step].test) : nullptr;
              if (brush != nullptr) *brush = brush->moved(by);
            });
          }};
}

Command clear_selection() {
  return {"Clear Selection", [](Document& document) {
            change_by_id(document.selections, document.active,
                         [](Selection& s) { s.steps.clear(); });
          }};
}

Command set_weight(std::string weight) {
  return {"Change Weights",
          [weight = std::move(weight)](Document& document) { document.weight = weight; }};
}

Command go_to(std::map<std::string, Index> indices) {
  return {"", [indices = std::move(indices)](Document& document) {
            for (const auto& [axis, index] : indices) document.navigation.indices[axis] = index;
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
