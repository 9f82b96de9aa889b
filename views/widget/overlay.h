#pragma once

#include <QColor>

#include "views/figure/placement.h"

struct ImGuiContext;

namespace sounder {

/// The views' Dear ImGui layer: boxes of text, and smooth lines, which need no multisampling this
/// way. It is made, used and destroyed with its OpenGL context current. Lengths are in points.
class Overlay {
 public:
  explicit Overlay(double ratio);
  ~Overlay();
  Overlay(const Overlay&) = delete;
  Overlay& operator=(const Overlay&) = delete;

  void begin(const FigureSize& size);
  /// A line of one point is a dot.
  void stroke(const Polyline& line, const QColor& color, double width) const;
  void fill_convex(const Polyline& corners, const QColor& color) const;
  /// Beside `anchor`, on whichever side has room.
  void note(const std::vector<std::string>& lines, Point anchor, double gap) const;
  /// Whether there is anything to draw since `begin`.
  bool has_drawing() const;
  /// Into a framebuffer that has its top row first.
  void draw();

 private:
  ImGuiContext* context_;
  double ratio_;
};

}  // namespace sounder
