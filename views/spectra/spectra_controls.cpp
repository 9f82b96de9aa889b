#include <QComboBox>

#include "views/widget/figure_widget.h"
#include "views/widget/view_panel.h"

namespace sounder {

template <>
void add_controls<SpectraState>(ViewPanel& panel) {
  Workbench& bench = panel.bench();
  const auto state = bind_view<SpectraState>(bench, panel.view());
  panel.add("scaling", "",
            controls::choice(bench, state.at(&SpectraState::scaling).position(),
                             {"Values", "Divided by the mean", "Continuum removed"}));
  panel.add("endmembers", "",
            controls::choice(bench, state.at(&SpectraState::endmembers).position(),
                             {"All endmembers", "The current endmember", "No endmembers"}),
            [&bench] { return !bench.document().spectral.endmembers.empty(); });
  panel.figure_widget()->setStatusTip(
      "Click or drag to mark bands as bad, or good again. Drag a marker to show another band.");
}

}  // namespace sounder
