#pragma once

#include <QPainter>

#include "core/data/types.h"

namespace sounder {

/// The height of a line of text, in points.
constexpr double kLine = 16;

/// `size` is the font's height in the painter's pixels.
void set_font(QPainter& painter, int size, bool bold = false);
double text_width(const QPainter& painter, const std::string& words);

/// Draws one line, centred in the height of `box`, with subscripts and superscripts as `runs_of`
/// reads them. Text that is too long is elided in the middle on screen, and set smaller in a file.
void draw_text(QPainter& painter, const QRectF& box, int alignment, const std::string& words,
               const QColor& color);
/// Plain text, whole whatever its length, and with the painter's pen.
void draw_line(QPainter& painter, const QRectF& box, int alignment, const QString& text);
/// Qt splits text in an SVG wherever the script changes, as at a Greek letter. So `draw_line`
/// writes such text in hexadecimal there, and this function decodes it in the finished SVG.
QByteArray restore_svg_text(const QByteArray& svg);
/// As `draw_text`, but in slightly smaller letters if that makes it fit; in a file, in two lines.
void draw_label(QPainter& painter, const QRectF& box, int alignment, const std::string& words,
                const QColor& color);
/// A label that reads upwards. `box` is turned with it, round `origin`.
void draw_turned(QPainter& painter, Point origin, const QRectF& box, int alignment,
                 const std::string& words, const QColor& color);

/// The words on one line, and without the control characters that XML forbids.
QString printable(const std::string& words);

}  // namespace sounder
