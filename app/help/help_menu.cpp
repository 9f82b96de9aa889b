#include <QApplication>
#include <QMenuBar>
#include <QMessageBox>

#include "app/help/command_list.h"
#include "app/help/manual.h"
#include "app/window/menu_maker.h"
#include "views/widget/icons.h"

namespace sounder {
namespace {

void show_about(QWidget* parent) {
  auto* box = new QMessageBox(
      QMessageBox::NoIcon, "About Sounder",
      "<h3>Sounder " + QApplication::applicationVersion() +
          "</h3><p>Linked views of large gridded data. MIT licence.</p>"
          "<p>Coastlines: GSHHG, by Paul Wessel and Walter H. F. Smith.<br>Samples: NOAA.</p>",
      QMessageBox::Close, parent);
  box->setIconPixmap(icon("sounder").pixmap(QSize(64, 64)));
  box->setAttribute(Qt::WA_DeleteOnClose);
  box->open();
}

}  // namespace

void add_help_menu(const MenuMaker& maker) {
  const auto add = MenuMaker::add;
  MainWindow& w = maker.window;
  QMenu* menu = w.menuBar()->addMenu("&Help");
  add(menu, "&Manual", "manual", {}, [&w] { show_manual(&w); });
  add(menu, "This &View", nullptr, {"F1"}, [&w] {
    const View* view = w.bench().document().find_view(w.views().current_view());
    show_manual(&w, view != nullptr ? kind_of(view->state).page : "");
  });
  QMenu* tutorials = menu->addMenu("&Tutorials");
  for (const Tutorial& own : kTutorials)
    add(tutorials, own.title, nullptr, {}, [&w, own] { show_manual(&w, own.page); });
  add(menu, "&Limits", nullptr, {}, [&w] { show_manual(&w, "limits.md"); });
  menu->addSeparator();
  add(menu, "&Find a Command…", "search", {}, [&w] {
    show_command_palette(w);
  })->setShortcuts({QKeySequence("Ctrl+Shift+P"), QKeySequence("Ctrl+K")});
  add(menu, "&Keyboard Shortcuts", "keyboard", {"Ctrl+/"}, [&w] { show_shortcuts(w); });
  menu->addSeparator();
  add(menu, "&About Sounder", nullptr, {}, [&w] { show_about(&w); });
}

}  // namespace sounder
