#include "app/program/parameter_panel.h"

#include <QFormLayout>
#include <QLabel>
#include <QSlider>

#include <cmath>

#include "core/state/program.h"
#include "views/widget/controls.h"

namespace sounder {
namespace {

using Parameter = Script::Parameter;

std::vector<Parameter> parameters_of(const Document& document) {
  return document.script ? document.script->parameters : std::vector<Parameter>();
}

Binding<double> bind_parameter(Workbench& bench, const std::string& name) {
  return {[&bench, name] {
            for (const Parameter& own : parameters_of(bench.document())) {
              if (own.name == name) return own.value;
            }
            return 0.0;
          },
          [&bench, name](double value) { bench.apply(commands::set_parameter(name, value)); }};
}

QSlider* make_slider(Workbench& bench, const Parameter& parameter) {
  // The slider's step is a power of ten, so that values are round.
  const double span = parameter.high - parameter.low;
  const double fine = std::pow(10.0, std::floor(std::log10(span / 100)));
  const double step = parameter.type == Parameter::Type::whole ? std::max(1.0, fine) : fine;
  QSlider* slider = controls::slider(
      bench, std::isfinite(span / step) ? static_cast<int>(std::ceil(span / step - 1e-6)) : 0,
      [=, value = bind_parameter(bench, parameter.name)] {
        return (value.get() - parameter.low) / step;
      },
      [=](int position) {
        return commands::set_parameter(parameter.name,
                                       std::min(parameter.high, parameter.low + position * step));
      });
  slider->setObjectName(QString::fromStdString("slider " + parameter.name));
  slider->setPageStep(std::max(1, slider->maximum() / 10));
  return slider;
}

QWidget* make_control(Workbench& bench, const Parameter& parameter) {
  const Binding<double> value = bind_parameter(bench, parameter.name);
  if (parameter.type == Parameter::Type::truth) {
    return controls::check(
        bench, {[value] { return value.get() != 0; }, [value](bool on) { value.set(on ? 1 : 0); }},
        "");
  }
  auto* row = new QWidget;
  auto* layout = new QHBoxLayout(row);
  layout->setContentsMargins({});
  if (parameter.low < parameter.high) layout->addWidget(make_slider(bench, parameter), 1);
  QWidget* number = controls::number(bench, value);
  number->setFixedWidth(number->fontMetrics().horizontalAdvance("-0.00000e-00"));
  layout->addWidget(number, 0, Qt::AlignLeft);
  return row;
}

class ParameterPanel final : public QWidget {
 public:
  explicit ParameterPanel(Workbench& bench) : bench_(bench) {
    (new QVBoxLayout(this))->setContentsMargins({});
    bench.observe(this, [this] { refresh(); });
  }

 private:
  void refresh() {
    std::vector<Parameter> declared = parameters_of(bench_.document());
    for (Parameter& own : declared) own.value = 0;
    if (declared == shown_) return;
    shown_ = declared;
    if (rows_ != nullptr) {
      // The old rows are deleted later, since one of their controls may be changing the document.
      rows_->hide();
      rows_->deleteLater();
    }
    rows_ = new QWidget;
    auto* form = new QFormLayout(rows_);
    form->setContentsMargins({});
    for (const Parameter& own : declared) {
      auto* label = new QLabel(QString::fromStdString(own.name));
      label->setTextFormat(Qt::PlainText);
      QWidget* control = make_control(bench_, own);
      control->setObjectName(label->text());
      form->addRow(label, control);
    }
    layout()->addWidget(rows_);
  }

  Workbench& bench_;
  /// The parameters that have controls now, without their values.
  std::vector<Parameter> shown_;
  QWidget* rows_ = nullptr;
};

}  // namespace

QWidget* make_parameter_panel(Workbench& bench) { return new ParameterPanel(bench); }

}  // namespace sounder
