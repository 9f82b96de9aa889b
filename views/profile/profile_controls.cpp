#include <QComboBox>

#include "views/widget/view_panel.h"

namespace sounder {

QString add_controls(ViewPanel& panel, const ProfileState& /*kind*/) {
  Workbench& bench = panel.bench();
  const auto state = bind_view<ProfileState>(bench, panel.view());
  QStringList axes;
  for (const AxisPtr& axis : bench.document().data->axes) {
    if (axis->size > 1) axes.append(QString::fromStdString(axis->name));
  }
  const Binding<int> along{
      [=] { return static_cast<int>(axes.indexOf(QString::fromStdString(state.get().along))) + 1; },
      [=](int chosen) {
        state.at(&ProfileState::along).set(chosen == 0 ? "" : axes[chosen - 1].toStdString());
      }};
  panel.add("variable", "",
            controls::field(bench, state.at(&ProfileState::variable), {"as in the slice"}));
  panel.add("along", "Along", controls::choice(bench, along, QStringList("automatic") + axes));
  return "Profile";
}

}  // namespace sounder
