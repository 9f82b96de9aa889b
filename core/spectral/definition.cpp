#include "core/spectral/definition.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/error.h"
#include "core/data/color_maps.h"
#include "core/spectral/classes.h"
#include "core/spectral/maps.h"
#include "core/spectral/mei.h"
#include "core/spectral/spectra.h"
#include "core/state/commands.h"
#include "core/state/derive.h"
#include "core/state/namespace.h"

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
  const FieldPtr field = choose_cube(data, spectral_of(document).variable);
  if (!field) throw UsageError("there is no cube: an image with axes in the roles x, y and band");
  return spectral::make_cube(data, load(field), document.cuts);
}

/// The planes of `pc` as `pc1`, `pc2` and so on.
std::vector<FieldPtr> planes_of(const FieldPtr& stack) {
  std::vector<FieldPtr> planes;
  const Axis& layers = *stack->grid().axes[0];
  for (Index k = 0; k < layers.size; ++k) {
    FieldInfo info = stack->info();
    info.name += std::to_string(k + 1);
    info.long_name = fmt::format("{}: {}", layers.label(k), info.long_name);
    planes.push_back(published_field(std::move(info), load(pinned_field(stack, 0, k))));
  }
  return planes;
}

bool calls_for_fields(const SpectralState& state) {
  return !state.endmembers.empty() || state.has_mei || state.principal_components > 0 ||
         state.mnf_components > 0 || state.absorption || !state.classes.references.empty();
}

/// Resamples the spectra from `wavelengths` to `bands`, if the wavelengths are known and differ.
/// Throws DataError if they don't fit.
void carry_to_bands(std::vector<Endmember>& spectra, const std::vector<double>& wavelengths,
                    const AxisPtr& bands) {
  const bool moves =
      spectral::has_wavelengths(*bands) && !wavelengths.empty() && wavelengths != bands->values;
  const Index size = moves ? std::ssize(wavelengths) : bands->size;
  for (const Endmember& own : spectra) {
    if (std::ssize(own.values) == size) continue;
    throw DataError(fmt::format("its endmembers have {} bands, and {} {}", own.values.size(),
                                moves ? "their wavelengths are" : "the cube has", size));
  }
  if (!moves || spectra.empty()) return;
  const auto before = std::make_shared<Axis>(Axis{"band", size, Role::band, "", "nm", wavelengths});
  spectral::Spectra table = spectral::table_of(spectra, before);
  table.path = "the table of endmembers";
  const std::vector<Endmember> moved = spectral::endmembers_from(table, bands, {0, bands->size});
  for (std::size_t k = 0; k < moved.size(); ++k) spectra[k].values = moved[k].values;
}

/// Carries endmembers and classes over to the document's cube, and notes its wavelengths.
void fit_endmembers(SpectralState& state, const Document& document) {
  if (state.endmembers.empty() && state.classes.references.empty())
    return state.wavelengths.clear();
  const AxisPtr bands = spectral_cube(document).band_axis();
  carry_to_bands(state.endmembers, state.wavelengths, bands);
  carry_to_bands(state.classes.references, state.wavelengths, bands);
  if (spectral::has_wavelengths(*bands)) state.wavelengths = bands->values;
}

/// The first value of `nth` that no endmember has as its `member`, or the last that was tried.
template <class Value, class Nth>
Value first_unused(const std::vector<Endmember>& endmembers, Value Endmember::*member, Nth nth) {
  std::size_t n = 0;
  while (n < endmembers.size() && std::ranges::count(endmembers, nth(n), member) > 0) ++n;
  return nth(n);
}

}  // namespace

FieldPtr spectral_variable(const Document& document) {
  return document.data ? choose_cube(*document.data, spectral_of(document).variable) : nullptr;
}

spectral::Cube spectral_cube(const Document& document) { return cube_in(*document.data, document); }

void add_spectral_fields(Namespace& names, const spectral::Cube& cube, const SpectralState& state) {
  if (!state.endmembers.empty()) {
    const auto [abundance, rmse, dominant, angle] =
        spectral::unmixing_fields(cube, state.endmembers, state.constraint);
    for (const FieldPtr& field : {dominant, abundance, rmse, angle}) names.add_variable(field);
    for (const FieldPtr& plane : planes_of(abundance)) names.add_variable(plane);
    for (const FieldPtr& plane : planes_of(angle)) names.add_auxiliary(plane);
  }
  if (!state.classes.references.empty()) {
    const auto [number, score, scores] = spectral::class_fields(cube, state.classes);
    for (const FieldPtr& field : {number, score}) names.add_variable(field);
    names.add_auxiliary(scores);
    for (const FieldPtr& plane : planes_of(scores)) names.add_auxiliary(plane);
  }
  if (state.has_mei) names.add_variable(spectral::mei_field(cube, state.extraction.mei));
  for (const auto& [transform, count] :
       {std::pair(spectral::Transform::pca, state.principal_components),
        {spectral::Transform::mnf, state.mnf_components}}) {
    if (count == 0) continue;
    const FieldPtr stack = spectral::component_field(cube, transform, count);
    names.add_variable(stack);
    for (const FieldPtr& plane : planes_of(stack)) names.add_auxiliary(plane);
  }
  if (!state.absorption) return;
  for (const FieldPtr& field : spectral::absorption_fields(cube, *state.absorption))
    names.add_variable(field);
}

std::vector<std::string> SpectralState::publishes() const {
  std::vector<std::string> names;
  const auto add_stack = [&](const std::string& name, std::size_t planes) {
    for (std::size_t k = 1; k <= planes; ++k) names.push_back(name + std::to_string(k));
    if (planes > 0) names.push_back(name);
  };
  if (!endmembers.empty()) names = {"dominant", "rmse"};
  add_stack("abundance", endmembers.size());
  add_stack("angle", endmembers.size());
  if (!classes.references.empty()) names.insert(names.end(), {"class", "score"});
  add_stack("scores", classes.references.size());
  // A workspace may ask for more than any cube has, which `publish` refuses.
  constexpr int kMostNamed = 100'000;
  add_stack("pc", std::min(principal_components, kMostNamed));
  add_stack("mnf", std::min(mnf_components, kMostNamed));
  if (has_mei) names.emplace_back("mei");
  if (absorption) names.insert(names.end(), {"absorption_position", "absorption_depth"});
  return names;
}

void SpectralState::publish(Document& document, Namespace& names) const {
  if (calls_for_fields(*this)) add_spectral_fields(names, cube_in(names.data(), document), *this);
}

bool SpectralState::is_lost_in(const Document& next) const {
  return endmembers.size() != spectral_of(next).endmembers.size() ||
         classes.references.size() != spectral_of(next).classes.references.size();
}

std::string* SpectralState::pack() {
  if (library) library_path = std::exchange(library, nullptr)->path;
  return &library_path;
}

void SpectralState::unpack(const Document& document, std::vector<std::string>& /*notices*/) {
  if (!library_path.empty()) {
    library = std::make_shared<spectral::Spectra>(
        spectral::read_spectra(std::exchange(library_path, "")));
  }
  fit_endmembers(*this, document);
  if (endmembers.empty()) return;
  const Grid& grid = spectral_variable(document)->grid();
  for (Endmember& own : endmembers) {
    if (own.source && ((*own.source)[0] >= grid.find(Role::x)->size ||
                       (*own.source)[1] >= grid.find(Role::y)->size))
      own.source.reset();
  }
}

void SpectralState::forget_findings() {
  for (Endmember& own : endmembers) own.source.reset();
}

void SpectralState::carry(const Document& from, Document& to) const {
  SpectralState& theirs = to.definitions.edit<SpectralState>();
  theirs.extraction = extraction;
  theirs.library = library;
  theirs.matching.continuum = matching.continuum;
  if (!spectral_variable(from) || !spectral_variable(to)) return;
  const AxisPtr before = spectral_cube(from).band_axis();
  const AxisPtr now = spectral_cube(to).band_axis();
  if (before->size != now->size || before->values != now->values) return;
  Document with = to;
  SpectralState& all = with.definitions.edit<SpectralState>() = *this;
  if (from.main_paths() != to.main_paths()) all.forget_findings();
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
  // Each time the palette repeats, its colours are made darker or paler.
  const auto shift = static_cast<int>((number / kColors.size() * 37 + 40) % 81) - 40;
  const auto part = [&](int bits) {
    const auto own = static_cast<int>(kColors.at(number % kColors.size()) >> bits & 0xff);
    return static_cast<unsigned>(std::clamp(own + shift, 0, 255));
  };
  return rgba(part(0), part(8), part(16));
}

namespace commands {

Command change_spectral(std::string label, std::function<void(SpectralState&)> change) {
  return {std::move(label), [change = std::move(change)](Document& document) {
            SpectralState& state = document.definitions.edit<SpectralState>();
            const SpectralState before = state;
            change(state);
            if (state == before) return;
            fit_endmembers(state, document);
            derive_and_prune(document, Orphans::dropped);
          }};
}

Command add_endmembers(std::string label, std::vector<Endmember> endmembers, bool replace) {
  return change_spectral(
      std::move(label), [added = std::move(endmembers), replace](SpectralState& state) {
        if (replace) state.endmembers.clear();
        if (state.endmembers.empty() && state.classes.references.empty()) state.wavelengths.clear();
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
            std::vector<Index>& marked = document.inputs.at(0).source.bad_bands;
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
