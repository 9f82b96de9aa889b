#include "app/window/appearance.h"

#include <QApplication>
#include <QPalette>
#include <QSettings>

namespace sounder {
namespace {

QPalette palette_for(bool dark) {
  const Theme theme = dark ? Theme::dark() : Theme::light();
  const QColor window = dark ? QColor(40, 44, 51) : QColor(240, 242, 245);
  QPalette palette(dark ? QColor(54, 59, 68) : QColor(246, 247, 249), window);
  palette.setColor(QPalette::Base, theme.paper);
  palette.setColor(QPalette::Disabled, QPalette::Base, window);
  palette.setColor(QPalette::AlternateBase, dark ? QColor(33, 37, 43) : QColor(246, 248, 250));
  palette.setColor(QPalette::Highlight, dark ? QColor(52, 110, 184) : QColor(44, 116, 201));
  palette.setColor(QPalette::HighlightedText, Qt::white);
  palette.setColor(QPalette::PlaceholderText, theme.faint_ink);
  palette.setColor(QPalette::Link, theme.data);
  for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
    palette.setColor(role, theme.ink);
    palette.setColor(QPalette::Disabled, role,
                     dark ? QColor(110, 116, 126) : QColor(165, 170, 178));
  }
  return palette;
}

}  // namespace

Appearance saved_appearance() {
  return static_cast<Appearance>(std::clamp(QSettings().value("appearance").toInt(), 0, 2));
}

void apply_appearance(Appearance appearance, Workbench& bench) {
  static const bool system_is_dark =
      QApplication::palette().color(QPalette::Window).lightness() < 128;
  const bool dark =
      appearance == Appearance::system ? system_is_dark : appearance == Appearance::dark;
  QApplication::setStyle("Fusion");
  QApplication::setPalette(palette_for(dark));
  // The setting is written only if it changed, since waiting for the disk would slow every start.
  if (appearance != saved_appearance())
    QSettings().setValue("appearance", static_cast<int>(appearance));
  bench.prefer([&](Preferences& p) { p.theme = dark ? Theme::dark() : Theme::light(); });
}

}  // namespace sounder
