#include "views/draw/lettering.h"

#include <QFontMetricsF>
#include <QPaintEngine>

#include <algorithm>
#include <cmath>
#include <map>

namespace sounder {
namespace {

/// Comes before the hexadecimal UTF-8 of a line of text.
constexpr QByteArrayView kCodedLine = "SounderCodedLine";

}  // namespace

void set_font(QPainter& painter, int size, bool bold) {
  QFont font = painter.font();
  font.setPixelSize(size);
  font.setWeight(bold ? QFont::DemiBold : QFont::Normal);
  painter.setFont(font);
}

QString printable(const std::string& words) {
  QString text = QString::fromStdString(words);
  for (QChar& c : text) {
    if (c < u' ' || c >= u'\ufffe') c = u' ';
  }
  return text;
}

double text_width(const QPainter& painter, const std::string& words) {
  // A frame measures much the same words as the last, and shaping them is slow.
  constexpr std::size_t kMostKept = 4096;
  thread_local std::map<std::tuple<std::string, int, int, int, QString, int>, double> widths;
  if (widths.size() > kMostKept) widths.clear();
  const QFont& font = painter.font();
  const auto [known, is_new] =
      widths.try_emplace({words, font.pixelSize(), font.weight(), font.hintingPreference(),
                          font.family(), painter.device()->logicalDpiY()});
  if (is_new)
    known->second = QFontMetricsF(font, painter.device()).horizontalAdvance(printable(words)) + 1;
  return known->second;
}

void draw_text(QPainter& painter, const QRectF& box, int alignment, const std::string& words,
               const QColor& color) {
  QString text = printable(words);
  if (text_width(painter, words) > box.width()) {
    text = QFontMetricsF(painter.font(), painter.device())
               .elidedText(text, Qt::ElideMiddle, box.width());
  }
  painter.setPen(color);
  draw_line(painter, box, alignment, text);
}

void draw_line(QPainter& painter, const QRectF& box, int alignment, const QString& text) {
  const auto needs_code = [&] {
    return std::ranges::any_of(text, [](QChar c) { return c > u'~'; }) ||
           text.startsWith(QLatin1String(kCodedLine));
  };
  if (painter.paintEngine()->type() != QPaintEngine::SVG || !needs_code()) {
    painter.drawText(box, alignment | Qt::AlignVCenter | Qt::TextSingleLine | Qt::TextDontClip,
                     text);
    return;
  }
  const QFontMetricsF metrics(painter.font(), painter.device());
  const double before = (alignment & Qt::AlignRight) != 0     ? 1
                        : (alignment & Qt::AlignHCenter) != 0 ? 0.5
                                                              : 0;
  const QPointF start(box.left() + before * (box.width() - metrics.horizontalAdvance(text)),
                      box.center().y() - metrics.height() / 2 + metrics.ascent());
  painter.drawText(start, QString::fromLatin1(kCodedLine.toByteArray() + text.toUtf8().toHex()));
}

QByteArray restore_svg_text(const QByteArray& svg) {
  const QByteArray mark = '>' + kCodedLine.toByteArray();
  QByteArray restored;
  qsizetype done = 0;
  for (qsizetype at = svg.indexOf(mark); at >= 0; at = svg.indexOf(mark, done)) {
    const qsizetype code = at + mark.size();
    restored += svg.sliced(done, at + 1 - done);
    done = svg.indexOf('<', code);
    restored +=
        QString(QByteArray::fromHex(svg.sliced(code, done - code))).toHtmlEscaped().toUtf8();
  }
  return restored + svg.sliced(done);
}

void draw_label(QPainter& painter, const QRectF& box, int alignment, const std::string& words,
                const QColor& color) {
  constexpr int kSmallest = 9;
  const QFont usual = painter.font();
  QFont font = usual;
  while (font.pixelSize() > kSmallest && text_width(painter, words) > box.width()) {
    font.setPixelSize(font.pixelSize() - 1);
    painter.setFont(font);
  }
  draw_text(painter, box, alignment, words, color);
  painter.setFont(usual);
}

void draw_turned(QPainter& painter, Point origin, const QRectF& box, int alignment,
                 const std::string& words, const QColor& color) {
  painter.save();
  painter.translate(std::round(origin.x), std::round(origin.y));
  painter.rotate(-90);
  draw_label(painter, box, alignment, words, color);
  painter.restore();
}

}  // namespace sounder
