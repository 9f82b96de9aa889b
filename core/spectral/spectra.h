#pragma once

#include "core/data/dataset.h"
#include "core/spectral/settings.h"

namespace sounder::spectral {

/// Named spectra on one band axis: a library, or a table of endmembers.
struct Spectra {
  /// The file, for messages.
  std::string path;
  AxisPtr bands;
  std::vector<std::string> names;
  std::vector<Spectrum> values;
};

/// The spectra of a data set that is an ENVI library or a table. Throws DataError.
Spectra read_spectra(const Dataset& data);
/// Opens the file, and reads its spectra as above.
Spectra read_spectra(const std::string& path);

/// Throws UsageError unless the name ends in .csv or .sli.
void check_spectra_path(const std::string& path);
/// Writes those bands as a table with a column for each spectrum, or as an ENVI library.
void write_spectra(const std::string& path, const Spectra& spectra, Range bands,
                   const std::string& history);

Spectra table_of(const std::vector<Endmember>& endmembers, const AxisPtr& bands);
/// The spectra on the bands of a cube, of which those in `kept` matter. Throws DataError, saying
/// why, if they don't fit it.
std::vector<Endmember> endmembers_from(const Spectra& spectra, const AxisPtr& bands, Range kept,
                                       Index most = kMostEndmembers);

/// Carries spectra from one sensor's bands to another's, which are taken to be Gaussians as wide as
/// the file says, or else as their spacing. Without wavelengths, bands go by their order.
class Resampler {
 public:
  /// `shift` is added to the wavelengths of `to`. Throws DataError, naming `from`'s file.
  Resampler(const Spectra& from, const Axis& to, double shift = 0);

  /// Missing where the spectrum has no values near a band.
  Spectrum operator()(const Spectrum& spectrum) const;

 private:
  /// For each new band, the old ones that make it, with weights that add up to 1 at most.
  std::vector<std::map<Index, double>> weights_;
};

bool has_wavelengths(const Axis& axis);
std::vector<Index> indices_of(Range range);
/// The bands by rising wavelength, without repeats of one.
std::vector<Index> by_wavelength(const Axis& axis, std::vector<Index> bands);
/// For each band, the usual step between its neighbours.
std::vector<double> band_spacing(const Axis& axis);
/// Each value's ratio to the upper convex hull of those in `bands`, which are by wavelength.
/// It is missing in all others.
Spectrum without_continuum(const Axis& axis, const Spectrum& spectrum, std::vector<Index> bands);

}  // namespace sounder::spectral
