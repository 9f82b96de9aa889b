#include "views/widget/view_panel.h"

namespace sounder {

template <>
void add_controls<ProfileState>(ViewPanel& panel) {
  Workbench& bench = panel.bench();
  const auto state = bind_view<ProfileState>(bench, panel.view());
  panel.add("variable", "",
            controls::field(bench, state.at(&ProfileState::variable), {"as in the slice"}));
  panel.add("along", "Along", controls::axis(bench, state.at(&ProfileState::along)));
}

}  // namespace sounder
