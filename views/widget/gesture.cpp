#include "views/widget/gesture.h"

#include <cmath>

#include "core/state/commands.h"
#include "views/figure/brush_outlines.h"
#include "views/space/scenery.h"

namespace sounder {
namespace {

/// In points.
constexpr double kDragThreshold = 4;
constexpr double kVertexSpacing = 3;
constexpr double kDegreesPerPoint = 0.4;

double distance(Point a, Point b) { return std::hypot(a.x - b.x, a.y - b.y); }

}  // namespace

Gesture::Gesture(Store& store, int view, std::shared_ptr<const Figure> figure,
                 const Placement& placement, Point start, std::optional<Brush::Shape> shape,
                 Combine combine, bool masking)
    : store_(store),
      view_(view),
      figure_(std::move(figure)),
      placement_(placement),
      start_(start),
      last_(start),
      turning_(shape && figure_->scenery),
      combine_(combine) {
  const Grip* grip = grip_at(*figure_, placement, start);
  if (grip != nullptr || (!shape && figure_->turn)) {
    const Point from = placement.to_data(start);
    grabbed_ = true;
    own_drag_ = std::bind_front(figure_->turn, from);
    if (grip == nullptr) return;
    own_drag_ = [own = *grip, from](Point to) {
      return own.move({own.at.x + to.x - from.x, own.at.y + to.y - from.y});
    };
    return;
  }
  if (shape && figure_->sweep && placement.plot.contains(start)) {
    masking = masking && figure_->mask;
    const Handle* handle = masking ? nullptr : handle_at(*figure_, placement, start);
    grabbed_ = handle != nullptr;
    const auto& sweep = masking ? figure_->mask : figure_->sweep;
    own_drag_ = grabbed_ ? handle->move : std::bind_front(sweep, placement.to_data(start));
  }
  if (!shape || !figure_->takes_brushes()) return;
  const Point point = placement.to_data(start);
  if (combine == Combine::replace) moved_ = brush_at(store.document(), *figure_, point);
  if (moved_) return;
  if (figure_->brushes_range) {
    drawn_ = Brush{
        Brush::Shape::box, figure_->x.expression + figure_->y.expression, "", {vertex_at(start)}};
    return;
  }
  drawn_ = Brush{*shape,
                 figure_->x.expression,
                 figure_->y.expression,
                 {vertex_at(start)},
                 figure_->brush_map()};
}

Point Gesture::vertex_at(Point position) const {
  const auto within_a_turn = [](double at, const Interval& seen) {
    const double middle = (seen.low + seen.high) / 2;
    const double reach = std::max(180.0, std::abs(seen.span()) / 2);
    return std::clamp(at, middle - reach, middle + reach);
  };
  Point at = placement_.to_data(position);
  if (figure_->x.is_circle) at.x = within_a_turn(at.x, placement_.window.x);
  if (figure_->y.is_circle) at.y = within_a_turn(at.y, placement_.window.y);
  return for_brush(at);
}

Point Gesture::for_brush(Point point) const {
  if (!figure_->brushes_range) return point;
  return {figure_->x.expression.empty() ? point.y : point.x, 0};
}

void Gesture::drag_to(Point position) {
  if (!dragging_ && distance(position, start_) < kDragThreshold) return;
  if (!dragging_ && moved_) store_.apply(commands::activate_selection(moved_->first));
  dragging_ = true;
  if (drawn_) {
    const bool lasso = drawn_->shape == Brush::Shape::lasso;
    if (lasso && distance(position, last_) < kVertexSpacing) return;
    if (!lasso) drawn_->points.resize(1);
    drawn_->points.push_back(vertex_at(position));
    last_ = position;
  }
  position_ = position;
  shown_ = false;
}

void Gesture::show() {
  if (std::exchange(shown_, true)) return;
  const Point from = placement_.to_data(start_);
  const Point to = placement_.to_data(position_);
  const Point by{to.x - from.x, to.y - from.y};
  if (turning_) {
    const Scenery& scenery = *figure_->scenery;
    const Orbit orbit{
        std::remainder(scenery.orbit.azimuth - kDegreesPerPoint * (position_.x - start_.x), 360),
        std::clamp(scenery.orbit.elevation + kDegreesPerPoint * (position_.y - start_.y), -90.0,
                   90.0)};
    store_.apply(
        commands::set_orbit(view_, orbit, {figure_->coordinates(), scenery.window_from(orbit)}));
  } else if (own_drag_) {
    store_.preview(own_drag_(to));
  } else if (moved_) {
    store_.preview(commands::move_brush(moved_->first, moved_->second, for_brush(by)));
  } else if (drawn_) {
    store_.preview(commands::select({combine_, *drawn_}));
  } else {
    const auto [x, y] = placement_.window;
    const Window window{{x.low - by.x, x.high - by.x}, {y.low - by.y, y.high - by.y}};
    store_.apply(commands::set_camera(view_, Camera{figure_->coordinates(), window}));
  }
}

void Gesture::release() {
  show();
  store_.commit();
  if (dragging_) return;
  const Point at = placement_.to_data(start_);
  store_.tentatively([&] {
    if (own_drag_ && !grabbed_) store_.apply(own_drag_(at));
    if (figure_->pick) store_.apply(commands::go_to(figure_->pick(at)));
    if (!figure_->click || !placement_.plot.contains(start_)) return;
    if (const std::optional<Command> command = figure_->click(at)) store_.apply(*command);
  });
}

std::optional<std::pair<int, std::size_t>> brush_at(const Document& document, const Figure& figure,
                                                    Point point) {
  std::optional<std::pair<int, std::size_t>> found;
  for (const Selection& selection : document.selections) {
    for (std::size_t s = 0; selection.visible && s < selection.steps.size(); ++s) {
      const auto* brush = std::get_if<Brush>(&selection.steps[s].test);
      if (brush != nullptr && can_grab(*brush, figure, point)) found = {selection.id, s};
    }
    // While the active selection is empty, a drag draws a new brush, even over another's brush.
    if (selection.id == document.active && selection.steps.empty()) return std::nullopt;
  }
  return found;
}

const Handle* handle_at(const Figure& figure, const Placement& placement, Point position) {
  const Handle* nearest = nullptr;
  double least = kDragThreshold + 1;
  for (const Handle& handle : figure.handles) {
    const double apart = std::abs(placement.to_screen({handle.x, 0}).x - position.x);
    if (apart >= least) continue;
    least = apart;
    nearest = &handle;
  }
  return nearest;
}

const Grip* grip_at(const Figure& figure, const Placement& placement, Point position) {
  const Grip* found = nullptr;
  for (const Grip& grip : figure.grips) {
    if (distance(placement.to_screen(grip.at), position) < (grip.is_drawn ? 7 : 12)) found = &grip;
  }
  return found;
}

Command zoom(int view, const Figure& figure, const Placement& placement, Point about,
             double factor) {
  const auto scaled = [&](const Interval& side, double fixed, const Interval& extent) {
    const Interval next{fixed + (side.low - fixed) * factor, fixed + (side.high - fixed) * factor};
    // Neither so far out that the data is lost, nor beyond the digits of a double.
    const double span = std::abs(next.span());
    return span > 100 * std::abs(extent.span()) ||
                   span < 1e-9 * (std::abs(fixed) + std::abs(extent.span()))
               ? side
               : next;
  };
  const Point fixed = placement.to_data(about);
  Window window{scaled(placement.window.x, fixed.x, figure.extent.x),
                scaled(placement.window.y, fixed.y, figure.extent.y)};
  if (!figure.isotropic && !figure.scenery) {
    if (about.y > placement.plot.bottom()) window.y = placement.window.y;
    if (about.x < placement.plot.x) window.x = placement.window.x;
  }
  return commands::set_camera(view, Camera{figure.coordinates(), window});
}

}  // namespace sounder
