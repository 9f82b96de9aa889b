#pragma once

#include "app/window/menu_maker.h"

namespace sounder {

// Each in its own file.

/// The everyday reductions, each with a dialog that writes its expression.
void add_derive_menu(const MenuMaker& maker);
void show_compare_dialog(Workbench& bench, QWidget* parent);
/// Asks for a file of polygons and for which of them, and selects the cells within.
void ask_for_region(Workbench& bench, QWidget* parent);
/// The window's counterpart of --sel.
void show_range_dialog(Workbench& bench, QWidget* parent);

}  // namespace sounder
