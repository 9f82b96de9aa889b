#include "views/widget/icons.h"

#include <QGuiApplication>
#include <QIconEngine>
#include <QPainter>
#include <QPalette>
#include <QSvgRenderer>

#include "core/base/embedded.h"

namespace sounder {

const std::vector<EmbeddedFile>& icon_files();

namespace {

class TintedIcon final : public QIconEngine {
 public:
  explicit TintedIcon(QByteArray svg) : svg_(std::move(svg)) {}

  void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode,
             QIcon::State /*state*/) override {
    const auto group = mode == QIcon::Disabled ? QPalette::Disabled : QPalette::Active;
    const QColor ink = QGuiApplication::palette().color(group, QPalette::WindowText);
    QSvgRenderer(QByteArray(svg_).replace("currentColor", ink.name().toLatin1()))
        .render(painter, rect);
  }

  QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
    QPixmap pixels(size);
    pixels.fill(Qt::transparent);
    QPainter painter(&pixels);
    paint(&painter, pixels.rect(), mode, state);
    return pixels;
  }

  QIconEngine* clone() const override { return new TintedIcon(svg_); }

 private:
  QByteArray svg_;
};

}  // namespace

QIcon icon(const std::string& name) {
  return QIcon(new TintedIcon(text_of(icon_files(), "resources/icons/" + name + ".svg")));
}

}  // namespace sounder
