#pragma once

#include <QElapsedTimer>
#include <QOpenGLWidget>

#include "views/widget/gesture.h"
#include "views/widget/gl_images.h"
#include "views/widget/overlay.h"
#include "views/widget/progressive.h"

namespace sounder {

/// Shows one view of the document: asks the engine for its figure, draws it, and turns the mouse
/// into commands.
class FigureWidget final : public QOpenGLWidget {
 public:
  FigureWidget(Workbench& bench, int view);
  ~FigureWidget() override;

  /// What is on screen; null while `message` is.
  const Figure* figure() const { return figure_.get(); }
  const std::string& message() const { return message_; }
  /// Set while the figure covers just that share of its cells.
  std::optional<double> partial() const { return partial_; }
  /// Whether a figure has been awaited for long enough to mention it.
  bool overdue() const { return overdue_; }
  /// Needs a figure.
  Placement placement() const;
  FigureSize figure_size() const;
  /// The overlay's lines.
  const std::vector<std::string>& probe_lines() const { return probe_lines_; }
  std::vector<std::string> diagnostics() const;
  /// What the last frame took in the engine, and to draw without presenting it.
  double compute_seconds() const { return compute_seconds_; }
  double draw_seconds() const { return draw_seconds_; }

 protected:
  void initializeGL() override;
  void paintGL() override;
  void resizeEvent(QResizeEvent* event) override;
  void showEvent(QShowEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void leaveEvent(QEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  void request_figure();
  void receive(Outcome<Figure> outcome);
  void receive(Glimpse<Figure> glimpse);
  /// Whether a drag is changing a volume, whose rays may be too slow to follow it at full size.
  bool drafting() const;
  void adjust_draft(double seconds);
  void request_probe();
  void request_pick(Point position);
  void follow_pointer();
  void show_cursor();
  void abandon_gesture();
  void release_gl();

  Workbench& bench_;
  int view_;
  Progressive<Figure> figures_;
  Engine::Channel probes_;
  Engine::Channel picks_;

  std::shared_ptr<const Figure> figure_;
  std::string message_;
  std::weak_ptr<const Dataset> shown_data_;
  std::optional<double> partial_;
  bool overdue_ = false;
  /// Pixels along each side of one ray, while drafting.
  int draft_ = 1;

  std::optional<Gesture> gesture_;
  /// The last press was a click, and no double click has taken it back.
  bool clicked_ = false;
  std::optional<Point> cursor_;
  /// A call of `follow_pointer` is queued.
  bool pointer_moved_ = false;
  std::vector<std::string> probe_lines_;

  std::unique_ptr<GlImages> images_;
  std::unique_ptr<Overlay> overlay_;
  QMetaObject::Connection context_loss_;

  // Of the last frame.
  double compute_seconds_ = 0;
  double draw_seconds_ = 0;
  Traffic frame_traffic_;
  Traffic total_traffic_;
};

}  // namespace sounder
