#pragma once

#include "core/compute/session.h"
#include "core/spectral/spectra.h"

namespace sounder::spectral {

struct Match {
  /// Its place in the library.
  Index entry;
  /// In radians.
  double angle;
  /// How many bands were compared.
  int bands;
};

/// Over the bands where both have values.
Match compare_spectra(const Spectrum& a, const Spectrum& b, Index entry = 0);

struct Matches {
  /// For each spectrum, the library's spectra by rising angle. Entries that share under half as
  /// many bands with it as the best-covered entry are left out, since few bands match too easily.
  std::vector<std::vector<Match>> rankings;
  /// A shift of the wavelengths, other than the given one, with which absorptions clearly line up
  /// better with the library's.
  std::optional<double> better_shift;
  /// The angle beyond which a match says little.
  double poor = 0;

  bool fits(std::size_t spectrum) const {
    return !rankings[spectrum].empty() && rankings[spectrum][0].angle <= poor;
  }
};

/// Throws DataError, saying why, if the library doesn't fit the spectra.
Task<Matches> match_spectra(Session& session, Spectra spectra,
                            std::shared_ptr<const Spectra> library, MatchSettings settings);

}  // namespace sounder::spectral
