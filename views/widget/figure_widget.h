#pragma once

#include "views/widget/gesture.h"
#include "views/widget/progressive.h"
#include "views/widget/screen_canvas.h"
#include "views/widget/surface_widget.h"

namespace sounder {

/// Shows one view of the document: asks the engine for its figure, draws it, and turns the mouse
/// into commands.
class FigureWidget final : public SurfaceWidget {
 public:
  FigureWidget(Workbench& bench, int view);
  ~FigureWidget() override;

  /// The figure on screen; null while `message` is shown instead.
  const Figure* figure() const { return figure_.get(); }
  const std::string& message() const { return message_; }
  /// Set while the figure covers just that share of its cells.
  std::optional<double> partial() const { return partial_; }
  /// Whether the figure is a stand-in, from the overview in a large image's file.
  bool shows_overview() const { return partial_ == 0.0; }
  /// Whether the next figure is late enough for the view to say so.
  bool overdue() const { return overdue_; }
  /// Needs a figure.
  Placement placement() const;
  FigureSize figure_size() const;
  /// The probe's lines, which the overlay shows.
  const std::vector<std::string>& probe_lines() const { return probe_lines_; }
  std::vector<std::string> diagnostics() const;
  /// The engine's time for the last frame.
  double compute_seconds() const { return compute_seconds_; }
  /// How often the view's axes or its marks, such as coasts, have been drawn.
  int part_drawings() const { return kept_.drawings; }

 protected:
  Digest appearance() const override;
  void load_images() override;
  void draw(bool resized) override;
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
  using Viewpoint = std::pair<std::optional<Camera>, std::optional<Orbit>>;

  Viewpoint viewpoint() const;
  void request_figure();
  void request_overview();
  void show_figure(std::optional<Figure> figure);
  void mark_overdue();
  void receive(Outcome<Figure> outcome, bool is_latest);
  void receive(Glimpse<Figure> glimpse);
  /// Whether a drag is changing a volume, whose rays may be too slow to follow it at full size.
  bool drafting() const;
  void adjust_draft(double seconds);
  /// Handles a click on a view that has no figure: accepts the offer to regrid, if there is one, or
  /// else computes the figure again.
  void retry();
  void request_probe();
  void request_pick(Point position);
  void follow_pointer();
  void show_cursor();
  void abandon_gesture();
  bool is_tracing() const;
  /// Makes a section along the places that were clicked, if they are enough.
  void end_track();
  void draw_track(Overlay& overlay, const Placement& where) const;

  Workbench& bench_;
  int view_;
  Progressive<Figure> figures_;
  Engine::Channel overviews_;
  Engine::Channel probes_;
  Engine::Channel picks_;

  int requests_ = 0;
  /// The number of the last request whose figure has arrived.
  int answered_ = 0;
  Viewpoint requested_viewpoint_;
  double requested_ratio_ = 0;
  QTimer lag_;

  std::shared_ptr<const Figure> figure_;
  int figures_shown_ = 0;
  std::string message_;
  /// Set if the last figure failed with an offer to regrid.
  std::exception_ptr failure_;
  std::weak_ptr<const Dataset> shown_data_;
  std::optional<double> partial_;
  bool overdue_ = false;
  /// Pixels along each side of one ray, while drafting.
  int draft_ = 1;

  std::optional<Gesture> gesture_;
  /// The last press was a click, and no double click has taken it back.
  bool clicked_ = false;
  std::optional<Point> cursor_;
  /// The points of a track that is being clicked, in the plot's coordinates.
  Polyline track_;
  std::vector<std::string> probe_lines_;

  std::unique_ptr<GlImages> images_;
  KeptParts kept_;

  // Of the last frame.
  double compute_seconds_ = 0;
  Traffic frame_traffic_;
  Traffic total_traffic_;
};

}  // namespace sounder
