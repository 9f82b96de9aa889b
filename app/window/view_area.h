#pragma once

#include <QMainWindow>

#include "app/window/tiling.h"
#include "views/widget/view_panel.h"

namespace sounder {

class ViewDock;

/// The middle of the window: a dock for each view of the document. None hides behind another.
class ViewArea final : public QMainWindow {
 public:
  explicit ViewArea(Workbench& bench);
  ~ViewArea() override;

  /// Null if there is no such view.
  ViewPanel* panel(int view) const;
  /// The view that last had the focus, else the first; 0 if there is none.
  int current_view() const;
  /// Puts all views in even rows, the floating ones too.
  void tile();
  /// Gives a view all of the area, or a floating one all of its screen; or takes that back.
  void toggle_maximised(int view);
  /// Where the views lie when none is maximised.
  QByteArray arrangement() const;
  /// Restores an arrangement; or tiles the views if it is empty or damaged, or has tabs.
  void arrange(const QByteArray& state);
  /// Gives the keyboard to the view that lies so many after the current one.
  void step_focus(int by);

 private:
  void resizeEvent(QResizeEvent* event) override;
  void refresh();
  void add_dock(const View& view);
  void mark_current();
  void restore_maximised();
  /// The tiling for the views that don't float.
  ViewTiling plan() const;
  QSize room() const;
  void tile_docked();

  Workbench& bench_;
  std::map<int, ViewDock*> docks_;
  DatasetPtr data_;
  int focused_ = 0;
  /// The automatic tiling, which follows the area's size; none once the user has moved a view.
  std::optional<ViewTiling> tiling_;
  /// Empty unless a view is maximised.
  QByteArray before_maximising_;
};

}  // namespace sounder
