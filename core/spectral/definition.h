#pragma once

#include "core/spectral/cube.h"
#include "core/spectral/state.h"
#include "core/state/store.h"

namespace sounder {

inline const SpectralState& spectral_of(const Document& document) {
  return document.definitions.get<SpectralState>();
}

/// The variable that the analysis of spectra works on; null if the files hold no cube.
FieldPtr spectral_variable(const Document& document);
/// Throws UsageError if there is none.
spectral::Cube spectral_cube(const Document& document);

/// Adds the fields that `state` calls for. Throws UsageError.
void add_spectral_fields(Namespace& names, const spectral::Cube& cube, const SpectralState& state);

/// Tells endmembers, and library spectra, apart on light and dark paper.
kernel::Rgba spectrum_color(std::size_t number);

namespace commands {

/// Whatever uses a field that the change removes is dropped, as `derive_and_prune` says.
Command change_spectral(std::string label, std::function<void(SpectralState&)> change);
/// Gives them colours, and names where they have none.
Command add_endmembers(std::string label, std::vector<spectral::Endmember> endmembers,
                       bool replace);
/// Applying it throws UsageError if it would only mend bands that the file calls bad.
Command mark_bands(std::vector<Index> bands, bool bad);
/// Changes the first slice, which it adds if need be.
Command change_slice(std::string label, std::function<void(SliceState&)> change);

}  // namespace commands
}  // namespace sounder
