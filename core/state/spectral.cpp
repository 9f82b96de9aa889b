#include "core/state/spectral.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/error.h"
#include "core/data/color_maps.h"
#include "core/io/corrections.h"
#include "core/spectral/maps.h"
#include "core/spectral/mei.h"
#include "core/spectral/spectra.h"
#include "core/state/commands.h"
#include "core/state/derive.h"

namespace sounder {
namespace {

using spectral::Endmember;

FieldPtr choose_cube(const Dataset& data, const std::string& name) {
  const std::vector<FieldPtr> cubes = spectral::cubes_in(data);
  for (const FieldPtr& cube : cubes) {
    if (cube->name() == name) return cube;
  }
  return cubes.empty() ? nullptr : cubes.front();
}

spectral::Cube cube_in(const Dataset& data, const Document& document) {
  const FieldPtr field = choose_cube(data, document.spectral.variable);
  if (!field) throw UsageError("there is no cube: an image with axes in the roles x, y and band");
  return spectral::make_cube(data, load(field), document.cuts);
}

void add(Dataset& data, std::vector<FieldPtr>& list, const FieldPtr& field) {
  for (std::vector<FieldPtr>* known : {&data.variables, &data.auxiliary})
    std::erase_if(*known, [&](const FieldPtr& other) { return other->name() == field->name(); });
  list.push_back(field);
  for (const AxisPtr& axis : field->grid().axes) {
    const AxisPtr known = data.find_axis(axis->name);
    if (!known) data.axes.push_back(axis);
    if (known && known != axis) {
      throw UsageError(fmt::format("{} needs an axis named {}, which the file already has",
                                   field->name(), axis->name));
    }
  }
}

/// The planes of `pc` as `pc1`, `pc2` and so on.
void add_planes(Dataset& data, std::vector<FieldPtr>& list, const FieldPtr& stack) {
  const Axis& layers = *stack->grid().axes[0];
  for (Index k = 0; k < layers.size; ++k) {
    FieldInfo info = stack->info();
    info.name += std::to_string(k + 1);
    info.long_name = fmt::format("{}: {}", layers.label(k), info.long_name);
    add(data, list, published_field(std::move(info), load(pinned_field(stack, 0, k))));
  }
}

bool calls_for_fields(const SpectralState& state) {
  return !state.endmembers.empty() || state.has_mei || state.principal_components > 0 ||
         state.mnf_components > 0 || state.absorption;
}

/// The first that no endmember has of what `nth` gives, or the last that was tried.
template <class Value, class Nth>
Value first_unused(const std::vector<Endmember>& endmembers, Value Endmember::*member, Nth nth) {
  std::size_t n = 0;
  while (n < endmembers.size() && std::ranges::count(endmembers, nth(n), member) > 0) ++n;
  return nth(n);
}

}  // namespace

FieldPtr spectral_variable(const Document& document) {
  return document.data ? choose_cube(*document.data, document.spectral.variable) : nullptr;
}

spectral::Cube spectral_cube(const Document& document) { return cube_in(*document.data, document); }

void add_spectral_fields(Dataset& data, const spectral::Cube& cube, const SpectralState& state) {
  if (!state.endmembers.empty()) {
    const auto [abundance, rmse, dominant, angle] =
        spectral::unmixing_fields(cube, state.endmembers, state.constraint);
    for (const FieldPtr& field : {dominant, abundance, rmse, angle})
      add(data, data.variables, field);
    add_planes(data, data.variables, abundance);
    add_planes(data, data.auxiliary, angle);
  }
  if (state.has_mei) add(data, data.variables, spectral::mei_field(cube, state.extraction.mei));
  for (const auto& [transform, count] :
       {std::pair(spectral::Transform::pca, state.principal_components),
        {spectral::Transform::mnf, state.mnf_components}}) {
    if (count == 0) continue;
    const FieldPtr stack = spectral::component_field(cube, transform, count);
    add(data, data.variables, stack);
    add_planes(data, data.auxiliary, stack);
  }
  if (!state.absorption) return;
  for (const FieldPtr& field : spectral::absorption_fields(cube, *state.absorption))
    add(data, data.variables, field);
}

void publish_spectral(const Document& document, Dataset& data) {
  const std::vector<Index>& marked = document.source.bad_bands;
  const auto has_them = [&](const AxisPtr& axis) {
    return std::ranges::includes(axis->bad, marked);
  };
  if (std::ranges::none_of(data.axes, has_them)) io::add_bad_bands(data, marked);
  if (calls_for_fields(document.spectral))
    add_spectral_fields(data, cube_in(data, document), document.spectral);
}

void fit_endmembers(Document& document) {
  SpectralState& state = document.spectral;
  if (state.endmembers.empty()) return state.wavelengths.clear();
  const AxisPtr bands = spectral_cube(document).band_axis();
  const bool placed = spectral::has_wavelengths(*bands);
  const bool moves = placed && !state.wavelengths.empty() && state.wavelengths != bands->values;
  const Index size = moves ? std::ssize(state.wavelengths) : bands->size;
  for (const Endmember& own : state.endmembers) {
    if (std::ssize(own.values) == size) continue;
    throw DataError(fmt::format("its endmembers have {} bands, and {} {}", own.values.size(),
                                moves ? "their wavelengths are" : "the cube has", size));
  }
  if (moves) {
    const auto before =
        std::make_shared<Axis>(Axis{"band", size, Role::band, "", "nm", state.wavelengths});
    spectral::Spectra table = spectral::table_of(state.endmembers, before);
    table.path = "the table of endmembers";
    const std::vector<Endmember> moved = spectral::endmembers_from(table, bands, {0, bands->size});
    for (std::size_t k = 0; k < moved.size(); ++k) state.endmembers[k].values = moved[k].values;
  }
  if (placed) state.wavelengths = bands->values;
}

void carry_spectral(const Document& from, Document& to) {
  if (!to.source.bad_bands.empty()) derive(to);
  to.spectral.extraction = from.spectral.extraction;
  to.spectral.library = from.spectral.library;
  to.spectral.matching.continuum = from.spectral.matching.continuum;
  if (!spectral_variable(from) || !spectral_variable(to)) return;
  const AxisPtr before = spectral_cube(from).band_axis();
  const AxisPtr now = spectral_cube(to).band_axis();
  if (before->size != now->size || before->values != now->values) return;
  Document with = to;
  with.spectral = from.spectral;
  for (Endmember& own : with.spectral.endmembers) {
    if (from.source.paths != to.source.paths) own.source.reset();
  }
  try {
    derive(with);
  } catch (const UsageError&) {
    return;
  }
  to = std::move(with);
}

kernel::Rgba spectrum_color(std::size_t number) {
  constexpr std::array kColors{
      rgba(46, 160, 67),  rgba(45, 120, 225),  rgba(220, 70, 55),   rgba(226, 178, 20),
      rgba(20, 180, 175), rgba(140, 95, 200),  rgba(160, 110, 70),  rgba(230, 125, 190),
      rgba(150, 195, 50), rgba(120, 185, 240), rgba(245, 150, 110), rgba(125, 135, 150),
      rgba(165, 45, 95),  rgba(25, 115, 100),  rgba(85, 80, 170),   rgba(130, 125, 25)};
  return kColors.at(number % kColors.size());
}

namespace commands {

Command change_spectral(std::string label, std::function<void(SpectralState&)> change) {
  return {std::move(label), [change = std::move(change)](Document& document) {
            const SpectralState before = document.spectral;
            change(document.spectral);
            if (document.spectral == before) return;
            fit_endmembers(document);
            derive_and_prune(document, Orphans::dropped);
          }};
}

Command add_endmembers(std::string label, std::vector<Endmember> endmembers, bool replace) {
  return change_spectral(
      std::move(label), [added = std::move(endmembers), replace](SpectralState& state) {
        if (replace) state.endmembers.clear();
        if (state.endmembers.empty()) state.wavelengths.clear();
        for (Endmember own : added) {
          own.color = first_unused(state.endmembers, &Endmember::color, spectrum_color);
          if (own.name.empty()) {
            own.name = first_unused(state.endmembers, &Endmember::name, [](std::size_t n) {
              return fmt::format("Endmember {}", n + 1);
            });
          }
          state.endmembers.push_back(std::move(own));
        }
      });
}

Command mark_bands(std::vector<Index> bands, bool bad) {
  return {bad ? "Mark Bad Bands" : "Mark Good Bands",
          [bands = std::move(bands), bad](Document& document) {
            std::vector<Index>& marked = document.source.bad_bands;
            const auto among = [&](Index band) { return std::ranges::count(bands, band) > 0; };
            if (std::erase_if(marked, among) == 0 && !bad)
              throw UsageError("The file itself calls this band bad, so it can't be used.");
            if (bad) marked.insert(marked.end(), bands.begin(), bands.end());
            std::ranges::sort(marked);
            derive(document);
          }};
}

Command change_slice(std::string label, std::function<void(SliceState&)> change) {
  return {std::move(label), [change = std::move(change)](Document& document) {
            SliceState& slice = first_or_added(document, SliceState::initial(*document.data));
            slice.block = 0;
            change(slice);
          }};
}

}  // namespace commands
}  // namespace sounder
