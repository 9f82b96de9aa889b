#include "views/space/space_controls.h"

#include <fmt/core.h>

#include <QHBoxLayout>
#include <QSlider>
#include <QToolButton>

#include "core/base/text.h"
#include "views/widget/figure_widget.h"

namespace sounder {
namespace {

constexpr int kSteps = 500;

class DialWidget final : public QWidget {
 public:
  DialWidget(ViewPanel& panel, Binding<std::optional<double>> dragged,
             std::optional<Dial> Scenery::*shown, DialOptions options)
      : panel_(panel), dragged_(std::move(dragged)), shown_(shown), options_(options) {
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(4);
    slider_->setRange(0, kSteps);
    slider_->setPageStep(kSteps / 10);
    slider_->setSingleStep(kSteps / 100);
    slider_->setMinimumWidth(options.automatic ? 120 : 48);
    row->addWidget(slider_, 1);
    // This observer must come before the number box's, since the box shows the value that `refresh`
    // takes from the figure.
    panel.bench().observe(this, Topic::settings | Topic::figures, [this] { refresh(); });
    QWidget* number = controls::number(
        panel.bench(), {[this] { return value(); }, [this](double typed) { set(typed); }});
    number->setFixedWidth(fontMetrics().horizontalAdvance("00000000"));
    row->addWidget(number);
    automatic_->setText("Auto");
    automatic_->setCheckable(true);
    row->addWidget(automatic_);
    automatic_->setVisible(options.automatic);

    connect(slider_, &QSlider::valueChanged, this, [this](int step) { set(value_at(step)); });
    connect(slider_, &QSlider::sliderReleased, this, [this] { panel_.bench().store().commit(); });
    connect(automatic_, &QToolButton::clicked, this,
            [this](bool on) { set(on ? std::nullopt : std::optional(value())); });
  }

 private:
  double value() const { return dragged_.get().value_or(dial_.value); }
  double scaled(double value) const { return options_.logarithmic ? std::log(value) : value; }

  /// The value at a step of the slider, rounded to the digits that tell the steps apart.
  double value_at(int step) const {
    const double at =
        std::lerp(scaled(dial_.range.low), scaled(dial_.range.high), 1.0 * step / kSteps);
    const double exact = options_.logarithmic ? std::exp(at) : at;
    const double spacing = options_.logarithmic ? exact / 10 : dial_.range.span() / 100;
    const double unit = std::pow(10, std::floor(std::log10(spacing)));
    return parse_number(fmt::format("{:.14g}", std::round(exact / unit) * unit)).value_or(exact);
  }

  void set(std::optional<double> value) {
    dragged_.set(value);
    if (!slider_->isSliderDown()) panel_.bench().store().commit();
  }

  void refresh() {
    automatic_->setChecked(!dragged_.get());
    if (slider_->isSliderDown()) return;
    // After a wrong number there is no figure, and the last range still serves.
    if (const Figure* figure = panel_.figure_widget()->figure();
        figure != nullptr && figure->scenery) {
      const std::optional<Dial>& own = *figure->scenery.*shown_;
      for (QWidget* part : findChildren<QWidget*>()) part->setEnabled(own.has_value());
      dial_ = own.value_or(dial_);
    }
    if (value_at(slider_->value()) == value()) return;
    const double low = scaled(dial_.range.low);
    const double share = (scaled(value()) - low) / (scaled(dial_.range.high) - low);
    const QSignalBlocker quiet(slider_);
    slider_->setValue(static_cast<int>(std::lround(kSteps * std::fmin(std::fmax(share, 0), 1))));
  }

  ViewPanel& panel_;
  Binding<std::optional<double>> dragged_;
  std::optional<Dial> Scenery::*shown_;
  DialOptions options_;
  Dial dial_{1, {1, 10}};
  QSlider* slider_ = new QSlider(Qt::Horizontal);
  QToolButton* automatic_ = new QToolButton;
};

}  // namespace

QWidget* make_dial(ViewPanel& panel, const Binding<std::optional<double>>& dragged,
                   std::optional<Dial> Scenery::*shown, DialOptions options) {
  return new DialWidget(panel, dragged, shown, options);
}

SpecialControls framing_dials(ViewPanel& panel, const Binding<Framing>& dragged) {
  SpecialControls dials;
  dials["exaggeration"] = {
      make_dial(panel, dragged.at(&Framing::exaggeration), &Scenery::exaggeration, {true, true})};
  dials["depth"] = {make_dial(panel, dragged.at(&Framing::depth), &Scenery::depth, {false, true})};
  return dials;
}

}  // namespace sounder
