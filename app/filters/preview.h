#pragma once

#include <QImage>
#include <QWidget>

#include "core/state/formulas.h"
#include "views/widget/gesture.h"
#include "views/widget/workbench.h"

namespace sounder {

/// Two slices side by side, before and after a filter. The wheel and a drag move both.
class FilterPreview final : public QWidget {
 public:
  struct Subject {
    SliceState before;
    /// What the second slice shows in place of the first one's fields.
    std::vector<Formula> formulas;
    /// Both slices use the first one's colour scale.
    bool same_scale = false;
  };

  explicit FilterPreview(Workbench& bench);

  void present(Subject subject);
  /// Shows a message in place of the second slice.
  void show_message(const std::string& text);

  /// Null while there is a message.
  const Figure* after() const { return message_.empty() && drawn_ ? &drawn_->figures[1] : nullptr; }
  const std::string& message() const { return message_; }

  QSize sizeHint() const override { return {980, 420}; }

 private:
  struct Drawn {
    std::array<Figure, 2> figures;
    std::array<QImage, 2> pictures;
  };

  static Task<Drawn> draw(Session& session, Document document, Subject subject, FigureSize size,
                          Theme theme);

  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void request();
  FigureSize half() const;
  /// The left edge of the half of the widget that holds a position.
  double start_of(QPointF position) const;
  Placement placement() const;

  Workbench& bench_;
  Engine::Channel channel_;
  /// Holds the preview's own camera, which starts as the first slice's.
  Store camera_;
  std::optional<Gesture> drag_;
  double drag_offset_ = 0;
  std::optional<Subject> subject_;
  std::optional<Drawn> drawn_;
  std::string message_;
};

}  // namespace sounder
