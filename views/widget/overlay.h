#pragma once

#include <QColor>

#include "views/figure/placement.h"

struct ImGuiContext;

namespace sounder {

/// A view's Dear ImGui layer: boxes of text, and smooth lines, which need no multisampling this
/// way. It is made, used and destroyed with its OpenGL context current. Lengths are in points.
class Overlay {
 public:
  explicit Overlay(double ratio);
  ~Overlay();
  Overlay(const Overlay&) = delete;
  Overlay& operator=(const Overlay&) = delete;

  /// The pixels to a point that its lettering was made for.
  double ratio() const { return ratio_; }

  void begin(const FigureSize& size);
  /// A line of one point is a dot.
  void stroke(const Polyline& line, const QColor& color, double width) const;
  /// Beside `anchor`, on whichever side has room.
  void note(const char* name, const std::vector<std::string>& lines, Point anchor,
            double gap) const;
  void draw();

 private:
  ImGuiContext* context_;
  double ratio_;
};

}  // namespace sounder
