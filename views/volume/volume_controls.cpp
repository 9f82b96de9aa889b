#include "views/space/space_controls.h"
#include "views/volume/opacity_editor.h"

namespace sounder {

void add_controls(ViewPanel& panel, const VolumeState& /*state*/) {
  const auto dragged = bind_dragged<VolumeState>(panel.bench(), panel.view());
  SpecialControls special = framing_dials(panel, dragged.at(&VolumeState::framing));
  special["stops"] = {make_opacity_editor(panel, dragged.at(&VolumeState::stops))};
  add_option_controls(panel, special);
}

}  // namespace sounder
