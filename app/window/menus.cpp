#include <QActionGroup>
#include <QDockWidget>
#include <QMenuBar>
#include <QToolBar>
#include <QToolButton>

#include "app/change/change_panel.h"
#include "app/filters/filter_dialog.h"
#include "app/program/program_menu.h"
#include "app/spectra/spectra_dock.h"
#include "app/window/appearance.h"
#include "app/window/menu_maker.h"
#include "core/state/defaults.h"
#include "core/state/derive.h"

namespace sounder {
namespace {

class Menus : public MenuMaker {
 public:
  void edit() {
    QMenu* menu = window.menuBar()->addMenu("&Edit");
    Store& store = bench.store();
    QAction* undo = add(menu, "&Undo", "undo", QKeySequence::Undo, [&store] { store.undo(); });
    QAction* redo = add(menu, "&Redo", "redo", {}, [&store] { store.redo(); });
    redo->setShortcuts({QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")});
    bench.observe(menu, [=, &store] {
      undo->setText("&Undo " + QString::fromStdString(store.undo_label()));
      undo->setEnabled(!store.undo_label().empty() && !store.previewing());
      redo->setText("&Redo " + QString::fromStdString(store.redo_label()));
      redo->setEnabled(!store.redo_label().empty() && !store.previewing());
    });
    tools->addSeparator();
    tools->addActions({undo, redo});
    redo->setToolTip("Redo (Ctrl+Shift+Z)");
    menu->addSeparator();
    needing_view(add(menu, "&Copy View", "copy", QKeySequence::Copy,
                     [&w = window] { w.exporter().copy_picture(w.views().current_view()); }));
    needing_view(add(menu, "Copy &Figure", nullptr, {"Ctrl+Shift+C"},
                     [&w = window] { w.exporter().copy_figure(); }));
  }

  void select() {
    QMenu* menu = window.menuBar()->addMenu("&Select");
    using Shape = Brush::Shape;
    add_choices<std::optional<Shape>>(menu, &Preferences::brush,
                                      {{"&Lasso", "lasso", "L", Shape::lasso},
                                       {"&Box", "box", "B", Shape::box},
                                       {"&Ellipse", "ellipse", "E", Shape::ellipse},
                                       {"&Pan", "pan", "P", std::nullopt}});
    add_choices<Combine>(menu, &Preferences::combine,
                         {{"&Replace", "replace", "Alt+1", Combine::replace},
                          {"&Add", "add", "Alt+2", Combine::add},
                          {"&Subtract", "subtract", "Alt+3", Combine::subtract},
                          {"&Intersect", "intersect", "Alt+4", Combine::intersect}});
    Workbench& own = bench;
    needing_data(add(menu, "&New Selection", "plus", {"Ctrl+N"},
                     [&own] { own.apply(commands::add_selection()); }));
    needing_data(add(menu, "By E&xpression", nullptr, {"Ctrl+F"}, [&w = window] {
      w.findChild<QDockWidget*>("Selections")->show();
      w.findChild<QWidget*>("expression")->setFocus();
    }));
    QAction* clear = add(menu, "&Clear", "clear", {"Ctrl+Shift+A"},
                         [&own] { own.apply(commands::clear_selection()); });
    clear->setToolTip("Clear the selection (Ctrl+Shift+A)");
    needing_selection(clear);
    // A workspace from the command line may keep only some cells.
    QAction* widen = add(menu, "Lift --at and --&where", nullptr, {}, [&own] {
      own.apply({"Keep All Cells", [](Document& document) {
                   document.cuts.clear();
                   document.narrowing.clear();
                   derive(document);
                 }});
    });
    bench.observe(widen, [&own, widen] {
      widen->setVisible(!own.document().cuts.empty() || !own.document().narrowing.empty());
    });
    tools->addSeparator();
    tools->addAction(clear);
  }

  void view() {
    QMenu* menu = window.menuBar()->addMenu("&View");
    Workbench& own = bench;
    for (const ViewState& blank : blank_states()) {
      needing_data(add(menu, kind_of(blank).menu_entry, nullptr, {}, [&own, blank] {
        const auto initial = [&]<class State>(const State&) -> ViewState {
          return State::initial(*own.document().data);
        };
        own.apply(commands::add_view(std::visit(initial, blank)));
      }));
    }
    QAction* diagram = add(menu, "New &Temperature–Salinity Diagram", nullptr, {}, [&own] {
      own.apply(commands::add_view(temperature_salinity_diagram(*own.document().data).value()));
    });
    QObject::connect(menu, &QMenu::aboutToShow, diagram, [&own, diagram] {
      diagram->setEnabled(own.document().data &&
                          temperature_salinity_diagram(*own.document().data));
    });
    menu->addSeparator();
    add_navigation(*this, menu->addMenu("&Navigate"));
    tools->addAction(needing_data(add(menu, "Show &All", "fit", {"Ctrl+0"}, [&own] {
      for (const auto& [id, camera] : std::map(own.document().navigation.cameras)) {
        own.apply(commands::set_camera(id, std::nullopt));
      }
    })));
    needing_data(add(menu, "Ti&le Views", nullptr, {}, [&w = window] { w.views().tile(); }));
    add(menu, "&Frame Time and Transfers", nullptr, {"F3"}, [&own] {
      own.prefer([](Preferences& p) { p.diagnostics = !p.diagnostics; });
    })->setCheckable(true);
    menu->addSeparator();
    for (QDockWidget* dock : window.findChildren<QDockWidget*>(Qt::FindDirectChildrenOnly)) {
      menu->addAction(dock->toggleViewAction());
    }
    menu->addSeparator();
    appearance(menu->addMenu("Th&eme"));
  }

 private:
  template <class T>
  struct Choice {
    QString text;
    const char* icon;
    QString key;
    T value;
  };

  template <class T>
  void add_choices(QMenu* menu, T Preferences::*member, const std::vector<Choice<T>>& choices) {
    auto* group = new QActionGroup(menu);
    tools->addSeparator();
    for (const Choice<T>& choice : choices) {
      QAction* action = add(menu, choice.text, choice.icon, choice.key,
                            [&own = bench, member, value = choice.value] {
                              own.prefer([&](Preferences& p) { p.*member = value; });
                            });
      action->setCheckable(true);
      bench.observe(action, [&own = bench, action, member, value = choice.value] {
        action->setChecked(own.preferences().*member == value);
      });
      tools->addAction(group->addAction(action));
      static_cast<QToolButton*>(tools->widgetForAction(action))
          ->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    }
    menu->addSeparator();
  }

  void appearance(QMenu* menu) {
    auto* group = new QActionGroup(menu);
    for (const auto& [text, value] : {std::pair("&System", Appearance::system),
                                      {"&Light", Appearance::light},
                                      {"&Dark", Appearance::dark}}) {
      QAction* action = add(menu, text, nullptr, {},
                            [&own = bench, value = value] { apply_appearance(value, own); });
      group->addAction(action)->setCheckable(true);
      action->setChecked(value == saved_appearance());
    }
  }
};

}  // namespace

void add_menus(MainWindow& window) {
  QToolBar* tools = window.addToolBar("Tools");
  tools->setObjectName("Tools");
  tools->setMovable(false);
  tools->setIconSize({20, 20});
  Menus menus{{window, window.bench(), tools}};
  add_file_menu(menus);
  menus.edit();
  menus.select();
  menus.view();
  QMenu* analysis = window.menuBar()->addMenu("&Analysis");
  add_spectra_dock(window, *analysis);
  analysis->addSeparator();
  add_change_panel(window, *analysis);
  add_filter_menu(window, window.bench());
  add_program_menu(window);
  add_help_menu(menus);
}

}  // namespace sounder
