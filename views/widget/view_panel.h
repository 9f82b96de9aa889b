#pragma once

#include <QWidget>

#include "views/widget/controls.h"

class QFormLayout;
class QHBoxLayout;

namespace sounder {

class FigureWidget;

/// A view's figure under a bar of its main controls. The others are in a pop-up form.
class ViewPanel final : public QWidget {
 public:
  ViewPanel(Workbench& bench, int view);

  /// The same for all, so that views share the window evenly.
  QSize sizeHint() const override { return {560, 400}; }

  Workbench& bench() const { return bench_; }
  int view() const { return view_; }
  FigureWidget* figure_widget() const { return figure_; }

  /// To the bar. `name` identifies the control, `label` may be empty, and `shown`, if given, says
  /// when it applies.
  void add(const QString& name, const QString& label, QWidget* control,
           const std::function<bool()>& shown = {});
  /// Above the figure, with a handle between the two.
  void add_above(const QString& name, QWidget* widget);
  /// To the form. Its controls are greyed while they don't apply.
  void add_option(const QString& name, const QString& label, QWidget* control,
                  const std::function<bool()>& applies = {});
  /// `ranges` names the choices of ColorScale::Range that the view offers; "" skips one.
  void add_color_options(const Binding<ColorScale>& scale, const QStringList& ranges,
                         const std::function<bool()>& applies = {});

  /// For one of those that has no meaning in this view.
  void hide_option(const QString& name);

 private:
  Workbench& bench_;
  int view_;
  FigureWidget* figure_;
  QHBoxLayout* bar_;
  QFormLayout* form_;
};

/// Each kind of view specialises it in its own folder.
template <class State>
void add_controls(ViewPanel& panel);

}  // namespace sounder
