#pragma once

#include "core/spectral/subspace.h"

namespace sounder::spectral {

/// The first components, and the part of the mean that they leave, without which the angles
/// between pixels would be lost.
Matrix signal_basis(int count, const Statistics& statistics, const Eigenpairs& components);
std::vector<double> in_basis(const Matrix& basis, std::span<const double> spectrum);

/// Whether a pixel is in a sample of about `most` of the `usable` ones.
bool is_drawn(Index pixel, Index most, Index usable);
/// The coordinates of such a sample, a row for each pixel.
Task<Matrix> sample_pixels(const Strips& strips, const Matrix& basis, Index usable, Index most);

}  // namespace sounder::spectral
