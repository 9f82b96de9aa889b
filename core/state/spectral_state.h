#pragma once

#include "core/spectral/settings.h"

namespace sounder {

namespace spectral {
struct Spectra;
}

/// The analysis of a cube's spectra. `derive` publishes the fields that it calls for.
struct SpectralState {
  /// The cube's name. Empty: the first.
  std::string variable;

  spectral::ExtractionSettings extraction;
  std::vector<spectral::Endmember> endmembers;
  spectral::Constraint constraint = spectral::Constraint::full;

  bool has_mei = false;
  /// How many of each; 0 for none.
  int principal_components = 0;
  int mnf_components = 0;
  /// In the units of the band axis.
  std::optional<Interval> absorption;

  /// What the file that it names holds; or null.
  std::shared_ptr<const spectral::Spectra> library;
  spectral::MatchSettings matching{.continuum = true};
  /// Names of the library's spectra that the spectra view draws.
  std::vector<std::string> plotted;
  /// Those of the endmembers' values, in nm; none if they aren't known.
  std::vector<double> wavelengths;

  bool operator==(const SpectralState&) const = default;
};

}  // namespace sounder
