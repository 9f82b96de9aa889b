#include "views/draw/draw_layers.h"

#include <QPainterPath>

#include "core/geo/map_pen.h"
#include "core/geo/rings.h"
#include "views/draw/draw_keys.h"
#include "views/draw/lettering.h"

namespace sounder {
namespace {

/// White or black, whichever contrasts with `color`, for the edge round a line or a label.
QColor casing_of(const QColor& color, int alpha) {
  return qGray(color.rgb()) < 170 ? QColor(255, 255, 255, alpha) : QColor(0, 0, 0, alpha);
}

void draw_lines(Canvas& canvas, const Drawing::Lines& own, const Placement& placement) {
  // The clipping box is slightly larger than the plot, to keep lines on the plot's edges.
  const MapWindow box = placement.plot.box(0.01);
  std::vector<Polyline> parts;
  for (const Polyline& line : own.lines) {
    const Polyline drawn = placement.line_on_screen(line);
    if (drawn.size() == 1 && box.holds(drawn[0])) parts.push_back(drawn);
    for (Polyline& part : parts_within(drawn, box)) {
      if (!own.is_dashed)
        parts.push_back(std::move(part));
      else
        std::ranges::move(dashes_of(part, 4, 2.5), std::back_inserter(parts));
    }
  }
  const QColor color = to_color(own.color);
  for (std::size_t n = 0; own.is_cased && n < parts.size(); ++n)
    canvas.stroke(parts[n], casing_of(color, 105), own.width + (parts[n].size() == 1 ? 0.5 : 1.1));
  std::vector<Polyline> heads;
  for (const Polyline& head : own.heads) {
    Polyline drawn = placement.line_on_screen(head);
    if (!std::ranges::all_of(drawn, [&](Point at) { return box.holds(at); })) continue;
    heads.push_back(drawn);
    drawn.push_back(drawn.front());
    if (own.is_cased) canvas.stroke(drawn, casing_of(color, 105), 1.1);
  }
  for (const Polyline& part : parts) canvas.stroke(part, color, own.width);
  for (const Polyline& head : heads) canvas.fill_convex(head, color);
}

void draw_layer_label(QPainter& painter, const Drawing::Label& label, const Placement& placement,
                      const Theme& theme) {
  const Point at = placement.to_screen(label.at);
  const MapWindow plot = placement.plot.box(0.5);
  if (!plot.holds(at)) return;
  set_font(painter, label.size);
  QRectF box(0, 0, text_width(painter, label.text) + 2, label.size + 1);
  QPointF middle(at.x + label.away.x * (box.width() / 2 + 3),
                 at.y + label.away.y * (box.height() / 2 + 3));
  if (label.color != 0 && label.angle == 0) {
    const auto within = [](double own, double half, double low, double high) {
      return std::max(low + half, std::min(own, high - half));
    };
    middle = {within(middle.x(), box.width() / 2 + 2, plot.x0, plot.x1),
              within(middle.y(), box.height() / 2 + 2, plot.y0, plot.y1)};
  }
  box.moveCenter({});
  painter.save();
  painter.translate(middle);
  painter.rotate(label.angle);
  const QColor ink = label.color != 0 ? to_color(label.color) : theme.ink;
  if (label.color != 0) {
    painter.setPen(Qt::NoPen);
    painter.setBrush(casing_of(ink, 185));
    painter.drawRoundedRect(box, 2, 2);
  }
  draw_text(painter, box, Qt::AlignHCenter, label.text, ink);
  painter.restore();
}

/// Draws a key's sample, such as a line or an arrow, from `at` to the right.
void draw_sample(Canvas& canvas, const Drawing::Key& key, Point at, const Theme& theme) {
  using Sample = Drawing::Key::Sample;
  const QColor color = key.color == kLayerInk ? theme.ink : to_color(key.color);
  const Point end{at.x + key.length, at.y};
  // A sample that is about as bright as the paper gets a grey patch behind it.
  if (std::abs(qGray(color.rgb()) - qGray(theme.paper.rgb())) < 60)
    canvas.painter().fillRect(QRectF(at.x - 2, at.y - 6, key.length + 4, 12), theme.faint_ink);
  if (key.sample == Sample::line) return canvas.stroke({at, end}, color, key.width);
  if (key.sample == Sample::dot) return canvas.stroke({{at.x + key.length / 2, at.y}}, color, 2);
  if (key.sample == Sample::arrow) {
    const auto [shaft, head] = arrow_between(at, end, key.width);
    canvas.stroke(shaft, color, key.width);
    return canvas.fill_convex(head, color);
  }
  const MapWindow box{at.x, end.x, at.y - 5, at.y + 5};
  for (int n = -1; n < 4; ++n) {
    const double x = at.x + 6 * n + 3;
    for (const double side : {-1.0, 1.0}) {
      if (key.sample == Sample::dots && n >= 0 && n < 3)
        canvas.stroke({{x, at.y + 2.5 * side}}, color, key.width);
      if (key.sample != Sample::crossed &&
          key.sample != (side < 0 ? Sample::rising : Sample::falling))
        continue;
      for (const Polyline& part :
           parts_within({{x - 5, at.y - 5 * side}, {x + 5, at.y + 5 * side}}, box))
        canvas.stroke(part, color, key.width);
    }
  }
}

}  // namespace

void fill_rings(QPainter& painter, const std::vector<Polyline>& rings, const Placement& placement,
                const QColor& color) {
  QPainterPath path;
  for (const Polyline& ring : rings) {
    QPolygonF corners;
    for (const Point at : ring_within(placement.line_on_screen(ring), placement.plot.box()))
      corners.append({at.x, at.y});
    path.addPolygon(corners);
  }
  painter.fillPath(path, color);
}

void draw_drawing(Canvas& canvas, const Drawing& drawing, const Placement& placement,
                  const Theme& theme) {
  if (!drawing.fills.empty()) canvas.flush_lines();
  for (const auto& [rings, color] : drawing.fills)
    fill_rings(canvas.painter(), rings, placement, color != 0 ? to_color(color) : theme.land);
  for (const Drawing::Lines& own : drawing.lines) draw_lines(canvas, own, placement);
  if (!drawing.labels.empty()) canvas.flush_lines();
  for (const Drawing::Label& label : drawing.labels)
    draw_layer_label(canvas.painter(), label, placement, theme);
}

void draw_layer_keys(Canvas& canvas, const Figure& figure, const Placement& placement,
                     const FigureSize& size, const Theme& theme) {
  QPainter& painter = canvas.painter();
  set_font(painter, 11);
  double in_one_row = 0;
  for (const double width : figure.key_widths) in_one_row += width + kKeyGap;
  const double left =
      std::min(placement.plot.x, std::max(figure.margins.left, size.width - in_one_row));
  Point at{left, placement.plot.bottom() + figure.margins.bottom - kKeyRow * figure.key_rows + 5};
  int rows_left = figure.key_rows - 1;
  for (const Figure::Stacked& own : figure.drawings) {
    if (!own.drawing->key) continue;
    const Drawing::Key& key = *own.drawing->key;
    const double width = key.length + 6 + text_width(painter, key.text);
    if (at.x > left && at.x + width > size.width - 4 && rows_left-- > 0)
      at = {left, at.y + kKeyRow};
    draw_sample(canvas, key, at, theme);
    const double start = at.x + key.length + 6;
    draw_text(painter, {start, at.y - kLine / 2, std::max(size.width - 4 - start, 0.0), kLine},
              Qt::AlignLeft, key.text, theme.ink);
    at.x += width + kKeyGap;
  }
}

}  // namespace sounder
