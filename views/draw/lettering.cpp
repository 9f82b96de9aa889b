#include "views/draw/lettering.h"

#include <QCoreApplication>
#include <QFontMetricsF>
#include <QPaintEngine>
#include <QStaticText>

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>

#include "views/figure/typesetting.h"

namespace sounder {
namespace {

/// Comes before the hexadecimal UTF-8 of a line of text.
constexpr QByteArrayView kCodedLine = "SounderCodedLine";

/// A cache of shaped texts, since each frame measures and draws much the same words as the last,
/// and shaping is slow.
template <class Shaped>
class ShapedTexts {
 public:
  template <class Shape>
  const Shaped& find(const QPainter& painter, const QString& text, Shape shape) {
    constexpr std::size_t kMostKept = 4096;
    if (kept_.size() > kMostKept) clear();
    const QFont& font = painter.font();
    const auto [known, is_new] = kept_.try_emplace(
        {text, font.pixelSize(), font.weight(), font.hintingPreference(), font.family(),
         painter.device()->logicalDpiY(), painter.device()->devicePixelRatioF()});
    if (is_new) known->second = shape();
    return known->second;
  }
  void clear() { kept_.clear(); }

 private:
  std::map<std::tuple<QString, int, int, int, QString, int, double>, Shaped> kept_;
};

/// Only for drawing in the window, since all calls share one cache without a lock.
const QStaticText& static_text(const QPainter& painter, const QString& text) {
  static ShapedTexts<QStaticText> lines;
  // The cached texts hold fonts, which must be destroyed before the application is.
  static std::once_flag first;
  std::call_once(first, [] { qAddPostRoutine([] { lines.clear(); }); });
  return lines.find(painter, text, [&] {
    QStaticText own(text);
    own.setTextFormat(Qt::PlainText);
    own.prepare(painter.combinedTransform(), painter.font());
    return own;
  });
}

/// The top left corner of a line of that size, which is centred in the box's height.
QPointF corner_in(const QRectF& box, int alignment, QSizeF size) {
  const double before = (alignment & Qt::AlignRight) != 0     ? 1
                        : (alignment & Qt::AlignHCenter) != 0 ? 0.5
                                                              : 0;
  return {box.left() + before * (box.width() - size.width()), box.center().y() - size.height() / 2};
}

bool is_on_screen(const QPainter& painter) {
  return painter.paintEngine()->type() == QPaintEngine::OpenGL2;
}

QFont script_font(QFont font) {
  font.setPixelSize(std::max(1, static_cast<int>(std::lround(font.pixelSize() * kScriptScale))));
  return font;
}

void draw_runs(QPainter& painter, const QRectF& box, int alignment, const std::string& words) {
  const QFont usual = painter.font();
  double x = corner_in(box, alignment, {text_width(painter, words) - 1, 0}).x();
  for (const auto& [text, rise] : runs_of(words)) {
    painter.setFont(rise == 0 ? usual : script_font(usual));
    const double lift = usual.pixelSize() * (rise > 0 ? 0.26 : rise < 0 ? -0.3 : 0);
    // SVG drops the spaces at the ends of a text.
    const QString own = printable(text);
    const QFontMetricsF metrics(painter.font(), painter.device());
    const double before = own.startsWith(u' ') ? metrics.horizontalAdvance(u' ') : 0;
    draw_line(painter, {x + before, box.top() - lift, box.width(), box.height()}, Qt::AlignLeft,
              own.trimmed());
    x += metrics.horizontalAdvance(own);
  }
  painter.setFont(usual);
}

/// Makes the font smaller, down to `smallest`, until the words fit.
void shrink_to_fit(QPainter& painter, const std::string& words, double width, int smallest) {
  QFont font = painter.font();
  while (font.pixelSize() > smallest && text_width(painter, words) > width) {
    font.setPixelSize(font.pixelSize() - 1);
    painter.setFont(font);
  }
}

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
  const QString text = printable(words);
  thread_local ShapedTexts<double> widths;
  return widths.find(painter, text, [&] {
    double width = 1;
    for (const auto& [part, rise] : runs_of(words)) {
      const QFont font = rise == 0 ? painter.font() : script_font(painter.font());
      width += QFontMetricsF(font, painter.device()).horizontalAdvance(printable(part));
    }
    return width;
  });
}

void draw_text(QPainter& painter, const QRectF& box, int alignment, const std::string& words,
               const QColor& color) {
  constexpr int kSmallestInPrint = 4;
  const QFont usual = painter.font();
  const bool overflows = text_width(painter, words) > box.width();
  if (overflows && !is_on_screen(painter))
    shrink_to_fit(painter, words, box.width(), kSmallestInPrint);
  painter.setPen(color);
  QString text = printable(words);
  if (overflows && is_on_screen(painter)) {
    text = QFontMetricsF(usual, painter.device()).elidedText(text, Qt::ElideMiddle, box.width());
  }
  text.contains(u'{') ? draw_runs(painter, box, alignment, text.toStdString())
                      : draw_line(painter, box, alignment, text);
  if (overflows) painter.setFont(usual);
}

void draw_line(QPainter& painter, const QRectF& box, int alignment, const QString& text) {
  if (is_on_screen(painter) && !painter.transform().isRotating()) {
    const QStaticText& line = static_text(painter, text);
    return painter.drawStaticText(corner_in(box, alignment, line.size()), line);
  }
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
  const QPointF start =
      corner_in(box, alignment, {metrics.horizontalAdvance(text), metrics.height()}) +
      QPointF(0, metrics.ascent());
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
  shrink_to_fit(painter, words, box.width(), kSmallest);
  std::vector<std::string> lines{words};
  if (!is_on_screen(painter) && text_width(painter, words) > box.width()) {
    // Looks for the narrowest wrapping into two lines, which makes them about equally long.
    for (int percent = 50; lines.size() != 2 && percent < 100; percent += 5)
      lines = wrapped_text(words, estimated_width(words, kSmallest) * percent / 100, kSmallest);
  }
  if (lines.size() != 2) lines = {words};
  double down = lines.size() == 2 ? -kSmallest / 2.0 : 0;
  for (const std::string& line : lines) {
    draw_text(painter, box.translated(0, down), alignment, line, color);
    down += kSmallest;
  }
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
