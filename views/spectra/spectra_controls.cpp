#include "core/spectral/definition.h"
#include "views/widget/figure_widget.h"
#include "views/widget/option_controls.h"

namespace sounder {

void add_controls(ViewPanel& panel, const SpectraState& /*state*/) {
  Workbench& bench = panel.bench();
  const auto has_endmembers = [&bench] {
    return !spectral_of(bench.document()).endmembers.empty();
  };
  add_option_controls(panel, {{"endmembers", {.applies = has_endmembers}}});
  const Binding<bool> masking{
      [&bench] { return bench.preferences().masking; },
      [&bench](bool on) { bench.prefer([on](Preferences& own) { own.masking = on; }); }};
  QWidget* mask_box = controls::check(bench, masking, "Mask bands");
  mask_box->setToolTip("A click or a drag marks bands as bad, or good again, in every view");
  panel.add("mask bands", "", mask_box);
  panel.figure_widget()->setStatusTip("Click or drag to show a band in the slice.");
}

}  // namespace sounder
