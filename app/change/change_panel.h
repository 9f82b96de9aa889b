#pragma once

#include "app/window/main_window.h"
#include "core/change/definition.h"
#include "views/widget/binding.h"

class QMenu;

namespace sounder {

/// The dock that looks for change, and the entries of `menu` that open it.
void add_change_panel(MainWindow& window, QMenu& menu);

// The dock's two halves, each in its own file.

/// The series' preparation and the rule of the search.
QWidget* make_change_form(Workbench& bench);
/// What was found, and its export.
QWidget* make_change_results(Workbench& bench, Exporter& exporter);

Binding<change::Settings> bind_change(Workbench& bench);

}  // namespace sounder
