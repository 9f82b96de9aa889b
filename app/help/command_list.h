#pragma once

#include <QAction>
#include <QPointer>

namespace sounder {

class MainWindow;

struct MenuEntry {
  /// The titles of the menus that lead to the entry, and then the entry's text.
  QStringList path;
  QPointer<QAction> action;
};

/// Every command of the menus as they would show now, in their order.
std::vector<MenuEntry> menu_entries(MainWindow& window);

/// Finds a command by a few of its words, and runs it.
void show_command_palette(MainWindow& window);
/// Lists the menus' keys, and the gestures.
void show_shortcuts(MainWindow& window);

}  // namespace sounder
