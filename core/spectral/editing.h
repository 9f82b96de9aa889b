#pragma once

// What users do to endmembers that have been found.

#include "core/spectral/matching.h"

namespace sounder::spectral {

/// Their mean, by the pixels that each stands for, under the first one's name.
Endmember merged(const std::vector<Endmember>& some);

/// Puts those of `before` that are pinned among `found`. Each takes the place of the most similar,
/// if that is much the same or the count is to stay.
std::vector<Endmember> with_pinned(std::vector<Endmember> found,
                                   const std::vector<Endmember>& before, bool keeps_count);

struct Naming {
  MatchSettings settings;
  Matches matches;
};
/// With the settings that name minerals best: by their absorptions from 2000 to 2450 nm if both
/// sides have those, and with any shift that the wavelengths need, sought from that one. Throws
/// DataError.
Task<Naming> naming_for(Session& session, Spectra spectra, std::shared_ptr<const Spectra> library,
                        double shift = 0);
/// For the user.
std::string describe(const Naming& naming);

/// Gives each but the pinned the name of its best match, with a question mark if that fits poorly.
void name_by_matches(std::vector<Endmember>& endmembers, const Matches& matches,
                     const Spectra& library);

}  // namespace sounder::spectral
