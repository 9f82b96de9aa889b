#include <QDoubleSpinBox>

#include "app/spectra/spectra_dock.h"

namespace sounder {

QWidget* wavelength_box(SpectraDock& dock, const Binding<double>& binding) {
  constexpr double kLongest = 99'999;
  auto* box = new QDoubleSpinBox;
  box->setRange(-kLongest, kLongest);
  box->setDecimals(0);
  box->setSingleStep(5);
  box->setKeyboardTracking(false);
  box->setMinimumWidth(70);
  const auto refresh = [&dock, box, binding] {
    const QSignalBlocker quiet(box);
    const Document& document = dock.bench().document();
    const FieldPtr cube = spectral_variable(document);
    const AxisPtr bands = cube ? cube->grid().find(Role::band) : nullptr;
    const QString suffix = bands && bands->units == "nm" ? " nm" : "";
    if (box->suffix() != suffix) box->setSuffix(suffix);
    if (box->value() != binding.get()) box->setValue(binding.get());
  };
  dock.observe(box, refresh);
  QObject::connect(box, &QDoubleSpinBox::valueChanged, box, [binding, refresh](double value) {
    binding.set(value);
    // The document may have refused the value.
    refresh();
  });
  return box;
}

QWidget* wavelength_range(SpectraDock& dock, const Binding<Interval>& binding,
                          const QString& name) {
  auto* pair = new QWidget;
  auto* row = new QHBoxLayout(pair);
  row->setContentsMargins({});
  row->setSpacing(4);
  for (const auto end : {&Interval::low, &Interval::high}) {
    const Binding<double> own = binding.at(end);
    const auto within_cube = [&dock, own] {
      const FieldPtr cube = spectral_variable(dock.bench().document());
      const AxisPtr bands = cube ? cube->grid().find(Role::band) : nullptr;
      if (!bands || bands->values.empty()) return own.get();
      const auto [first, last] = std::ranges::minmax(bands->values);
      return std::clamp(own.get(), std::floor(first), std::ceil(last));
    };
    QWidget* box = wavelength_box(dock, {within_cube, own.set});
    box->setObjectName(name + (end == &Interval::low ? " from" : " to"));
    row->addWidget(box, 1);
  }
  return pair;
}

}  // namespace sounder
