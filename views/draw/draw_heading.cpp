#include "views/draw/draw_heading.h"

#include <utility>

#include "views/draw/lettering.h"
#include "views/figure/heading.h"

namespace sounder {
namespace {

/// The edges of the space for the heading's two lines.
struct HeadingBounds {
  double left;
  double top;
  double right;
};

HeadingBounds room_of_heading(const Figure& figure, const Rect& plot, const FigureSize& size) {
  // The label of a short colour bar reaches up beside the heading.
  return {std::min(plot.x, figure.margins.left), plot.y - figure.margins.top,
          figure.color_bar ? plot.right() + figure.margins.right - kLine - 7 : size.width - 4};
}

void draw_wrapped(QPainter& painter, const Figure& figure, const Rect& plot, const FigureSize& size,
                  const Theme& theme, bool counts) {
  const WrappedHeading heading(figure, size, counts);
  HeadingBounds room = room_of_heading(figure, plot, size);
  room.left = std::max(room.left, std::min(plot.x, size.width - 24 - heading.width()));
  double top = room.top + (heading.rows.empty() ? 21 : 5);
  set_font(painter, kTitleSize, true);
  for (const std::string& line : heading.title) {
    draw_label(painter, {room.left, top, size.width - 4 - room.left, kLine + 2}, Qt::AlignLeft,
               line, theme.ink);
    top += kTitleRow;
  }
  set_font(painter, 11);
  for (const std::vector<HeadingPart>& row : heading.rows) {
    double x = room.left;
    for (const auto& [words, key] : row) {
      if (key != 0)
        painter.fillRect(QRectF(std::exchange(x, x + kTallyKey), top + 6, 8, 8), to_color(key));
      draw_text(painter, {x, top + 2, size.width - 2 - x, kLine}, Qt::AlignLeft, words,
                key != 0 ? theme.ink : theme.faint_ink);
      x += text_width(painter, words) + kTallyGap;
    }
    top += kHeadingRow;
  }
}

}  // namespace

void draw_title(QPainter& painter, const Figure& figure, const Rect& plot, const FigureSize& size,
                const Theme& theme, bool counts) {
  if (size.on_paper) return draw_wrapped(painter, figure, plot, size, theme, counts);
  const auto [left, top, right] = room_of_heading(figure, plot, size);
  const bool one_line = !counts && figure.tallies.empty();
  set_font(painter, kTitleSize, true);
  draw_label(painter,
             {left, top + (one_line ? 21 : 5), std::max(right, size.width - 24) - left, kLine + 2},
             Qt::AlignLeft, figure.title, theme.ink);
}

void draw_heading(QPainter& painter, const Figure& figure, const Rect& plot, const FigureSize& size,
                  const Theme& theme, bool counts) {
  if (size.on_paper) return;
  const auto [left, top, right] = room_of_heading(figure, plot, size);
  const std::vector<HeadingPart> parts = heading_parts(figure, counts);
  set_font(painter, 11);
  const auto excess = [&, room = right - left] {
    double wanted = -kTallyGap;
    for (const auto& [words, key] : parts)
      wanted += text_width(painter, words) + kTallyGap + (key != 0 ? kTallyKey : 0);
    return wanted - room;
  };
  if (excess() > 0) set_font(painter, excess() > 0.08 * (right - left) ? 9 : 10);
  double x = left;
  for (const auto& [words, key] : parts) {
    if (x + 3 * kTallyKey > right) break;
    if (key != 0)
      painter.fillRect(QRectF(std::exchange(x, x + kTallyKey), top + 28, 8, 8), to_color(key));
    double width = text_width(painter, words);
    // A long summary is shortened to make room for the selections, to half the line at least.
    if (key == 0) width = std::min(width, std::max(width - excess(), (right - left) / 2));
    draw_text(painter, {x, top + 24, std::min(width, right - x), kLine}, Qt::AlignLeft, words,
              key != 0 ? theme.ink : theme.faint_ink);
    x += width + kTallyGap;
  }
  if (figure.remark.empty()) return;
  painter.setPen(theme.faint_ink);
  painter.drawText(QRectF(plot.x + 8, plot.y + 6, plot.width - 16, plot.height - 12),
                   Qt::AlignHCenter | Qt::AlignBottom | Qt::TextWordWrap, printable(figure.remark));
}

}  // namespace sounder
