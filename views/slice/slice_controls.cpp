#include <QToolButton>

#include "views/slice/classes.h"
#include "views/widget/layer_panel.h"
#include "views/widget/option_controls.h"

namespace sounder {

void add_controls(ViewPanel& panel, const SliceState& /*state*/) {
  Workbench& bench = panel.bench();
  const auto state = bind_view<SliceState>(bench, panel.view());
  const auto has_classes = [&bench, state] {
    const DatasetPtr& data = bench.document().data;
    const SliceState slice = state.get();
    const FieldPtr field = data && !slice.composite ? data->find(slice.variable) : nullptr;
    return field && !classes_of(load(field)).empty();
  };
  const SpecialControl ramp{.applies = [=] { return !(state.get().classes && has_classes()); }};
  add_option_controls(panel, {{"classes", {.applies = has_classes}},
                              {"map", ramp},
                              {"logarithmic", ramp},
                              {"range", ramp},
                              {"centred", ramp},
                              {"shared_with", ramp},
                              {"reversed", ramp},
                              {"steps", ramp},
                              {"equalized", ramp}});
  QObject::connect(panel.add_button("layers", "Layers: contours, arrows, land, overlays and notes"),
                   &QToolButton::clicked, &panel, [&panel] { show_layers(panel); });
}

}  // namespace sounder
