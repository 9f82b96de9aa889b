#pragma once

#include "core/state/store.h"
#include "views/figure/placement.h"

namespace sounder {

/// Turns one press, drag and release in a plot into commands. Positions are on screen.
class Gesture {
 public:
  /// With no `shape`, or in a plot that can't be brushed, the drag pans. Otherwise it moves the
  /// brush under `start` if `combine` replaces, and else draws a new one. With a `shape` in
  /// three dimensions, it turns the view.
  Gesture(Store& store, int view, std::shared_ptr<const Figure> figure, const Placement& placement,
          Point start, std::optional<Brush::Shape> shape, Combine combine, bool masking = false);

  /// Records one position of the pointer. This is quick enough to call for every mouse move.
  void drag_to(Point position);
  /// Puts the drag so far into the store. Throws UsageError if the brush can't be combined with the
  /// selection.
  void show();
  /// A release where the press was is a click, which chooses the cell there, and which the store
  /// can take back. Throws UsageError.
  void release();
  bool dragged() const { return dragging_; }

 private:
  /// The brush's vertex at a position. Along longitudes it stops at the edge, and doesn't wrap.
  Point vertex_at(Point position) const;
  /// A brush on a range stores its ends in x, whichever side of the plot it lies along.
  Point for_brush(Point point) const;

  Store& store_;
  int view_;
  std::shared_ptr<const Figure> figure_;
  Placement placement_;
  Point start_;
  /// The positions of a lasso's last vertex, and of the pointer.
  Point last_;
  Point position_;
  bool shown_ = true;
  bool dragging_ = false;
  bool turning_;
  Combine combine_;
  /// The figure's sweep or turn, or the move of the handle or the grip that was grabbed.
  std::function<Command(Point)> own_drag_;
  bool grabbed_ = false;
  std::optional<Brush> drawn_;
  /// The brush that is being moved, as its selection's id and the index of its step.
  std::optional<std::pair<int, std::size_t>> moved_;
};

/// The topmost brush of a visible selection that holds a point of the figure's coordinates.
std::optional<std::pair<int, std::size_t>> brush_at(const Document& document, const Figure& figure,
                                                    Point point);

/// The handle at a position on screen, or null.
const Handle* handle_at(const Figure& figure, const Placement& placement, Point position);

/// The topmost grip there, or null.
const Grip* grip_at(const Figure& figure, const Placement& placement, Point position);

/// Scales the window by `factor` round a point on screen.
Command zoom(int view, const Figure& figure, const Placement& placement, Point about,
             double factor);

}  // namespace sounder
