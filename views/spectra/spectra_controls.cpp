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
  const Binding<bool> masking{
      [&bench] { return bench.preferences().masking; },
      [&bench](bool on) { bench.prefer([on](Preferences& own) { own.masking = on; }); }};
  QWidget* mask_box = controls::check(bench, masking, "Mask bands");
  mask_box->setToolTip("A click or a drag marks bands as bad, or good again, in every view");
  panel.add("mask bands", "", mask_box);
  panel.figure_widget()->setStatusTip("Click or drag to show a band in the slice.");
}

}  // namespace sounder
