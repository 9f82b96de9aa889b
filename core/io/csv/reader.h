#pragma once

#include "core/io/reader.h"

namespace sounder::csv {

/// A table has no signature, so this goes by the extension: .csv, .tsv or .txt.
bool recognises(const io::Probe& probe);

/// A table with columns of longitudes and latitudes has a row for each point. Any other has a row
/// for each band and a column for each spectrum, and is `data(spectrum, band)`. Columns named
/// "band" or "wavelength…" give the band axis instead.
Dataset open(const std::string& path, const Source& source);

}  // namespace sounder::csv
