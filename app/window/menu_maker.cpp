#include "app/window/menu_maker.h"

#include "views/widget/icons.h"

namespace sounder {

QAction* MenuMaker::add(QMenu* menu, const QString& text, const char* picture,
                        const QKeySequence& key, const std::function<void()>& act) {
  QAction* action = menu->addAction(text, key, menu, act);
  if (picture != nullptr) action->setIcon(icon(picture));
  if (!key.isEmpty())
    action->setToolTip(action->iconText().remove("…") + " (" +
                       key.toString(QKeySequence::NativeText) + ")");
  return action;
}

QAction* MenuMaker::enable_when(QAction* action, const std::function<bool()>& applies) const {
  bench.observe(action, [action, applies] { action->setEnabled(applies()); });
  return action;
}

QAction* MenuMaker::needing_data(QAction* action) const {
  return enable_when(action, [&own = bench] { return own.document().data != nullptr; });
}

QAction* MenuMaker::needing_view(QAction* action) const {
  return enable_when(action, [&own = bench] { return !own.document().views.empty(); });
}

QAction* MenuMaker::needing_selection(QAction* action) const {
  return enable_when(action, [&own = bench] { return own.document().is_selecting(); });
}

}  // namespace sounder
