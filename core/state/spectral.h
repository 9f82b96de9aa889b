#pragma once

#include "core/spectral/cube.h"
#include "core/state/store.h"

namespace sounder {

/// The variable that the analysis of spectra works on; null if the files hold no cube.
FieldPtr spectral_variable(const Document& document);
/// Throws UsageError if there is none.
spectral::Cube spectral_cube(const Document& document);

/// Adds the fields that `state` calls for, in the place of any of their names. Throws UsageError.
void add_spectral_fields(Dataset& data, const spectral::Cube& cube, const SpectralState& state);
/// For `derive`: masks the bad bands of the source that `data` doesn't have as such yet, and adds
/// the document's fields.
void publish_spectral(const Document& document, Dataset& data);
/// Carries the endmembers over to the bands of the document's cube, if those are others than they
/// were made on, and notes its wavelengths. Throws DataError if they don't fit it.
void fit_endmembers(Document& document);

/// For opening: gives `to` the library, and the rest if its cube has the same bands.
void carry_spectral(const Document& from, Document& to);

/// Tells endmembers, and library spectra, apart on light and dark paper.
kernel::Rgba spectrum_color(std::size_t number);

namespace commands {

/// What uses the fields that it takes away is dropped, as `derive_and_prune` says.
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
