#pragma once

#include "app/cli/call.h"
#include "core/spectral/cube.h"
#include "core/spectral/definition.h"

/// What the subcommands on spectra share. Each function throws UsageError or DataError.
namespace sounder::cli {

Option cube_option();

/// Runs a job on the cube that --var names, or on the first, as the common options narrow it.
void run_on_cube(Call& call, const Arguments& arguments,
                 const std::function<Task<bool>(Session&, spectral::Cube)>& job);

/// Writes some of the fields that `state` calls for into one NetCDF file; other formats get the
/// first alone. Gives a document that has the fields.
Task<Document> write_maps(Session& session, Document document, spectral::Cube cube,
                          SpectralState state, std::vector<std::string> names, std::string path,
                          std::string history);

/// The endmembers in the file that --endmembers names, on the cube's bands.
std::vector<spectral::Endmember> given_endmembers(const Arguments& arguments,
                                                  const spectral::Cube& cube);
/// For `render`: --endmembers, --library and --spectrum; and --var if that `names_cube`.
void add_spectra_to_draw(Document& document, const Arguments& arguments, bool names_cube);
/// "LO,HI".
Interval parse_wavelengths(const std::string& option, const std::string& text);

}  // namespace sounder::cli
