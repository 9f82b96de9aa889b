#include "core/analysis/correlation/lags.h"
#include "core/base/error.h"
#include "core/lang/parser.h"
#include "views/correlation/ranking_table.h"
#include "views/widget/option_controls.h"

namespace sounder {
namespace {

/// The reference's time axis; null if it has fewer than two steps, or if the lags run along it.
AxisPtr time_to_hold(const Document& document, const LagState& state) {
  try {
    if (!document.data) return nullptr;
    const Grid grid = parse_expression(state.reference, *document.data)->grid;
    AxisPtr time = grid.find(Role::time);
    return time && time->size > 1 && time != lag_axis(grid, state.along) ? time : nullptr;
  } catch (const UsageError&) {
    // The view's figure reports this error.
    return nullptr;
  }
}

}  // namespace

void add_controls(ViewPanel& panel, const LagState& /*state*/) {
  Workbench& bench = panel.bench();
  const auto state = bind_view<LagState>(bench, panel.view());
  const auto time = [&bench, state] { return time_to_hold(bench.document(), state.get()); };
  const Binding<bool> held{
      [state] { return state.get().held_step >= 0; },
      [&bench, state, time](bool on) {
        state.at(&LagState::held_step)
            .set(on && time() ? static_cast<int>(bench.document().index(*time())) : -1);
      }};
  const auto has_time = [time] { return time() != nullptr; };
  add_option_controls(panel, {{"held_step", {controls::check(bench, held, "Hold"), has_time}}});
  panel.add_above("ranking", make_ranking_table(bench, state));
}

}  // namespace sounder
