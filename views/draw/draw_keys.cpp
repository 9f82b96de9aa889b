#include "views/draw/draw_keys.h"

#include <cmath>

#include "views/draw/draw_scales.h"
#include "views/draw/lettering.h"

namespace sounder {
namespace {

constexpr double kRow = kLegendRow;
constexpr double kSample = 16;

void draw_mark(Canvas& canvas, const Mark& mark, Point at, const Rect& plot) {
  constexpr int kSides = 20;
  constexpr double kRadius = 4.5;
  Polyline ring(kSides + 1);
  for (int i = 0; i <= kSides; ++i) {
    const double angle = 2 * M_PI * i / kSides;
    ring[i] = {at.x + kRadius * std::cos(angle), at.y + kRadius * std::sin(angle)};
  }
  const QColor color = to_color(mark.color);
  canvas.stroke(ring, Qt::white, 4);
  canvas.stroke(ring, color, 2.2);
  const double width = 4 + 6.5 * static_cast<double>(mark.label.size());
  const double left = at.x + 8 + width < plot.right() ? at.x + 8 : at.x - 8 - width;
  const QRectF tag(left, std::max(plot.y, std::min(at.y - 6, plot.bottom() - 12)), width, 12);
  canvas.painter().fillRect(tag.adjusted(-1, -1, 1, 1), Qt::white);
  canvas.painter().fillRect(tag, color);
  draw_label(canvas.painter(), tag, Qt::AlignHCenter, mark.label,
             qGray(color.rgb()) < 150 ? Qt::white : Qt::black);
}

/// On screen the legend has one column, and says how many entries are left out.
void draw_legend(Canvas& canvas, const Figure& figure, const Rect& plot, const FigureSize& size,
                 const Theme& theme) {
  const std::size_t count = figure.legend.size();
  if (count == 0) return;
  const std::size_t columns = size.on_paper ? legend_columns(figure, size) : 1;
  const std::size_t rows =
      size.on_paper ? (count + columns - 1) / columns
                    : static_cast<std::size_t>((plot.height + figure.margins.bottom - 6) / kRow);
  const double top =
      size.on_paper ? std::min(plot.y, size.height - 4 - static_cast<double>(rows) * kRow) : plot.y;
  const double width = (figure.margins.right - 10) / static_cast<double>(columns);
  for (std::size_t n = 0; n < std::min(rows * columns, count); ++n) {
    const LegendEntry& entry = figure.legend[n];
    const std::size_t column = n / rows;
    const double left = plot.right() + 8 + static_cast<double>(column) * width;
    const QRectF box(left + kSample + 4, top + static_cast<double>(n % rows) * kRow,
                     width - kSample - 4, kRow);
    if (n + 1 == rows * columns && n + 1 < count) {
      draw_label(canvas.painter(), box, Qt::AlignLeft, std::to_string(count - n) + " more",
                 theme.faint_ink);
      break;
    }
    const QColor color = entry.color != 0 ? to_color(entry.color) : theme.ink;
    const Polyline line{{left, box.center().y()}, {left + kSample, box.center().y()}};
    if (!entry.pen) {
      canvas.painter().fillRect(QRectF(left + 2, box.top() + 2, kSample - 4, kRow - 4), color);
    } else {
      for (const Polyline& part :
           entry.pen == Curve::Pen::dashed ? dashes_of(line) : std::vector(1, line))
        canvas.stroke(part, color, 2);
    }
    (size.on_paper ? draw_text : draw_label)(canvas.painter(), box, Qt::AlignLeft, entry.text,
                                             theme.ink);
  }
}

void draw_notes(QPainter& painter, const Figure& figure, const Rect& plot, const Theme& theme) {
  constexpr double kKey = 11;
  QColor backing = theme.paper;
  backing.setAlpha(215);
  // The notes go to the bottom of a plot with dots, since the top is crowded with observations near
  // the surface and with the labels of density lines.
  const double height = kRow * static_cast<double>(figure.notes.size());
  const double top = figure.dots.empty() ? plot.y : std::max(plot.y, plot.bottom() - height - 8);
  QRectF row(plot.x + 4, top + 4, 0, kRow);
  for (const LegendEntry& note : figure.notes) {
    if (row.bottom() > plot.bottom()) break;
    const double key = note.color != 0 ? kKey : 0;
    row.setWidth(std::min(text_width(painter, note.text) + key + 8, plot.width - 8));
    painter.fillRect(row, backing);
    if (note.color != 0)
      painter.fillRect(QRectF(row.left() + 3, row.center().y() - 4, 8, 8), to_color(note.color));
    draw_label(painter, row.adjusted(3 + key, 0, -2, 0), Qt::AlignLeft, note.text, theme.ink);
    row.translate(0, kRow);
  }
}

}  // namespace

std::vector<Polyline> dashes_of(const Polyline& line, double dash, double gap) {
  std::vector<Polyline> dashes{{line.front()}};
  bool inked = true;
  double left = dash;
  for (std::size_t i = 1; i < line.size(); ++i) {
    const double length = std::hypot(line[i].x - line[i - 1].x, line[i].y - line[i - 1].y);
    while (left < length) {
      const Point at{std::lerp(line[i - 1].x, line[i].x, left / length),
                     std::lerp(line[i - 1].y, line[i].y, left / length)};
      if (!inked) dashes.emplace_back();
      dashes.back().push_back(at);
      inked = !inked;
      left += inked ? dash : gap;
    }
    left -= length;
    if (inked) dashes.back().push_back(line[i]);
  }
  return dashes;
}

void draw_areas(QPainter& painter, const Figure& figure, const Placement& placement,
                const Theme& theme) {
  const Rect& plot = placement.plot;
  painter.save();
  painter.setPen(Qt::NoPen);
  for (const Area& area : figure.areas) {
    QPolygonF corners;
    for (const Point& corner : area.outline) {
      const Point at = placement.to_screen(corner);
      corners.append({at.x, at.y});
    }
    painter.setBrush(area.color != 0 ? to_color(area.color) : theme.ground);
    // The polygon is clipped here, since Qt 6.4 doesn't clip in SVG.
    const QRectF frame = to_qt(plot);
    painter.drawPolygon(frame.contains(corners.boundingRect()) ? corners
                                                               : corners.intersected(frame));
  }
  painter.restore();
}

void draw_keys(Canvas& canvas, const Figure& figure, const Placement& placement,
               const FigureSize& size, const Theme& theme) {
  const Rect& plot = placement.plot;
  set_font(canvas.painter(), 10);
  for (const Mark& mark : figure.marks) {
    const Point at = placement.to_screen(mark.at);
    if (plot.contains(at)) draw_mark(canvas, mark, at, plot);
  }
  for (const Handle& handle : figure.handles) {
    const double x = placement.to_screen({handle.x, 0}).x;
    if (!plot.contains({x, plot.y})) continue;
    canvas.painter().fillRect(QRectF(x - 3, plot.y, 6, 10),
                              handle.color != 0 ? to_color(handle.color) : theme.faint_ink);
  }
  for (const Grip& grip : figure.grips) {
    const Point at = placement.to_screen(grip.at);
    if (!grip.is_drawn || !plot.contains(at)) continue;
    canvas.stroke({at}, Qt::black, 2.6);
    canvas.stroke({at}, Qt::white, 1.9);
  }
  set_font(canvas.painter(), 11);
  draw_legend(canvas, figure, plot, size, theme);
  if (figure.notes.empty()) return;
  canvas.flush_lines();
  draw_notes(canvas.painter(), figure, plot, theme);
}

}  // namespace sounder
