#include "views/volume/opacity_editor.h"

#include <QColorDialog>
#include <QMenu>
#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

#include "views/space/scenery.h"
#include "views/widget/figure_widget.h"

namespace sounder {
namespace {

using Stops = std::vector<OpacityStop>;

constexpr double kHandle = 4;
constexpr double kReach = 9;

class OpacityEditor final : public QWidget {
 public:
  OpacityEditor(ViewPanel& panel, Binding<Stops> dragged)
      : panel_(panel), dragged_(std::move(dragged)) {
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    setMinimumWidth(120);
    setToolTip(
        "Opacity along the colour bar, over the histogram of the values.\nDrag a point, or "
        "press anywhere for a new one. Right-click a point to colour or remove it.");
    panel.bench().observe(this, Topic::settings | Topic::figures, [this] { update(); });
  }

  QSize sizeHint() const override { return {320, 52}; }

 private:
  QRectF area() const {
    return QRectF(rect()).adjusted(kHandle + 1, kHandle + 1, -kHandle - 1, -kHandle - 1);
  }

  /// Height goes by the square root, since faint fogs differ most.
  QPointF place_of(double at, double opacity) const {
    return {area().left() + at * area().width(),
            area().bottom() - std::sqrt(opacity) * area().height()};
  }

  OpacityStop stop_at(QPointF place) const {
    const double height = std::clamp((area().bottom() - place.y()) / area().height(), 0.0, 1.0);
    return {std::clamp((place.x() - area().left()) / area().width(), 0.0, 1.0), height * height};
  }

  std::optional<std::size_t> nearest(QPointF place) const {
    std::optional<std::size_t> best;
    double reach = kReach;
    const Stops stops = dragged_.get();
    for (std::size_t s = 0; s < stops.size(); ++s) {
      const double distance = QLineF(place, place_of(stops[s].at, stops[s].opacity)).length();
      if (distance > reach) continue;
      best = s;
      reach = distance;
    }
    return best;
  }

  const Figure* figure() const {
    const Figure* own = panel_.figure_widget()->figure();
    return own != nullptr && own->scenery && !own->scenery->histogram.empty() ? own : nullptr;
  }

  QPolygonF curve(const Stops& stops) const {
    constexpr int kPieces = 12;
    QPolygonF line{place_of(0, stops.front().opacity)};
    for (std::size_t s = 0; s < stops.size(); ++s) {
      const OpacityStop& from = stops[s > 0 ? s - 1 : 0];
      for (int piece = 0; piece <= kPieces; ++piece) {
        const double share = 1.0 * piece / kPieces;
        line.append(place_of(std::lerp(from.at, stops[s].at, share),
                             std::lerp(from.opacity, stops[s].opacity, share)));
      }
    }
    line.append(place_of(1, stops.back().opacity));
    return line;
  }

  void draw_data(QPainter& painter, const Scenery& scenery, const QPolygonF& under,
                 QColor ink) const {
    QLinearGradient colors(area().topLeft(), area().topRight());
    for (int level = 0; level < kernel::kRampColors; level += 5) {
      colors.setColorAt(level / (kernel::kRampColors - 1.0),
                        to_color(figure()->color_bar->map->colors.at(level)));
    }
    painter.setPen(Qt::NoPen);
    painter.setBrush(colors);
    painter.drawPolygon(under);
    const auto& counts = scenery.histogram;
    const double most = std::max<double>(1, std::ranges::max(counts));
    QPolygonF bars{area().bottomLeft()};
    for (std::size_t b = 0; b < counts.size(); ++b) {
      for (const std::size_t edge : {b, b + 1})
        bars.append(place_of(1.0 * edge / counts.size(), counts[b] / most));
    }
    ink.setAlpha(56);
    painter.setBrush(ink);
    painter.drawPolygon(bars << area().bottomRight());
  }

  void paintEvent(QPaintEvent* /*event*/) override {
    const Theme& theme = panel_.bench().preferences().theme;
    const Stops stops = dragged_.get();
    const QPolygonF line = curve(stops);
    QPainter painter(this);
    painter.fillRect(area(), theme.paper);
    painter.setRenderHint(QPainter::Antialiasing);
    if (figure() != nullptr) {
      draw_data(painter, *figure()->scenery,
                QPolygonF(line) << area().bottomRight() << area().bottomLeft(), theme.ink);
    }
    painter.setPen(QPen(theme.ink, 1.2));
    painter.drawPolyline(line);
    for (const OpacityStop& stop : stops) {
      painter.setBrush(stop.color != 0 ? to_color(stop.color) : theme.paper);
      painter.drawEllipse(place_of(stop.at, stop.opacity), kHandle, kHandle);
    }
  }

  void mousePressEvent(QMouseEvent* event) override {
    if (event->button() != Qt::LeftButton) return;
    held_ = nearest(event->position());
    if (held_) return;
    Stops stops = dragged_.get();
    const OpacityStop fresh = stop_at(event->position());
    const auto after = std::find_if(stops.begin(), stops.end(),
                                    [&](const OpacityStop& s) { return s.at > fresh.at; });
    held_ = after - stops.begin();
    stops.insert(after, fresh);
    dragged_.set(stops);
  }

  void mouseMoveEvent(QMouseEvent* event) override {
    Stops stops = dragged_.get();
    if (!held_ || *held_ >= stops.size()) return;
    const std::size_t s = *held_;
    const OpacityStop wanted = stop_at(event->position());
    stops[s].at = std::clamp(wanted.at, s > 0 ? stops[s - 1].at : 0,
                             s + 1 < stops.size() ? stops[s + 1].at : 1);
    stops[s].opacity = wanted.opacity;
    dragged_.set(stops);
    if (figure() == nullptr) return;
    const ColorBar& bar = *figure()->color_bar;
    const auto [low, high] = bar.range;
    const double value = bar.logarithmic ? low * std::pow(high / low, stops[s].at)
                                         : std::lerp(low, high, stops[s].at);
    QToolTip::showText(
        event->globalPosition().toPoint(),
        QString("%1: %2%").arg(value, 0, 'g', 4).arg(100 * wanted.opacity, 0, 'f', 1), this);
  }

  void mouseReleaseEvent(QMouseEvent* /*event*/) override {
    held_.reset();
    panel_.bench().store().commit();
  }

  void change(std::size_t s, const std::function<void(Stops&)>& edit) {
    Stops stops = dragged_.get();
    if (s >= stops.size()) return;
    edit(stops);
    dragged_.set(stops);
    panel_.bench().store().commit();
  }

  void ask_color(std::size_t s) {
    auto* dialog = new QColorDialog(this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QColorDialog::colorSelected, this, [this, s](const QColor& c) {
      change(s, [&](Stops& stops) { stops[s].color = rgba(c.red(), c.green(), c.blue()); });
    });
    dialog->open();
  }

  void contextMenuEvent(QContextMenuEvent* event) override {
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    if (const std::optional<std::size_t> found = nearest(event->pos())) {
      const std::size_t s = *found;
      menu->addAction("Colour…", this, [this, s] { ask_color(s); });
      menu->addAction("Use the Colour Map", this,
                      [this, s] { change(s, [&](Stops& all) { all[s].color = 0; }); })
          ->setEnabled(dragged_.get()[s].color != 0);
      menu->addAction("Remove", this,
                      [this, s] { change(s, [&](Stops& all) { all.erase(all.begin() + s); }); })
          ->setEnabled(dragged_.get().size() > 1);
    }
    menu->addAction("Reset the Curve", this,
                    [this] { change(0, [](Stops& all) { all = VolumeState().stops; }); });
    menu->popup(event->globalPos());
  }

  ViewPanel& panel_;
  Binding<Stops> dragged_;
  std::optional<std::size_t> held_;
};

}  // namespace

QWidget* make_opacity_editor(ViewPanel& panel, const Binding<Stops>& dragged) {
  return new OpacityEditor(panel, dragged);
}

}  // namespace sounder
