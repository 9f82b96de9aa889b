#pragma once

#include <QDockWidget>

#include "views/widget/view_panel.h"

class QToolButton;

namespace sounder {

/// A view under a title, by which it is dragged. Closing it closes the view, which can be undone.
class ViewDock final : public QDockWidget {
 public:
  /// The title's button and a double click on it call `toggle_maximised`.
  ViewDock(Workbench& bench, const View& view, std::function<void()> toggle_maximised);

  ViewPanel* panel() const { return static_cast<ViewPanel*>(widget()); }
  bool shows_kind_of(const View& view) const { return kind_ == view.state.index(); }
  /// Makes the view's panel anew, after other data has opened.
  void rebuild();
  /// Underlines the title of the view that keys act on.
  void mark_current(bool current);
  void mark_maximised(bool maximised);

 private:
  class Title;

  void closeEvent(QCloseEvent* event) override;
  void fit_border();

  Workbench& bench_;
  int view_;
  std::size_t kind_;
  Title* title_;
  QToolButton* maximise_;
};

}  // namespace sounder
