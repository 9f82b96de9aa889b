#include "app/window/menu_maker.h"

#include "app/commands/named_commands.h"
#include "core/base/error.h"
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

void do_command(Workbench& bench, const std::string& line) {
  if (!bench.document().data) return bench.report_error("Open some data first.");
  try {
    bench.apply(command_of(line, bench.document()));
  } catch (const UsageError& error) {
    bench.report_error(error.what());
  }
}

QAction* MenuMaker::add_named(QMenu* menu, const QString& text, const char* picture,
                              const QKeySequence& key, const std::string& line) const {
  QAction* action = add(menu, text, picture, key, [&own = bench, line] { do_command(own, line); });
  action->setStatusTip(QString::fromStdString("In a script: --do '" + line + "'"));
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
