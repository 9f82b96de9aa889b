#include <QAbstractButton>
#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QSpinBox>

#include "app/spectra/residual_plot.h"
#include "app/spectra/spectra_dock.h"
#include "core/base/text.h"
#include "core/spectral/definition.h"
#include "core/spectral/editing.h"
#include "core/spectral/endmembers.h"

namespace sounder {
namespace {

using spectral::Extraction;
using spectral::ExtractionSettings;
using spectral::MeiSettings;

Task<Extraction> extract(Session& session, Document document, bool in_selection) {
  spectral::Cube cube = spectral_cube(document);
  if (in_selection) cube = co_await selected_cube(session, document);
  const SpectralState& state = spectral_of(document);
  Extraction found = co_await spectral::extract_endmembers(session, cube, state.extraction);
  found.endmembers = with_pinned(found.endmembers, state.endmembers, state.extraction.count > 0);
  co_return found;
}

/// A combo box of cubes, which shows only if the files hold several.
QComboBox* cube_choice(SpectraDock& dock) {
  auto* box = new QComboBox;
  box->setObjectName("cube");
  QObject::connect(box, &QComboBox::textActivated, box, [&dock](const QString& name) {
    dock.binding().at(&SpectralState::variable).set(name.toStdString());
  });
  dock.observe(box, [&dock, box] {
    const Document& document = dock.bench().document();
    box->clear();
    if (!spectral_variable(document)) return;
    for (const FieldPtr& cube : spectral::cubes_in(*document.main_data()))
      box->addItem(QString::fromStdString(cube->name()));
    box->setCurrentText(QString::fromStdString(spectral_variable(document)->name()));
  });
  return box;
}

}  // namespace

QWidget* make_extraction_page(SpectraDock& dock) {
  Workbench& bench = dock.bench();
  const Binding<ExtractionSettings> settings = dock.binding().at(&SpectralState::extraction);
  const Binding<MeiSettings> mei = settings.at(&ExtractionSettings::mei);
  auto* page = new QWidget;
  auto* form = new QFormLayout(page);
  QComboBox* cubes = cube_choice(dock);
  form->addRow("Cube", cubes);
  bench.observe(form, [form, cubes] { form->setRowVisible(cubes, cubes->count() > 1); });
  const auto add = [&](const QString& name, const QString& label, QWidget* control, bool of_amee) {
    control->setObjectName(name);
    form->addRow(label, control);
    if (!of_amee) return;
    bench.observe(control, [control, settings] {
      control->setEnabled(settings.get().method == ExtractionSettings::Method::amee);
    });
  };
  add("extraction method", "Method",
      controls::choice(bench, settings.at(&ExtractionSettings::method).position(),
                       {"AMEE", "N-FINDR", "VCA"}),
      false);
  // The box's value 1 stands for a count of 0, which means that the count is estimated.
  const Binding<int> count = settings.at(&ExtractionSettings::count);
  auto* counter = static_cast<QSpinBox*>(controls::count(
      bench,
      {[count] { return std::max(1, count.get()); }, [count](int n) { count.set(n == 1 ? 0 : n); }},
      1, spectral::kMostEndmembers));
  counter->setSpecialValueText("As many as there are materials");
  add("endmember count", "Count", counter, false);
  add("distance", "Distance",
      controls::choice(bench, mei.at(&MeiSettings::divergence).position(),
                       {"Angle (SAM)", "Divergence (SID)"}),
      true);
  QStringList sides;
  for (int side = 3; side <= MeiSettings::kWidestWindow; side += 2)
    sides.append(QString("%1 × %1").arg(side));
  const Binding<int> window = mei.at(&MeiSettings::window);
  add("window", "Window",
      controls::choice(
          bench,
          {[window] { return window.get() / 2 - 1; }, [window](int i) { window.set(2 * i + 3); }},
          sides),
      true);
  add("iterations", "Iterations",
      controls::count(bench, mei.at(&MeiSettings::iterations), 1, MeiSettings::kMostIterations),
      true);
  add("refine", "",
      controls::check(bench, settings.at(&ExtractionSettings::refine), "Average pure pixels"),
      true);

  auto* in_selection = new QCheckBox("In the selection only");
  add("in selection", "", in_selection, false);
  bench.observe(in_selection, [&bench, in_selection] {
    in_selection->setEnabled(bench.document().is_selecting());
    if (!in_selection->isEnabled()) in_selection->setChecked(false);
  });
  auto* outcome = new QLabel;
  outcome->setObjectName("extraction outcome");
  outcome->setWordWrap(true);
  auto* residuals = new ResidualPlot([page, count](int chosen) {
    count.set(chosen);
    page->findChild<QAbstractButton*>("Find Endmembers")->click();
  });
  const auto take = [&dock, outcome, residuals](const Extraction& found) {
    if (!found.residuals.empty()) residuals->set_residuals(found.residuals);
    dock.bench().apply(
        with_spectra_view(commands::add_endmembers("Find Endmembers", found.endmembers, true)));
    std::string text = "Found among " + format_count(found.usable_pixels) + " pixels.";
    for (const std::string& notice : found.notices) text += " " + notice;
    outcome->setText(QString::fromStdString(text));
  };
  bench.observe(outcome, [&dock, outcome, residuals] {
    residuals->mark(static_cast<int>(dock.state().endmembers.size()));
    if (!dock.state().endmembers.empty()) return;
    outcome->clear();
    residuals->set_residuals({});
  });
  form->addRow(dock.offer("&Find Endmembers", "Find Endmembers", [&dock, in_selection, take] {
    if (dock.busy()) return;
    dock.start<Extraction>(
        [document = dock.bench().document(), selected = in_selection->isChecked()](
            Session& session) { return extract(session, document, selected); },
        take);
  }));
  form->addRow(outcome);
  form->addRow(residuals);
  return page;
}

}  // namespace sounder
