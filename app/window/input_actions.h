#pragma once

#include "app/window/main_window.h"

/// What the user can do to a data set, from the File menu and the list of variables.
namespace sounder {

/// Asks for files, and opens them beside the others.
void add_input(MainWindow& window);
/// Adds the entries that rename, replace, correct and remove the input of that name.
void offer_input_actions(QMenu& menu, MainWindow& window, const std::string& name);

}  // namespace sounder
