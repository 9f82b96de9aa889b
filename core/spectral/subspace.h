#pragma once

#include "core/spectral/strips.h"

namespace sounder::spectral {

/// Of the good bands of a cube's usable pixels. The covariance divides by their count.
struct Statistics {
  Index pixels = 0;
  std::vector<double> mean;
  Matrix covariance;
};

/// The eigenpairs whose variance is more than the rounding of values with that mean.
Eigenpairs varying(const Matrix& covariance, std::span<const double> mean);

// These are computed once for all who ask. They throw UsageError where there are too few pixels.

Task<std::shared_ptr<const Statistics>> statistics_of(Session& session, Cube cube);
/// The components, strongest first, with their variances; for MNF, in units of the noise, which is
/// taken from the differences between neighbours in a row. There is none where nothing varies.
Task<std::shared_ptr<const Eigenpairs>> components_of(Session& session, Cube cube,
                                                      Transform transform);

/// HySime (Bioucas-Dias and Nascimento, 2008): how many directions hold more signal than noise.
/// Nothing unless there are more pixels than bands.
std::optional<int> signal_dimensions(const Statistics& statistics);

}  // namespace sounder::spectral
