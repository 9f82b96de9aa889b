#pragma once

#include "views/widget/binding.h"

class QWidget;

namespace sounder {

class MainWindow;

/// Shows the one dialog in which views are set as a figure. It edits the document's page, and the
/// window stays usable beside it.
void show_figure_dialog(MainWindow& window);

// The dialog's parts, each in its own file.

Binding<Page> bind_page(Workbench& bench);
/// The page as it will be exported. `tell` is given a line on its size.
QWidget* make_page_preview(MainWindow& window, std::function<void(QString)> tell);
/// Which views are panels, their order, and each one's labels.
QWidget* make_panel_list(MainWindow& window);
/// Size, lettering and background.
QWidget* make_page_form(Workbench& bench);

void ask_for_animation(MainWindow& window, QWidget* parent);
/// The axes along which the document can be animated, time first.
std::vector<AxisPtr> animated_axes(const Document& document);

}  // namespace sounder
