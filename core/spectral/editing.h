#pragma once

// What users do to endmembers that have been found.

#include "core/spectral/matching.h"

namespace sounder::spectral {

/// Their mean, by the pixels that each stands for, under the first one's name.
Endmember merged(const std::vector<Endmember>& some);

/// Adds the pinned endmembers of `before` to `found`. Each replaces the most similar found
/// endmember if that is much the same, or if `keeps_count`.
std::vector<Endmember> with_pinned(std::vector<Endmember> found,
                                   const std::vector<Endmember>& before, bool keeps_count);

struct Naming {
  MatchSettings settings;
  Matches matches;
};
/// Matches the spectra with the settings that name minerals best: by their absorptions from 2000 to
/// 2450 nm if both sides cover that range, and with any shift that the wavelengths need. The search
/// for a shift starts from `shift`. Throws DataError.
Task<Naming> naming_for(Session& session, Spectra spectra, std::shared_ptr<const Spectra> library,
                        double shift = 0);
/// For the user.
std::string describe(const Naming& naming);

/// Gives each but the pinned the name of its best match, with a question mark if that fits poorly.
void name_by_matches(std::vector<Endmember>& endmembers, const Matches& matches,
                     const Spectra& library);

}  // namespace sounder::spectral
