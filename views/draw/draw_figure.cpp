#include "views/draw/draw_figure.h"

#include <cmath>

#include "core/geo/map_pen.h"
#include "views/draw/draw_heading.h"
#include "views/draw/draw_keys.h"
#include "views/draw/draw_scales.h"
#include "views/draw/draw_scenery.h"
#include "views/draw/lettering.h"
#include "views/figure/brush_outlines.h"
#include "views/space/scenery.h"

namespace sounder {
namespace {

class Drawing {
 public:
  Drawing(Canvas& canvas, const Figure& figure, const Placement& placement, const Theme& theme)
      : canvas_(canvas),
        painter_(canvas.painter()),
        figure_(figure),
        placement_(placement),
        plot_(to_qt(placement.plot)),
        theme_(theme) {}

  void rasters() {
    if (figure_.shaded && figure_.x.ticks != Scale::Ticks::none)
      painter_.fillRect(plot_, theme_.ground);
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
    }
  }

  void curves(const std::vector<Curve>& all) {
    set_font(painter_, 10);
    std::vector<QRectF> taken;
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
            // So that a coast shows over colours as dark as itself.
            if (curve.pen == Curve::Pen::coast) canvas_.stroke(part, casing, 1.5);
            canvas_.stroke(part, color, width);
          }
          start = start.value_or(part.front());
        }
      }
      if (start && !curve.label.empty()) label_curve(curve, *start, taken);
    }
    if (figure_.marker) cross(placement_.to_screen(*figure_.marker));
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

  /// On screen, cut to the plot. SVG has no clipping of its own in Qt 6.4.
  std::vector<Polyline> visible_parts(const Polyline& line) const {
    const Rect& plot = placement_.plot;
    std::vector<Polyline> parts;
    if (line.size() == 1 && plot.contains(placement_.to_screen(line[0]))) {
      parts.push_back({placement_.to_screen(line[0])});
    }
    for (std::size_t i = 1; i < line.size(); ++i) {
      Point from = placement_.to_screen(line[i - 1]);
      Point to = placement_.to_screen(line[i]);
      const bool finite = std::isfinite(from.x + from.y + to.x + to.y);
      if (!finite || from == to || !clip(from, to, {plot.x, plot.right(), plot.y, plot.bottom()}))
        continue;
      if (parts.empty() || parts.back().back() != from) parts.push_back({from});
      parts.back().push_back(to);
    }
    return parts;
  }

  /// Inside the plot, unless it would cover another label.
  void label_curve(const Curve& curve, Point at, std::vector<QRectF>& taken) {
    const std::string& label = curve.label;
    const bool is_mark = curve.pen == Curve::Pen::mark;
    QRectF box(0, 0, text_width(painter_, label) + 4, 12);
    box.moveCenter({at.x, at.y});
    if (is_mark) box.moveBottomLeft({at.x - 1, at.y - 2});  // clear of its own outline
    box.moveLeft(std::max(plot_.left() + 1, std::min(box.left(), plot_.right() - box.width() - 1)));
    box.moveTop(std::max(plot_.top() + 1, std::min(box.top(), plot_.bottom() - box.height() - 1)));
    if (std::any_of(taken.begin(), taken.end(), [&](const QRectF& r) { return r.intersects(box); }))
      return;
    taken.push_back(box);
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
};

}  // namespace

void draw_figure(Canvas& canvas, const Figure& figure, const Placement& placement,
                 const FigureSize& size, const Theme& theme,
                 const std::vector<Selection>& selections, Finish finish) {
  if (finish.paper) canvas.painter().fillRect(QRectF(0, 0, size.width, size.height), theme.paper);
  Drawing drawing(canvas, figure, placement, theme);
  if (figure.scenery) {
    draw_panes(canvas.painter(), *figure.scenery, placement, theme);
    drawing.curves(figure.scenery->behind);
  }
  drawing.rasters();
  draw_areas(canvas.painter(), figure, placement, theme);
  drawing.inscriptions();
  drawing.curves(figure.curves);
  if (figure.scenery) draw_edge_labels(canvas, *figure.scenery, placement, theme);
  drawing.brushes(selections);
  draw_keys(canvas, figure, placement, theme);
  draw_scales(canvas.painter(), figure, placement, size, theme);
  draw_heading(canvas.painter(), figure, placement.plot, size, theme, finish.counts);
  if (const Figure* below = figure.below.get()) {
    const Placement where = place(*below, size, {}, 0);
    Drawing lower(canvas, *below, where, theme);
    lower.curves(below->curves);
    draw_scales(canvas.painter(), *below, where, size, theme);
    draw_heading(canvas.painter(), *below, where.plot, size, theme, true);
  }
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
