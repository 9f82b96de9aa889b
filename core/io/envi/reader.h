#pragma once

#include "core/io/reader.h"

namespace sounder::envi {

/// A header, or a file that has one beside it.
bool recognises(const io::Probe& probe);

/// An image is `data(band, y, x)` or `data(time, y, x)`, and a spectral library is
/// `data(spectrum, band)`. The data set's path is that of the data, whichever of the two is given.
Dataset open(const std::string& path, const Source& source);

/// The header and the data, given either.
std::vector<std::string> files(const std::string& path);

}  // namespace sounder::envi
