#include "views/space/space_controls.h"

namespace sounder {

void add_controls(ViewPanel& panel, const IsosurfaceState& /*state*/) {
  const auto dragged = bind_dragged<IsosurfaceState>(panel.bench(), panel.view());
  SpecialControls special = framing_dials(panel, dragged.at(&IsosurfaceState::framing));
  special["level"] = {make_dial(panel, dragged.at(&IsosurfaceState::level), &Scenery::level)};
  add_option_controls(panel, special);
}

}  // namespace sounder
