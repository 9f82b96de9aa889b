#include "views/draw/draw_figure.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "core/geo/map_pen.h"
#include "views/draw/draw_heading.h"
#include "views/draw/draw_keys.h"
#include "views/draw/draw_layers.h"
#include "views/draw/draw_scales.h"
#include "views/draw/draw_scenery.h"
#include "views/draw/figure_keys.h"
#include "views/draw/lettering.h"
#include "views/figure/brush_outlines.h"
#include "views/space/scenery.h"

namespace sounder {
namespace {

class PlotPainter {
 public:
  PlotPainter(Canvas& canvas, const Figure& figure, const Placement& placement, const Theme& theme)
      : canvas_(canvas),
        painter_(canvas.painter()),
        figure_(figure),
        placement_(placement),
        plot_(to_qt(placement.plot)),
        theme_(theme) {}

  void rasters() {
    const Point top_left = placement_.to_screen({figure_.window.x.low, figure_.window.y.high});
    const Point bottom_right = placement_.to_screen({figure_.window.x.high, figure_.window.y.low});
    for (const Raster& raster : figure_.rasters) {
      const QRectF clip = to_qt(placement_.rect(raster.place));
      QRectF target = clip;
      if (raster.place != Raster::Place::right)
        target.setCoords(top_left.x, target.top(), bottom_right.x, target.bottom());
      if (raster.place != Raster::Place::top)
        target.setCoords(target.left(), top_left.y, target.right(), bottom_right.y);
      canvas_.image(raster.image, target, clip);
    }
    if (figure_.scenery && figure_.scenery->stage) {
      const QRectF target(QPointF(top_left.x, top_left.y), QPointF(bottom_right.x, bottom_right.y));
      canvas_.stage(*figure_.scenery->stage, target, plot_);
      if (figure_.scenery->marks) canvas_.image(*figure_.scenery->marks, target, plot_);
    }
  }

  void curves(std::span<const Curve> all) {
    set_font(painter_, 10);
    QColor casing = theme_.paper;
    casing.setAlpha(110);
    for (const Curve& curve : all) {
      auto [color, width] = pen(curve.pen);
      if (curve.color != 0) color = to_color(curve.color);
      std::optional<Point> start;
      for (const Polyline& line : curve.lines) {
        for (const Polyline& part : visible_parts(line)) {
          if (curve.pen == Curve::Pen::dashed) {
            for (const Polyline& dash : dashes_of(part)) canvas_.stroke(dash, color, width);
          } else {
            // A wider line beneath the coast keeps it visible over colours as dark as itself.
            if (curve.pen == Curve::Pen::coast) canvas_.stroke(part, casing, 1.5);
            canvas_.stroke(part, color, width);
          }
          start = start.value_or(part.front());
        }
      }
      if (start && !curve.label.empty()) label_curve(curve, *start);
    }
  }

  /// The curves, the dots and the layers' drawings, in their order; and the marker.
  void layers() {
    std::span curves_left(figure_.curves);
    std::span dots_left(figure_.dots);
    const auto draw_up_to = [&](std::size_t curve_count, std::size_t dot_count) {
      const std::size_t kept_curves = figure_.curves.size() - curve_count;
      const std::size_t kept_dots = figure_.dots.size() - dot_count;
      curves(curves_left.first(curves_left.size() - kept_curves));
      dots(dots_left.first(dots_left.size() - kept_dots));
      curves_left = curves_left.last(kept_curves);
      dots_left = dots_left.last(kept_dots);
    };
    for (const Figure::Stacked& own : figure_.drawings) {
      draw_up_to(own.curves, own.dots);
      draw_drawing(canvas_, *own.drawing, placement_, theme_);
    }
    draw_up_to(figure_.curves.size(), figure_.dots.size());
    if (figure_.marker) cross(placement_.to_screen(*figure_.marker));
  }

  void dots(std::span<const Dots> groups) {
    constexpr double kRim = 0.7;
    constexpr double kWidthPerRadius = 1 / 1.5;  // as a canvas draws a dot
    for (const Dots& group : groups) {
      for (std::size_t ring = 0; ring <= group.rims.size(); ++ring) {
        const double radius = group.radius + kRim * static_cast<double>(group.rims.size() - ring);
        for (const auto& [point, color] : group.all) {
          const Point at = placement_.to_screen(point);
          if (!placement_.plot.contains(at)) continue;
          canvas_.stroke({at}, to_color(ring < group.rims.size() ? group.rims[ring] : color),
                         radius * kWidthPerRadius);
        }
      }
    }
  }

  void inscriptions() {
    set_font(painter_, 10);
    for (const auto& [point, words, ground] : figure_.inscriptions) {
      const Point at = placement_.to_screen(point);
      const double width = text_width(painter_, words);
      const QRectF box(at.x - width / 2, at.y - 4, width, 8);
      const QColor ink = qGray(to_color(ground).rgb()) < 135 ? Qt::white : Qt::black;
      if (plot_.contains(box))
        draw_text(painter_, box, Qt::AlignHCenter, words, ground == 0 ? theme_.faint_ink : ink);
    }
  }

  void brushes(const std::vector<Selection>& selections) {
    for (const Selection& selection : selections) {
      for (const Step& step : selection.steps) {
        const auto* brush = std::get_if<Brush>(&step.test);
        if (brush == nullptr || !selection.visible) continue;
        for (const Polyline& line : outlines_of(*brush, figure_, placement_.window)) {
          for (const Polyline& part : visible_parts(line)) {
            canvas_.stroke(part, theme_.paper, 3);
            canvas_.stroke(part, to_color(selection.color), 1.5);
          }
        }
      }
    }
  }

 private:
  std::pair<QColor, double> pen(Curve::Pen kind) const {
    switch (kind) {
      case Curve::Pen::data: return {theme_.data, 1.6};
      case Curve::Pen::ink:
      case Curve::Pen::dashed: return {theme_.ink, 1.6};
      case Curve::Pen::coast: return {theme_.coast, 0.6};
      case Curve::Pen::guide: return {theme_.guide, 0.7};
      case Curve::Pen::frame: return {Qt::black, 1.6};
      case Curve::Pen::mark: return {to_color(kMarkColor), 1.2};
      case Curve::Pen::halo: return {Qt::white, 2.8};
      default: return {theme_.faint_ink, 1};
    }
  }

  /// The line in screen coordinates, clipped to the plot, since Qt 6.4 doesn't clip in SVG.
  std::vector<Polyline> visible_parts(const Polyline& line) const {
    const Polyline drawn = placement_.line_on_screen(line);
    if (drawn.size() == 1 && placement_.plot.contains(drawn[0])) return {drawn};
    return parts_within(drawn, placement_.plot.box());
  }

  /// Writes a curve's label inside the plot, unless it would cover another label.
  void label_curve(const Curve& curve, Point at) {
    const std::string& label = curve.label;
    const bool is_mark = curve.pen == Curve::Pen::mark;
    QRectF box(0, 0, text_width(painter_, label) + 4, 12);
    box.moveCenter({at.x, at.y});
    if (is_mark) box.moveBottomLeft({at.x - 1, at.y - 2});  // clear of its own outline
    box.moveLeft(std::max(plot_.left() + 1, std::min(box.left(), plot_.right() - box.width() - 1)));
    box.moveTop(std::max(plot_.top() + 1, std::min(box.top(), plot_.bottom() - box.height() - 1)));
    if (std::ranges::any_of(taken_, [&](const QRectF& r) { return r.intersects(box); })) return;
    taken_.push_back(box);
    QColor backing = theme_.paper;
    backing.setAlpha(is_mark ? 255 : 190);
    painter_.fillRect(box, backing);
    draw_text(painter_, box, Qt::AlignHCenter, label, is_mark ? theme_.ink : theme_.faint_ink);
  }

  void cross(Point at) {
    if (!placement_.plot.contains(at)) return;
    for (const auto& [color, width] :
         {std::pair(QColor(Qt::white), 3.0), {QColor(Qt::black), 1.2}}) {
      canvas_.stroke({{at.x - 6, at.y}, {at.x + 6, at.y}}, color, width);
      canvas_.stroke({{at.x, at.y - 6}, {at.x, at.y + 6}}, color, width);
    }
  }

  Canvas& canvas_;
  QPainter& painter_;
  const Figure& figure_;
  const Placement& placement_;
  QRectF plot_;
  const Theme& theme_;
  /// The rectangles that the labels of curves already cover.
  std::vector<QRectF> taken_;
};

}  // namespace

void draw_figure(Canvas& canvas, const Figure& figure, const Placement& placement,
                 const FigureSize& size, const Theme& theme,
                 const std::vector<Selection>& selections, DrawOptions finish) {
  QPainter& painter = canvas.painter();
  const QRectF all(0, 0, size.width, size.height);
  const QRectF plot = to_qt(placement.plot);
  PlotPainter drawing(canvas, figure, placement, theme);
  const auto draw_backdrop = [&] {
    if (finish.paper) painter.fillRect(all, theme.paper);
    if (figure.scenery) {
      draw_panes(painter, *figure.scenery, placement, theme);
      drawing.curves(figure.scenery->behind);
    }
    if (figure.shaded && figure.x.ticks != Scale::Ticks::none) painter.fillRect(plot, theme.ground);
    if (!figure.ground.empty()) fill_rings(painter, {figure.ground}, placement, theme.ground);
    draw_scales(painter, figure, placement, size, theme);
    draw_layer_keys(canvas, figure, placement, size, theme);
    draw_title(painter, figure, placement.plot, size, theme, finish.counts);
  };
  const auto draw_marks = [&] {
    draw_areas(painter, figure, placement, theme);
    drawing.inscriptions();
    if (figure.cursor) drawing.curves(std::array{Curve{Curve::Pen::marker, {*figure.cursor}}});
    drawing.layers();
    if (figure.scenery) draw_edge_labels(canvas, *figure.scenery, placement, theme);
  };
  canvas.keep(
      Canvas::Part::backdrop, all, [&] { return backdrop_key(figure, placement, size, theme); },
      draw_backdrop);
  drawing.rasters();
  if (has_marks(figure)) {
    constexpr QMarginsF kOverhang(56, 20, 40, 24);
    canvas.keep(
        Canvas::Part::marks, figure.scenery ? all : plot + kOverhang,
        [&] { return marks_key(figure, placement, theme); }, draw_marks);
  }
  drawing.brushes(selections);
  draw_keys(canvas, figure, placement, size, theme);
  draw_heading(painter, figure, placement.plot, size, theme, finish.counts);
  if (const Figure* below = figure.below.get()) {
    const Placement where = place(*below, size, {}, 0);
    PlotPainter lower(canvas, *below, where, theme);
    lower.layers();
    draw_scales(canvas.painter(), *below, where, size, theme);
    draw_title(canvas.painter(), *below, where.plot, size, theme, true);
    draw_heading(canvas.painter(), *below, where.plot, size, theme, true);
  }
}

std::vector<const Image*> images_of(const Figure& figure) {
  std::vector<const Image*> images(figure.rasters.size());
  std::ranges::transform(figure.rasters, images.begin(),
                         [](const Raster& own) { return &own.image; });
  if (figure.scenery && figure.scenery->stage && figure.scenery->marks)
    images.push_back(&*figure.scenery->marks);
  return images;
}

void draw_message(QPainter& painter, const FigureSize& size, const Theme& theme,
                  const std::string& text) {
  const QRectF all(0, 0, size.width, size.height);
  painter.fillRect(all, theme.paper);
  set_font(painter, 13);
  painter.setPen(theme.faint_ink);
  painter.drawText(all.adjusted(24, 12, -24, -12), Qt::AlignCenter | Qt::TextWordWrap,
                   QString::fromStdString(text));
}

}  // namespace sounder
