#include "app/window/view_area.h"

#include <QApplication>
#include <QLayout>
#include <QTimer>

#include <utility>

#include "app/window/view_dock.h"
#include "views/widget/figure_widget.h"

namespace sounder {

ViewArea::ViewArea(Workbench& bench) : bench_(bench) {
  setWindowFlags(Qt::Widget);
  // However many views there are, they don't push the window off the screen.
  setMinimumSize(440, 260);
  setDockOptions(AllowNestedDocks);
  connect(qApp, &QApplication::focusChanged, this, [this](QWidget* /*before*/, QWidget* now) {
    for (const auto& [view, dock] : docks_) {
      if (dock->isAncestorOf(now)) focused_ = view;
    }
    mark_current();
  });
  bench.observe(this, Topic::settings, [this] { refresh(); });
}

// Disconnects from focusChanged, since deleting a view's open dialog moves the focus after this
// object's members are destroyed.
ViewArea::~ViewArea() { qApp->disconnect(this); }

ViewPanel* ViewArea::panel(int view) const {
  return docks_.contains(view) ? docks_.at(view)->panel() : nullptr;
}

int ViewArea::current_view() const {
  if (docks_.contains(focused_)) return focused_;
  return docks_.empty() ? 0 : docks_.begin()->first;
}

void ViewArea::refresh() {
  const Document& document = bench_.document();
  const bool other_data = std::exchange(data_, document.main_data()) != document.main_data();
  bool closed = false;
  for (auto next = docks_.begin(); next != docks_.end();) {
    const View* view = document.find_view(next->first);
    ViewDock* dock = next->second;
    if (view != nullptr && dock->shows_kind_of(*view)) {
      if (other_data) dock->rebuild();
      ++next;
    } else {
      restore_maximised();
      closed = true;
      next = docks_.erase(next);
      delete dock;
    }
  }
  const std::size_t kept = docks_.size();
  for (const View& view : document.views) {
    if (!docks_.contains(view.id)) add_dock(view);
  }
  if (docks_.size() > kept) {
    const QWidget* before = QApplication::focusWidget();
    const bool elsewhere =
        before != nullptr && parentWidget() != nullptr && !parentWidget()->isAncestorOf(before);
    tile_docked();
    focused_ = other_data ? docks_.begin()->first : docks_.rbegin()->first;
    if (other_data || !elsewhere) panel(focused_)->figure_widget()->setFocus();
  } else if (closed && tiling_) {
    tile_docked();
  }
  mark_current();
}

void ViewArea::add_dock(const View& view) {
  restore_maximised();
  auto* dock = new ViewDock(bench_, view, [this, id = view.id] { toggle_maximised(id); });
  docks_[view.id] = dock;
  addDockWidget(Qt::LeftDockWidgetArea, dock);
  // A view floats while it is dragged, too.
  connect(dock, &QDockWidget::topLevelChanged, this, [this, dock] {
    tiling_.reset();
    dock->mark_maximised(false);
    // Qt gives a dock that is dropped between others the least room that it can have.
    QTimer::singleShot(0, dock, [this, dock] {
      if (dock->isFloating() || tiling_) return;
      constexpr QSize kUsable(380, 250);
      const QSize wanted = dock->size().expandedTo(kUsable.boundedTo(size() / 3));
      if (wanted.width() > dock->width()) resizeDocks({dock}, {wanted.width()}, Qt::Horizontal);
      if (wanted.height() > dock->height()) resizeDocks({dock}, {wanted.height()}, Qt::Vertical);
    });
    if (std::exchange(before_maximising_, {}).isEmpty()) return;
    for (const auto& [id, other] : docks_) {
      other->mark_maximised(false);
      if (other != dock) other->show();
    }
  });
}

void ViewArea::toggle_maximised(int view) {
  ViewDock* own = docks_.at(view);
  if (own->isFloating()) {
    own->mark_maximised(!own->isMaximized());
    own->isMaximized() ? own->showNormal() : own->showMaximized();
  } else if (!before_maximising_.isEmpty()) {
    restore_maximised();
  } else {
    before_maximising_ = saveState();
    own->mark_maximised(true);
    for (const auto& [id, dock] : docks_) {
      if (dock != own && !dock->isFloating()) dock->hide();
    }
  }
  own->panel()->figure_widget()->setFocus();
}

void ViewArea::restore_maximised() {
  if (before_maximising_.isEmpty()) return;
  // Floating views stay where they have been moved since.
  std::map<ViewDock*, QRect> floating;
  for (const auto& [view, dock] : docks_) {
    if (dock->isFloating()) {
      floating[dock] = dock->geometry();
    } else {
      dock->mark_maximised(false);
    }
  }
  restoreState(std::exchange(before_maximising_, {}));
  for (const auto& [dock, place] : floating) dock->setGeometry(place);
}

QByteArray ViewArea::arrangement() const {
  return before_maximising_.isEmpty() ? saveState() : before_maximising_;
}

void ViewArea::mark_current() {
  for (const auto& [view, dock] : docks_)
    dock->mark_current(view == current_view() && docks_.size() > 1);
}

void ViewArea::arrange(const QByteArray& state) {
  tile();
  if (restoreState(state)) tiling_.reset();
  // Every dock is shown, since one that stayed hidden could be neither seen nor closed.
  for (const auto& [view, dock] : docks_) dock->show();
  const auto has_tabs = [&](const auto& entry) {
    return !tabifiedDockWidgets(entry.second).empty();
  };
  if (std::ranges::any_of(docks_, has_tabs)) tile_docked();
  if (!docks_.empty()) docks_.begin()->second->panel()->figure_widget()->setFocus();
}

void ViewArea::step_focus(int by) {
  if (docks_.empty()) return;
  const auto count = std::ssize(docks_);
  const auto current = docks_.find(current_view());
  // From a panel, the first step goes back to the current view.
  const bool within = current->second->isAncestorOf(QApplication::focusWidget());
  const auto position = std::distance(docks_.begin(), current) + (within ? by : 0);
  const auto& [view, dock] = *std::next(docks_.begin(), (position + count) % count);
  if (dock->isHidden()) restore_maximised();
  dock->raise();
  dock->activateWindow();
  panel(view)->figure_widget()->setFocus();
}

void ViewArea::resizeEvent(QResizeEvent* event) {
  QMainWindow::resizeEvent(event);
  QTimer::singleShot(0, this, [this] {
    if (!before_maximising_.isEmpty()) return;
    const QSize least = layout()->minimumSize();
    const bool overflows = least.width() > width() || least.height() > height();
    if ((overflows || tiling_) && plan() != tiling_) tile_docked();
  });
}

void ViewArea::tile() {
  restore_maximised();
  for (const auto& [view, dock] : docks_) dock->setFloating(false);
  tile_docked();
}

ViewTiling ViewArea::plan() const {
  std::vector<View> views;
  int bar_width = 0;
  for (const View& view : bench_.document().views) {
    if (!docks_.contains(view.id) || docks_.at(view.id)->isFloating()) continue;
    views.push_back(view);
    bar_width = std::max(bar_width, panel(view.id)->width_for_bar());
  }
  return plan_tiling(views, room(), bar_width);
}

QSize ViewArea::room() const {
  // Until it is first shown, the area has no size of its own yet.
  return parentWidget() != nullptr ? parentWidget()->size() : size();
}

void ViewArea::tile_docked() {
  // Removing a dock moves the keyboard's focus, so the focused widget is remembered.
  QWidget* typing =
      isAncestorOf(QApplication::focusWidget()) ? QApplication::focusWidget() : nullptr;
  const ViewTiling tiling = plan();
  for (const std::vector<int>& row : tiling.rows) {
    for (const int view : row) removeDockWidget(docks_.at(view));
  }
  if (tiling.column != 0) removeDockWidget(docks_.at(tiling.column));
  std::pair sides(Qt::LeftDockWidgetArea, Qt::RightDockWidgetArea);
  if (tiling.column_at_left) std::swap(sides.first, sides.second);
  const auto [of_rows, of_column] = sides;
  QList<QDockWidget*> firsts;
  for (const std::vector<int>& row : tiling.rows) {
    firsts.append(docks_.at(row.front()));
    addDockWidget(of_rows, firsts.back(), Qt::Vertical);
    firsts.back()->show();
  }
  // The last row is the fullest.
  const int across = tiling.rows.empty() ? 1 : static_cast<int>(tiling.rows.back().size());
  const int rows_width = room().width() * across / (across + (tiling.column != 0 ? 1 : 0));
  const auto share_out = [&](const QList<QDockWidget*>& docks, int length, Qt::Orientation along) {
    const auto count = static_cast<int>(docks.size());
    if (count > 0) resizeDocks(docks, QList<int>(count, length / count), along);
  };
  for (const std::vector<int>& row : tiling.rows) {
    QList<QDockWidget*> docks;
    for (const int view : row) {
      if (!docks.empty()) splitDockWidget(docks.back(), docks_.at(view), Qt::Horizontal);
      docks.append(docks_.at(view));
      docks.back()->show();
    }
    share_out(docks, rows_width, Qt::Horizontal);
  }
  if (tiling.column != 0) {
    ViewDock* column = docks_.at(tiling.column);
    addDockWidget(of_column, column);
    column->show();
    resizeDocks({column, firsts.front()}, {room().width() - rows_width, rows_width / across},
                Qt::Horizontal);
  }
  share_out(firsts, room().height(), Qt::Vertical);
  tiling_ = tiling;
  if (typing != nullptr) typing->setFocus();
}

}  // namespace sounder
