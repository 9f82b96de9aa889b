#pragma once

#include <QWidget>

#include "views/widget/workbench.h"

namespace sounder {

class MainWindow;
class Opener;

// The window's parts, each in its own file. They follow the document by themselves.

/// Each data set's variables, with long names, units and shapes.
QWidget* make_variable_panel(MainWindow& window);
/// The list of selections, and the line for typing one.
QWidget* make_selection_panel(Workbench& bench);
/// Each field's statistics in all cells and in each selection.
QWidget* make_statistics_panel(Workbench& bench);
/// A slider, with play, for each level, band and time axis in use.
QWidget* make_slider_panel(Workbench& bench);
/// The axes of which some view shows one index, or could.
std::vector<AxisPtr> slider_axes(const Document& document);

/// Notices, attributes, and corrections to axes and missing values.
void show_file_information(Workbench& bench, Opener& opener, QWidget* parent,
                           std::size_t input = 0);

}  // namespace sounder
