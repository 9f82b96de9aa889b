#include "core/spectral/state.h"
#include "core/state/transfer.h"

namespace sounder::workspace {

// Not in an unnamed namespace, where the templates of transfer.h wouldn't find them.

static void transfer(Entry& e, spectral::ExtractionSettings& settings) {
  using spectral::MeiSettings;
  auto& [method, count, mei, refine] = settings;
  auto& [divergence, window, iterations] = mei;
  keep(e, "method", method);
  keep(e, "count", count, 0, spectral::kMostEndmembers);
  keep(e, "divergence", divergence);
  keep(e, "window", window, 1, MeiSettings::kWidestWindow);
  keep(e, "iterations", iterations, 1, MeiSettings::kMostIterations);
  keep(e, "refine", refine);
}

static void transfer(Entry& e, spectral::Endmember& endmember) {
  auto& [name, values, color, pixels, source, pinned] = endmember;
  keep(e, "name", name);
  keep_color(e, color);
  keep(e, "pixels", pixels);
  keep(e, "source", source);
  keep(e, "pinned", pinned);
  keep(e, "values", values);
}

static void transfer(Entry& e, spectral::MatchSettings& settings) {
  auto& [continuum, range, shift] = settings;
  keep(e, "continuum", continuum);
  keep(e, "range", range);
  keep(e, "shift", shift);
  e.expect(std::isfinite(shift), "with a finite shift");
}

static void transfer(Entry& e, spectral::Classification& settings) {
  auto& [method, threshold, references] = settings;
  keep(e, "method", method);
  keep(e, "threshold", threshold);
  keep(e, "references", references);
}

static void transfer(Entry& e, SpectralState& state) {
  auto& [variable, extraction, endmembers, constraint, has_mei, principal_components,
         mnf_components, absorption, library, matching, plotted, wavelengths, library_path,
         classes] = state;
  keep(e, "variable", variable);
  keep(e, "extraction", extraction);
  keep(e, "endmembers", endmembers);
  keep(e, "wavelengths", wavelengths);
  keep(e, "constraint", constraint);
  keep(e, "mei", has_mei);
  keep(e, "principal_components", principal_components);
  keep(e, "mnf_components", mnf_components);
  keep(e, "absorption", absorption);
  keep(e, "matching", matching);
  keep(e, "plotted", plotted);
  keep(e, "classes", classes);
}

void transfer_root(Entry& root, SpectralState& state) {
  keep(root, "library", state.library_path);
  keep(root, "spectral", state);
}

}  // namespace sounder::workspace
