#pragma once

#include <QMenu>

#include "app/window/main_window.h"

class QToolBar;

namespace sounder {

/// What the menus' files share.
struct MenuMaker {
  MainWindow& window;
  Workbench& bench;
  QToolBar* tools;

  /// `picture` may be null.
  static QAction* add(QMenu* menu, const QString& text, const char* picture,
                      const QKeySequence& key, const std::function<void()>& act);
  /// An entry for a line of a named command, such as "add-view(slice)".
  QAction* add_named(QMenu* menu, const QString& text, const char* picture, const QKeySequence& key,
                     const std::string& line) const;
  QAction* enable_when(QAction* action, const std::function<bool()>& applies) const;
  QAction* needing_data(QAction* action) const;
  QAction* needing_view(QAction* action) const;
  QAction* needing_selection(QAction* action) const;
};

/// Applies a line of a named command, and reports an error rather than throwing it.
void do_command(Workbench& bench, const std::string& line);

// Each in its own file.
void add_file_menu(const MenuMaker& maker);
/// What moves among and within views without a mouse.
void add_navigation(const MenuMaker& maker, QMenu* menu);
void add_help_menu(const MenuMaker& maker);

}  // namespace sounder
