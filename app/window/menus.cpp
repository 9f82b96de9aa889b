#include <QActionGroup>
#include <QDockWidget>
#include <QMenuBar>
#include <QToolBar>
#include <QToolButton>

#include "app/change/change_panel.h"
#include "app/derive/derive_menu.h"
#include "app/filters/filter_dialog.h"
#include "app/program/program_menu.h"
#include "app/spectra/spectra_dock.h"
#include "app/window/appearance.h"
#include "app/window/menu_maker.h"
#include "core/state/defaults.h"
#include "core/state/layouts.h"
#include "core/state/planes.h"
#include "views/widget/layer_panel.h"

namespace sounder {
namespace {

/// Shows the layers of the current view if it is a slice, else of the first slice.
void show_current_layers(MainWindow& window) {
  const Document& document = window.bench().document();
  const SliceState* slice = followed_slice(document, window.views().current_view());
  for (const View& view : document.views) {
    if (slice != nullptr && std::get_if<SliceState>(&view.state) == slice)
      show_layers(*window.views().panel(view.id));
  }
}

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
    needing_data(add_named(menu, "&New Selection", "plus", {"Ctrl+N"}, "new-selection"));
    needing_data(add(menu, "By E&xpression", nullptr, {"Ctrl+F"}, [&w = window] {
      w.findChild<QDockWidget*>("Selections")->show();
      w.findChild<QWidget*>("expression")->setFocus();
    }));
    needing_data(
        add(menu, "From &File…", nullptr, {}, [&w = window] { ask_for_region(w.bench(), &w); }));
    QAction* clear = add_named(menu, "&Clear", "clear", {"Ctrl+Shift+A"}, "clear-selection");
    clear->setToolTip("Clear the selection (Ctrl+Shift+A)");
    needing_selection(clear);
    apply_to(menu->addMenu("Apply to &Data Set"));
    QMenu* styles = menu->addMenu("Show Selecti&ons");
    needing_data(add_named(styles, "&Outlined", nullptr, {}, "highlight-style(outline)"));
    needing_data(add_named(styles, "&Tinted", nullptr, {}, "highlight-style(tint)"));
    menu->addSeparator();
    needing_data(add(menu, "&Keep a Range…", nullptr, {"Ctrl+R"},
                     [&w = window] { show_range_dialog(w.bench(), &w); }));
    QAction* widen = add_named(menu, "Keep All Cells", nullptr, {}, "keep-all");
    bench.observe(widen, [&own, widen] {
      widen->setEnabled(!own.document().cuts.empty() || !own.document().narrowing.empty());
    });
    tools->addSeparator();
    tools->addAction(clear);
  }

  void view() {
    QMenu* menu = window.menuBar()->addMenu("&View");
    Workbench& own = bench;
    layouts(menu->addMenu("La&yout"));
    menu->addSeparator();
    for (const ViewState& blank : blank_states()) {
      needing_data(add_named(menu, kind_of(blank).menu_entry, nullptr, {},
                             std::string("add-view(") + kind_of(blank).name + ")"));
    }
    QAction* diagram =
        add_named(menu, "New &Temperature–Salinity Diagram", nullptr, {}, "add-view(ts)");
    QObject::connect(menu, &QMenu::aboutToShow, diagram, [&own, diagram] {
      diagram->setEnabled(own.document().data &&
                          temperature_salinity_diagram(*own.document().data));
    });
    QAction* trace = needing_data(add(menu, "New Section Along a Trac&k", "track", {"T"}, [&own] {
      own.prefer([](Preferences& p) { p.tracing = !p.tracing; });
    }));
    trace->setCheckable(true);
    bench.observe(trace, [&own, trace] { trace->setChecked(own.preferences().tracing); });
    tools->addAction(trace);
    needing_data(
        add(menu, "Layers…", "layers", {"Ctrl+L"}, [&w = window] { show_current_layers(w); }));
    menu->addSeparator();
    add_navigation(*this, menu->addMenu("&Navigate"));
    tools->addAction(needing_data(add_named(menu, "Show &All", "fit", {"Ctrl+0"}, "show-all")));
    needing_data(add_named(menu, "Show the &Bulk", nullptr, {}, "show-bulk"));
    needing_data(add(menu, "Ti&le Views", nullptr, {}, [&w = window] { w.views().tile(); }));
    add(menu, "&Frame Time and Transfers", nullptr, {"F3"}, [&own] {
      own.prefer([](Preferences& p) { p.diagnostics = !p.diagnostics; });
    })->setCheckable(true);
    menu->addSeparator();
    for (QDockWidget* dock : window.findChildren<QDockWidget*>(Qt::FindDirectChildrenOnly)) {
      menu->addAction(dock->toggleViewAction());
    }
    menu->addSeparator();
    appearance(menu->addMenu("The&me"));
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
                              own.prefer([&](Preferences& p) {
                                p.*member = value;
                                p.tracing = false;
                              });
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

  void layouts(QMenu* menu) const {
    for (const auto& [text, layout] : {std::pair("&Ocean", ViewLayout::ocean),
                                       {"&Cube", ViewLayout::cube},
                                       {"&Series", ViewLayout::series},
                                       {"&Plots", ViewLayout::plots},
                                       {"Si&x Views", ViewLayout::six}}) {
      const std::string line = "layout(" + layout_names().at(static_cast<int>(layout)) + ")";
      // Whether the layout applies is cached for each edition of the data, to keep drags quick.
      const auto judged = std::make_shared<std::pair<std::uint64_t, bool>>();
      enable_when(add_named(menu, text, nullptr, {}, line),
                  [&own = bench, layout = layout, judged] {
                    const DatasetPtr& data = own.document().data;
                    if (data && data->edition != judged->first)
                      *judged = {data->edition, layout_problem(layout, *data).empty()};
                    return data && judged->second;
                  });
    }
  }

  void apply_to(QMenu* menu) const {
    enable_when(menu->menuAction(), [&own = bench] {
      return own.document().is_selecting() && own.document().inputs.size() > 1;
    });
    QObject::connect(menu, &QMenu::aboutToShow, menu, [maker = MenuMaker(*this), menu] {
      menu->clear();
      if (maker.bench.document().inputs.size() < 2) return;
      for (const Input& input : maker.bench.document().inputs) {
        maker.add_named(menu, QString::fromStdString(input.name), nullptr, {},
                        "apply-selection(" + input.name + ")");
      }
    });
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
  add_derive_menu(menus);
  QMenu* analysis = window.menuBar()->addMenu("&Analysis");
  menus.needing_data(MenuMaker::add(analysis, "Co&mpare…", nullptr, {"Ctrl+D"},
                                    [&window] { show_compare_dialog(window.bench(), &window); }));
  analysis->addSeparator();
  add_spectra_dock(window, *analysis);
  analysis->addSeparator();
  add_change_panel(window, *analysis);
  add_filter_menu(window, window.bench());
  add_program_menu(window);
  add_help_menu(menus);
}

}  // namespace sounder
