#include <QComboBox>
#include <QSpinBox>

#include "core/analysis/correlation/lags.h"
#include "core/base/error.h"
#include "core/lang/parser.h"
#include "views/correlation/ranking_table.h"
#include "views/widget/view_panel.h"

namespace sounder {
namespace {

/// The reference's time axis, unless that is the one followed; or null.
AxisPtr time_to_hold(const Document& document, const LagState& state) {
  try {
    if (!document.data) return nullptr;
    const Grid grid = parse_expression(state.reference, *document.data)->grid;
    AxisPtr time = grid.find(Role::time);
    return time && time->size > 1 && time != lag_axis(grid, state.along) ? time : nullptr;
  } catch (const UsageError&) {
    return nullptr;  // the figure tells of it
  }
}

}  // namespace

template <>
void add_controls<LagState>(ViewPanel& panel) {
  Workbench& bench = panel.bench();
  const auto state = bind_view<LagState>(bench, panel.view());
  const Binding<std::string> reference{state.at(&LagState::reference).get,
                                       [state](std::string text) {
                                         LagState next = state.get();
                                         next.reference = std::move(text);
                                         next.with.clear();
                                         state.set(next);
                                       }};
  const auto time = [&bench, state] { return time_to_hold(bench.document(), state.get()); };
  const Binding<bool> held{
      [state] { return state.get().held_step >= 0; },
      [&bench, state, time](bool on) {
        state.at(&LagState::held_step)
            .set(on && time() ? static_cast<int>(bench.document().index(*time())) : -1);
      }};
  QWidget* hold = controls::check(bench, held, "Hold");
  hold->setToolTip("Keep the reference at this time step, while the others follow the slider");
  panel.add("reference", "", controls::field(bench, reference));
  panel.add("hold", "", hold, [time] { return time() != nullptr; });
  panel.add("along", "Along", controls::axis(bench, state.at(&LagState::along)));
  panel.add("show", "",
            controls::choice(bench, state.at(&LagState::show).position(),
                             {"Both plots", "Picture", "Over time", "By lag"}));
  panel.add_above("ranking", make_ranking_table(bench, state));

  auto* max_lag = static_cast<QSpinBox*>(
      controls::count(bench, state.at(&LagState::max_lag), -1, PairedLines::kLongest));
  max_lag->setSpecialValueText("a quarter of the axis");
  panel.add_option("with", "Show", controls::field(bench, state.at(&LagState::with), {"the best"}));
  panel.add_option(
      "top", "Variables listed",
      controls::count(bench, state.at(&LagState::top), 1, CorrelationState::kMostVariables));
  panel.add_option("max lag", "Largest lag", max_lag);
  panel.add_option("one line", "",
                   controls::check(bench, state.at(&LagState::one_line),
                                   "Only the line through the clicked cell"));
  panel.add_option(
      "in selection", "",
      controls::check(bench, state.at(&LagState::in_selection), "Only the selected cells"));
  panel.add_color_options(state.at(&LagState::scale), {"This picture", "", "Typed in"});
  panel.hide_option("scale");
}

}  // namespace sounder
