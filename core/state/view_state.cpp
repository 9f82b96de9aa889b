#include "core/state/view_state.h"

#include "core/base/error.h"
#include "core/lang/parser.h"

namespace sounder {

std::vector<ViewState> blank_states() { return one_of_each<ViewState>(); }

const ViewKind& kind_of(const ViewState& state) {
  return *std::visit([]<class State>(const State&) { return &State::kKind; }, state);
}

std::vector<std::string> fields_of(const ViewState& state) {
  std::vector<std::string> names = std::visit([](const auto& own) { return own.fields(); }, state);
  std::erase(names, "");
  return names;
}

bool fits_data(const ViewState& state, const Dataset& data) {
  try {
    for (const std::string& text : fields_of(state)) parse_expression(text, data);
    return true;
  } catch (const UsageError&) {
    return false;
  }
}

}  // namespace sounder
