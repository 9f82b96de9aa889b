#include "core/state/derive.h"

#include <algorithm>
#include <set>

#include "core/base/error.h"
#include "core/lang/parser.h"
#include "core/state/carry.h"
#include "core/state/commands.h"
#include "core/state/namespace.h"

namespace sounder {
namespace {

/// A definition or a selection, as a step of the evaluation.
struct Publisher {
  std::vector<std::string> uses;
  std::vector<std::string> publishes;
  const Definition* definition = nullptr;
  const Selection* selection = nullptr;
};

std::vector<Publisher> publishers_of(const Document& document, const Dataset& known,
                                     bool with_definitions) {
  std::vector<Publisher> all;
  std::set<std::string> taken;
  for (const Definition* own : document.definitions.all()) {
    const std::vector<std::string> names = own->publishes();
    taken.insert(names.begin(), names.end());
    if (with_definitions) all.push_back({own->uses(document), names, own});
  }
  for (const Selection& own : document.selections) {
    if (taken.insert(own.name).second && !known.find(own.name))
      all.push_back({names_in(own.steps), {own.name}, nullptr, &own});
  }
  return all;
}

/// Sorts the publishers so that each follows those that publish what it uses, and otherwise keeps
/// their order. A publisher that redefines a variable of `known` from itself is no one's
/// dependency, since it may depend on that variable's other users. In a cycle, the later one goes
/// first.
std::vector<const Publisher*> in_order(const std::vector<Publisher>& all, const Dataset& known) {
  std::multimap<std::string_view, const Publisher*> by_name;
  for (const Publisher& own : all) {
    for (const std::string& name : own.publishes) {
      if (!known.find(name) || std::ranges::count(own.uses, name) == 0) by_name.emplace(name, &own);
    }
  }
  std::vector<const Publisher*> order;
  std::set<const Publisher*> seen;
  // An explicit stack instead of recursion, since a workspace may chain any number of formulas.
  std::vector<std::pair<const Publisher*, bool>> stack;
  for (std::size_t n = all.size(); n-- > 0;) stack.emplace_back(&all[n], false);
  while (!stack.empty()) {
    const auto [own, is_ready] = stack.back();
    stack.pop_back();
    if (is_ready) order.push_back(own);
    if (is_ready || !seen.insert(own).second) continue;
    stack.emplace_back(own, true);
    for (const std::string& name : own->uses) {
      const auto [first, last] = by_name.equal_range(name);
      for (auto source = first; source != last; ++source) stack.emplace_back(source->second, false);
    }
  }
  return order;
}

FieldPtr selection_field(const std::string& name, const Expr& condition) {
  return published_field({.name = name, .units = "1"},
                         condition ? operation(Op::is_true, {condition}) : constant(0));
}

void publish_selection(const Selection& selection, Namespace& names) {
  try {
    const Expr condition = condition_of(selection.steps, names.data());
    const auto on_grid = [selection, condition](const Grid& grid, const Dataset& data) {
      const Expr there = selection_carried_to(grid, condition, selection.steps, data);
      return join(grid, there->grid) ? selection_field(selection.name, there) : nullptr;
    };
    names.add_selection(selection_field(selection.name, condition), on_grid);
  } catch (const UsageError&) {
    return;  // its fields may come back
  }
}

/// `failed` is set to the definition that throws.
void evaluate(Document& document, Namespace names, bool with_definitions,
              const Definition** failed = nullptr) {
  const std::vector<Publisher> all = publishers_of(document, names.data(), with_definitions);
  for (const Publisher* own : in_order(all, names.data())) {
    if (failed != nullptr) *failed = own->definition;
    own->definition != nullptr ? own->definition->publish(document, names)
                               : publish_selection(*own->selection, names);
  }
  document.data = std::move(names).finish();
}

void derive_all(Document& document, const Definition** failed) {
  document.script = nullptr;
  evaluate(document, Namespace(document.inputs), true, failed);
}

bool has_meaning(const std::string& text, const Dataset& data) {
  try {
    parse_expression(text, data);
    return true;
  } catch (const UsageError&) {
    return false;
  }
}

/// Drops only what was valid on the data set `before`. What was invalid already stays, since its
/// fields may come back.
void drop_orphans(Document& document, const Dataset& before) {
  const DatasetPtr data = document.data;
  for (const View& view : std::vector(document.views)) {
    if (fits_data(view.state, *data) || !fits_data(view.state, before)) continue;
    (std::holds_alternative<SliceState>(view.state)
         ? commands::change_view(view.id, SliceState::initial(*document.main_data()))
         : commands::remove_view(view.id))
        .apply(document);
  }
  for (const Selection& selection : std::vector(document.selections)) {
    if (!has_meaning(selection, *data) && has_meaning(selection, before))
      commands::remove_selection(selection.id).apply(document);
  }
  std::string& weight = document.weight;
  const bool is_measure = weight.empty() || weight == "area" || weight == "volume";
  if (!is_measure && !has_meaning(weight, *data) && has_meaning(weight, before)) weight.clear();
}

}  // namespace

void derive(Document& document) { derive_all(document, nullptr); }

void derive_selections(Document& document) {
  if (!document.data) return;
  std::set<std::string> selections;
  for (const Selection& own : document.selections) selections.insert(own.name);
  for (const FieldPtr& own : document.data->selections) selections.insert(own->name());
  for (const Definition* own : document.definitions.all()) {
    for (const std::string& name : own->uses(document)) {
      if (selections.contains(name) && !document.data->find(name)) return derive(document);
    }
  }
  Dataset data = *document.data;
  data.selections.clear();
  data.selections_elsewhere.clear();
  evaluate(document, Namespace(std::move(data)), false);
}

void derive_and_prune(Document& document, Orphans orphans) {
  const DatasetPtr before = document.data;
  for (bool done = false; !done;) {
    const Definition* failed = nullptr;
    try {
      derive_all(document, &failed);
      done = true;
    } catch (const UsageError&) {
      if (failed == nullptr || !failed->ends_with_its_fields()) throw;
      document.definitions.remove(failed);
    }
  }
  if (orphans == Orphans::dropped) drop_orphans(document, *before);
}

}  // namespace sounder
