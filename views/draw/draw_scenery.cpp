#include "views/draw/draw_scenery.h"

#include <QFontMetricsF>

#include "views/draw/draw_scales.h"
#include "views/draw/lettering.h"
#include "views/space/scenery.h"

namespace sounder {
namespace {

constexpr double kBoxTickLength = 4;
constexpr double kTextHeight = 13;

QPointF on_screen(const Placement& placement, Point at) {
  const Point p = placement.to_screen(at);
  return {p.x, p.y};
}

}  // namespace

void draw_panes(QPainter& painter, const Scenery& scenery, const Placement& placement,
                const Theme& theme) {
  QColor shade = theme.ground;
  shade.setAlpha(110);
  painter.save();
  painter.setPen(Qt::NoPen);
  painter.setBrush(shade);
  for (const Polyline& pane : scenery.panes) {
    QPolygonF corners;
    for (const Point& corner : pane) corners.append(on_screen(placement, corner));
    painter.drawPolygon(corners.intersected(to_qt(placement.plot)));
  }
  painter.restore();
}

void draw_edge_labels(Canvas& canvas, const Scenery& scenery, const Placement& placement,
                      const Theme& theme) {
  QPainter& painter = canvas.painter();
  std::vector<QRectF> taken;
  for (const EdgeLabel& label : scenery.labels) {
    const QPointF at = on_screen(placement, label.at);
    const QPointF away(label.away.x, label.away.y);
    QFont font = painter.font();
    font.setPixelSize(label.title_gap ? 12 : 11);
    font.setWeight(QFont::Normal);
    const QString text = printable(label.text);
    QRectF box(0, 0, QFontMetricsF(font, painter.device()).horizontalAdvance(text) + 2,
               kTextHeight);
    // The label's middle is moved out until the label's nearest corner clears the edge.
    const double clearance =
        (std::abs(away.x()) * box.width() + std::abs(away.y()) * kTextHeight) / 2;
    const QPointF middle = at + away * (label.title_gap ? *label.title_gap + kTextHeight / 2
                                                        : kBoxTickLength + 1 + clearance);
    if (!to_qt(placement.plot).contains(at) ||
        !to_qt(placement.plot).adjusted(-8, -8, 8, 8).contains(middle))
      continue;
    box.moveCenter(middle);
    if (!label.title_gap) {
      const QPointF tip = at + away * kBoxTickLength;
      canvas.stroke({{at.x(), at.y()}, {tip.x(), tip.y()}}, theme.faint_ink, 1);
      if (std::any_of(taken.begin(), taken.end(),
                      [&](const QRectF& r) { return r.intersects(box); }))
        continue;
      taken.push_back(box);
    }
    painter.save();
    painter.setFont(font);
    painter.setPen(theme.ink);
    painter.translate(std::round(middle.x()), std::round(middle.y()));
    if (label.title_gap) {
      const bool upright = std::abs(away.y()) < 1e-3;
      painter.rotate(upright ? -90 : -std::atan(away.x() / away.y()) / kDegree);
    }
    box.moveCenter({0, 0});
    draw_line(painter, box, Qt::AlignHCenter, text);
    painter.restore();
  }
}

}  // namespace sounder
