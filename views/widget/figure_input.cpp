// How a FigureWidget turns the mouse and the keys into commands.

#include <QMouseEvent>

#include <cmath>
#include <utility>

#include "core/base/error.h"
#include "core/geo/regrid/track.h"
#include "core/geo/sphere.h"
#include "core/state/commands.h"
#include "core/state/tracks.h"
#include "views/space/scenery.h"
#include "views/widget/figure_widget.h"

namespace sounder {
namespace {

Point to_point(const QPointF& p) { return {p.x(), p.y()}; }

Combine combine_for(Qt::KeyboardModifiers keys, Combine otherwise) {
  const bool shift = keys.testFlag(Qt::ShiftModifier);
  if (keys.testFlag(Qt::ControlModifier)) return shift ? Combine::intersect : Combine::subtract;
  return shift ? Combine::add : otherwise;
}

}  // namespace

void FigureWidget::mousePressEvent(QMouseEvent* event) {
  clicked_ = false;
  if (!figure_) retry();
  const Point at = to_point(event->position());
  if (!figure_ || gesture_) return;
  const Preferences& preferences = bench_.preferences();
  if (is_tracing() && event->button() == Qt::LeftButton) {
    const Point point = placement().to_data(at);
    if (placement().plot.contains(at) && figure_->place_at(point)) track_.push_back(point);
    return bench_.request_frame();
  }
  gesture_.emplace(bench_.store(), view_, figure_, placement(), at,
                   event->button() == Qt::LeftButton ? preferences.brush : std::nullopt,
                   combine_for(event->modifiers(), preferences.combine), preferences.masking);
  request_probe();
}

// Qt is told not to merge mouse moves, since a lasso needs them all. The slower work that they
// cause is done only once a frame.
void FigureWidget::mouseMoveEvent(QMouseEvent* event) {
  cursor_ = to_point(event->position());
  if (gesture_) gesture_->drag_to(*cursor_);
  bench_.before_frame(this, [this] { follow_pointer(); });
}

void FigureWidget::follow_pointer() {
  if (!gesture_ && !cursor_) return;
  if (!gesture_) {
    show_cursor();
    request_probe();
    const bool picks = figure_ && figure_->pick && placement().plot.contains(*cursor_);
    bench_.point_at(picks ? figure_->pick(placement().to_data(*cursor_))
                          : std::map<std::string, Index>());
    return;
  }
  try {
    gesture_->show();
  } catch (const UsageError& error) {
    abandon_gesture();
    bench_.report_error(error.what());
  }
}

void FigureWidget::mouseReleaseEvent(QMouseEvent* event) {
  if (!gesture_ || event->buttons() != Qt::NoButton) return;
  Gesture ended = *gesture_;
  gesture_.reset();
  clicked_ = !ended.dragged();
  try {
    ended.release();
  } catch (const UsageError& error) {
    abandon_gesture();
    bench_.report_error(error.what());
  }
  if (!figure_ || !figure_->scenery) return;
  ended.dragged() ? request_figure() : request_pick(to_point(event->position()));
}

void FigureWidget::request_pick(Point position) {
  using Indices = std::map<std::string, Index>;
  picks_.submit<Indices>(
      [scenery = figure_->scenery, at = placement().to_data(position)](Session&) -> Task<Indices> {
        co_return scenery->pick(at);
      },
      [this, dataset = shown_data_](const Outcome<Indices>& outcome) {
        if (clicked_ && outcome.value && dataset.lock() == bench_.document().main_data())
          bench_.apply(commands::go_to(*outcome.value));
      });
}

void FigureWidget::mouseDoubleClickEvent(QMouseEvent* event) {
  if (is_tracing()) return track_.size() > 1 ? end_track() : mousePressEvent(event);
  if (std::exchange(clicked_, false)) bench_.store().take_back();
  bench_.apply(commands::set_camera(view_, std::nullopt));
}

void FigureWidget::wheelEvent(QWheelEvent* event) {
  constexpr double kZoomPerNotch = 1.25;
  if (!figure_ || gesture_) return;
  bench_.apply(zoom(view_, *figure_, placement(), to_point(event->position()),
                    std::pow(kZoomPerNotch, -event->angleDelta().y() / 120.0)));
}

void FigureWidget::leaveEvent(QEvent* /*event*/) {
  cursor_.reset();
  request_probe();
  bench_.point_at({});
}

void FigureWidget::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Escape && gesture_) {
    abandon_gesture();
  } else if (is_tracing() && (event->key() == Qt::Key_Escape || event->key() == Qt::Key_Return ||
                              event->key() == Qt::Key_Enter)) {
    if (event->key() == Qt::Key_Escape) track_.clear();
    end_track();
  } else {
    SurfaceWidget::keyPressEvent(event);
  }
}

bool FigureWidget::is_tracing() const {
  return bench_.preferences().tracing && figure_ && figure_->place_at;
}

void FigureWidget::end_track() {
  GeoLine places;
  for (const Point at : std::exchange(track_, {})) {
    const std::optional<LonLat> place = figure_->place_at(at);
    if (place) places.push_back({wrap_longitude(place->longitude, -180), place->latitude});
  }
  bench_.prefer([](Preferences& own) { own.tracing = false; });
  if (places.size() > 1) bench_.apply(commands::add_section(view_, format_track(places)));
}

void FigureWidget::draw_track(Overlay& overlay, const Placement& where) const {
  const Polyline points = where.line_on_screen(track_);
  if (points.size() > 1) overlay.stroke(points, Qt::white, 3);
  if (points.size() > 1) overlay.stroke(points, to_color(kMarkColor), 1.6);
  for (const Point at : points) overlay.stroke({at}, to_color(kMarkColor), 2.4);
  overlay.note({"Click the track's points, and double-click the last"},
               {where.plot.x, where.plot.y}, 4);
}

void FigureWidget::abandon_gesture() {
  gesture_.reset();
  bench_.store().abandon();
  // Replaces the coarse figure that may have been drawn during the drag.
  request_figure();
}

void FigureWidget::show_cursor() {
  const Preferences& preferences = bench_.preferences();
  if (!figure_ || !placement().plot.contains(*cursor_)) {
    unsetCursor();
  } else if (!is_tracing() && grip_at(*figure_, placement(), *cursor_) != nullptr) {
    setCursor(Qt::SizeAllCursor);
  } else if (is_tracing() || (preferences.brush && preferences.masking && figure_->mask)) {
    setCursor(Qt::CrossCursor);
  } else if (preferences.brush && figure_->sweep) {
    setCursor(handle_at(*figure_, placement(), *cursor_) != nullptr ? Qt::SizeHorCursor
                                                                    : Qt::PointingHandCursor);
  } else if (!preferences.brush || !figure_->takes_brushes()) {
    setCursor(Qt::OpenHandCursor);
  } else {
    const bool movable = preferences.combine == Combine::replace &&
                         brush_at(bench_.document(), *figure_, placement().to_data(*cursor_));
    setCursor(movable ? Qt::SizeAllCursor : Qt::CrossCursor);
  }
}

}  // namespace sounder
