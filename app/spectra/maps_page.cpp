#include <QComboBox>
#include <QFormLayout>
#include <QSpinBox>

#include "app/spectra/spectra_dock.h"
#include "core/state/composites.h"

namespace sounder {
namespace {

using Change = std::function<void(SpectralState&)>;
using Names = std::vector<std::string>;

/// Publishes fields, and has the slice show one, or three as red, green and blue.
Command show(const std::string& label, const Change& publish, const Names& names) {
  return {label, [=](Document& document) {
            if (publish) commands::change_spectral("", publish).apply(document);
            commands::change_slice("", [&](SliceState& slice) {
              slice.plane = SliceState::Plane::xy;
              slice.variable = names.front();
              slice.composite = names.size() == 4;
              if (slice.composite)
                std::copy(names.begin() + 1, names.end(), slice.channels.begin());
              if (slice.scale.range == ColorScale::Range::typed) slice.scale = {slice.scale.map};
            }).apply(document);
            const AxisPtr first = document.data->find(names.front())->grid().axes.front();
            if (first->role == Role::other) commands::hold_axis(first->name, true).apply(document);
          }};
}

/// A stack, and three of its planes from `first` on if it has that many.
Names composite_of(const std::string& stack, int planes, int first) {
  Names names{stack};
  for (int c = 0; planes >= 3 && c < 3; ++c)
    names.push_back(stack + std::to_string((first + c) % planes + 1));
  return names;
}

/// Shows components in the slice, and plots the first two against each other, since the tips of
/// that cloud are the purest pixels.
Command show_components(const std::string& stack, int SpectralState::*member, int count) {
  const Command in_slice = show(
      "Show Components", [=](SpectralState& state) { state.*member = count; },
      composite_of(stack, count, 0));
  return {in_slice.label, [=](Document& document) {
            in_slice.apply(document);
            const bool had_histogram = document.first<HistogramState>() != nullptr;
            commands::plot_pair(stack + "1", stack + "2").apply(document);
            // A newly added histogram is removed again, since it would halve the spectra's room.
            if (!had_histogram) document.views.pop_back();
          }};
}

void add_presets(SpectraDock& dock, QFormLayout& form) {
  const auto offer = [&](const QString& entry, const QString& caption, std::size_t preset) {
    return dock.offer(entry, caption, [&bench = dock.bench(), preset] {
      bench.apply(commands::show_preset(preset));
    });
  };
  form.addRow(side_by_side({offer("Show in True Colour", "True Colour", 0),
                            offer("Show in False-Colour Infrared", "Infrared", 1),
                            offer("Show in S&WIR", "SWIR", 2)}));
}

void add_unmixing(SpectraDock& dock, QFormLayout& form) {
  Workbench& bench = dock.bench();
  QComboBox* constraint =
      controls::choice(bench, dock.binding().at(&SpectralState::constraint).position(),
                       {"Fully constrained", "Non-negative", "Unconstrained"});
  constraint->setObjectName("constraint");
  form.addRow("Unmixing", constraint);
  const auto offer = [&](const QString& entry, const QString& caption, const std::string& name) {
    return dock.offer(
        entry, caption, [&bench, name] { bench.apply(show("Show Map", {}, {name})); },
        [&dock] { return dock.current() >= 0; });
  };
  const auto count = [&dock] { return static_cast<int>(dock.state().endmembers.size()); };
  form.addRow(side_by_side({offer("Map the &Dominant Endmember", "Dominant", "dominant"),
                            offer("Map &Abundances", "Abundances", "abundance"),
                            dock.offer(
                                "&Composite Three Abundances", "Composite",
                                [&dock, count] {
                                  dock.bench().apply(
                                      show("Show Map", {},
                                           composite_of("abundance", count(), dock.current())));
                                },
                                [count] { return count() >= 3; })}));
  form.addRow(side_by_side(
      {offer("Map Spectral An&gles", "Angles", "angle"),
       offer("Map the &Residual", "Residual", "rmse"),
       dock.offer("Map the Eccentricit&y (MEI)", "MEI", [&bench] {
         bench.apply(show("Show Map", [](SpectralState& state) { state.has_mei = true; }, {"mei"}));
       })}));
}

void add_components(SpectraDock& dock, QFormLayout& form) {
  auto* count = new QSpinBox;
  count->setObjectName("component count");
  count->setRange(2, 99);
  count->setValue(10);
  form.addRow("Components", count);
  const auto offer = [&](const QString& entry, const QString& caption, const std::string& stack,
                         int SpectralState::*member) {
    return dock.offer(entry, caption, [=, &bench = dock.bench()] {
      const int bands = static_cast<int>(spectral_cube(bench.document()).bands().count);
      bench.apply(show_components(stack, member, std::min(count->value(), bands)));
    });
  };
  form.addRow(side_by_side(
      {offer("&Principal Components", "PCA", "pc", &SpectralState::principal_components),
       offer("Minimum No&ise Fraction", "MNF", "mnf", &SpectralState::mnf_components)}));
}

void add_absorption(SpectraDock& dock, QFormLayout& form) {
  // The default range, in nm, is where clays, micas, sulphates and carbonates absorb.
  const auto wanted = std::make_shared<Interval>(Interval{2100, 2400});
  const Binding<Interval> range{
      [&dock, wanted] { return dock.state().absorption.value_or(*wanted); },
      [&dock, wanted](Interval next) {
        *wanted = next;
        if (dock.state().absorption) dock.binding().at(&SpectralState::absorption).set(next);
      }};
  form.addRow("Absorption", wavelength_range(dock, range, "absorption"));
  const auto offer = [&](const QString& entry, const QString& caption, const std::string& name) {
    return dock.offer(entry, caption, [&dock, range, name] {
      const Change publish = [range](SpectralState& state) { state.absorption = range.get(); };
      dock.bench().apply(show("Show Map", publish, {name}));
    });
  };
  form.addRow(
      side_by_side({offer("Map an A&bsorption's Position", "Position", "absorption_position"),
                    offer("Map an Absorption's Dep&th", "Depth", "absorption_depth")}));
}

}  // namespace

QWidget* make_maps_page(SpectraDock& dock) {
  constexpr int kGap = 8;
  auto* page = new QWidget;
  auto* form = new QFormLayout(page);
  for (const auto add : {add_presets, add_unmixing, add_components, add_absorption}) {
    add(dock, *form);
    form->addItem(new QSpacerItem(0, kGap));
  }
  return page;
}

}  // namespace sounder
