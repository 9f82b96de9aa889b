#include <QAbstractButton>
#include <QApplication>
#include <QKeyEvent>

#include "app/figure/figure_dialog.h"
#include "app/window/menu_maker.h"
#include "views/widget/figure_widget.h"

namespace sounder {
namespace {

Point middle_of(const Placement& placement) {
  return {placement.plot.x + placement.plot.width / 2,
          placement.plot.y + placement.plot.height / 2};
}

/// Null until the current view has a figure.
FigureWidget* current_figure(MainWindow& window) {
  const ViewPanel* panel = window.views().panel(window.views().current_view());
  return panel != nullptr && panel->figure_widget()->figure() != nullptr ? panel->figure_widget()
                                                                         : nullptr;
}

void zoom_current(MainWindow& window, double factor) {
  const FigureWidget* own = current_figure(window);
  if (own == nullptr) return;
  window.bench().apply(zoom(window.views().current_view(), *own->figure(), own->placement(),
                            middle_of(own->placement()), factor));
}

void step(Workbench& bench, Index by) {
  const std::vector<AxisPtr> axes = animated_axes(bench.document());
  if (axes.empty()) return;
  const Axis& axis = *axes.front();
  bench.apply(commands::go_to(
      {{axis.name, std::clamp<Index>(bench.document().index(axis) + by, 0, axis.size - 1)}}));
}

/// Takes the keys that a figure leaves over: the arrows act as a short drag, and Enter as a click
/// in the middle.
class ArrowKeys final : public QObject {
 public:
  explicit ArrowKeys(MainWindow& window) : QObject(&window.views()), window_(window) {
    window.views().installEventFilter(this);
  }

 private:
  bool eventFilter(QObject* /*watched*/, QEvent* event) override {
    constexpr double kStride = 30;
    static const std::map<int, Point> drags{
        {Qt::Key_Left, {kStride, 0}},  {Qt::Key_Right, {-kStride, 0}}, {Qt::Key_Up, {0, kStride}},
        {Qt::Key_Down, {0, -kStride}}, {Qt::Key_Return, {}},           {Qt::Key_Enter, {}}};
    if (event->type() != QEvent::KeyPress) return false;
    const auto* key = static_cast<QKeyEvent*>(event);
    const FigureWidget* own = current_figure(window_);
    if (own == nullptr || !own->hasFocus() || !drags.contains(key->key())) return false;
    const bool turns = own->figure()->scenery && !key->modifiers().testFlag(Qt::ShiftModifier);
    const Point from = middle_of(own->placement());
    const Point by = drags.at(key->key());
    Gesture gesture(window_.bench().store(), window_.views().current_view(),
                    std::make_shared<Figure>(*own->figure()), own->placement(), from,
                    turns ? std::optional(Brush::Shape::box) : std::nullopt, Combine::replace);
    try {
      gesture.drag_to({from.x + by.x, from.y + by.y});
      gesture.release();
    } catch (const std::exception&) {
      window_.bench().report_error(describe(std::current_exception()));
    }
    return true;
  }

  MainWindow& window_;
};

}  // namespace

void add_navigation(const MenuMaker& maker, QMenu* menu) {
  constexpr double kZoom = 1.5;
  MainWindow& w = maker.window;
  const auto add = [&](const QString& text, const QKeySequence& key,
                       const std::function<void()>& act) {
    return maker.needing_view(MenuMaker::add(menu, text, nullptr, key, act));
  };
  add("&Next View", {"F6"}, [&w] { w.views().step_focus(1); });
  add("&Previous View", {"Shift+F6"}, [&w] { w.views().step_focus(-1); });
  add("View's &Options", {"Alt+Return"}, [&w] {
    auto* button =
        w.views().panel(w.views().current_view())->findChild<QAbstractButton*>("options");
    button->isHidden() ? QApplication::beep() : button->click();
  });
  add("&Maximise or Restore View", {"Ctrl+M"},
      [&w] { w.views().toggle_maximised(w.views().current_view()); });
  add("&Close View", {"Ctrl+W"},
      [&w] { w.bench().apply(commands::remove_view(w.views().current_view())); });
  menu->addSeparator();
  add("Zoom &In", {}, [&w] {
    zoom_current(w, 1 / kZoom);
  })->setShortcuts({QKeySequence("Ctrl++"), QKeySequence("Ctrl+=")});
  add("Zoom O&ut", {"Ctrl+-"}, [&w] { zoom_current(w, kZoom); });
  menu->addSeparator();
  add("Step &Forward", {"."}, [&w] { step(w.bench(), 1); });
  add("Step &Back", {","}, [&w] { step(w.bench(), -1); });
  new ArrowKeys(w);
}

}  // namespace sounder
