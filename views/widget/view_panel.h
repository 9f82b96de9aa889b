#pragma once

#include <QWidget>

#include "views/widget/controls.h"

class QFormLayout;
class QHBoxLayout;
class QToolButton;
class QVBoxLayout;

namespace sounder {

class FigureWidget;

/// A view's figure under a bar of its main controls. The other controls are in a pop-up form, which
/// also takes the bar while the view is too narrow for it.
class ViewPanel final : public QWidget {
 public:
  ViewPanel(Workbench& bench, int view);

  /// The same for all views, so that they share the window evenly.
  QSize sizeHint() const override { return {560, 400}; }
  QSize minimumSizeHint() const override;
  /// The least width at which the bar shows.
  int width_for_bar() const;

  Workbench& bench() const { return bench_; }
  int view() const { return view_; }
  FigureWidget* figure_widget() const { return figure_; }

  /// Adds a control to the bar. `name` identifies it, `label` may be empty, and `shown`, if given,
  /// says when it applies.
  void add(const QString& name, const QString& label, QWidget* control,
           const std::function<bool()>& shown = {});
  /// Adds a button at the end of the bar, where it stays however narrow the view is.
  QToolButton* add_button(const char* name, const QString& tip);
  /// Adds a widget above the figure, with a splitter's handle between the two.
  void add_above(const QString& name, QWidget* widget);
  /// Adds a control to the pop-up form. It is greyed unless it `applies`, and hidden unless
  /// `shown`.
  void add_option(const QString& name, const QString& label, QWidget* control,
                  const std::function<bool()>& applies, const std::function<bool()>& shown = {});

 private:
  bool event(QEvent* event) override;

  Workbench& bench_;
  int view_;
  FigureWidget* figure_;
  QHBoxLayout* bar_;
  QHBoxLayout* top_;
  QToolButton* options_;
  int buttons_ = 0;
  QVBoxLayout* popup_layout_;
  QFormLayout* form_;
};

}  // namespace sounder
