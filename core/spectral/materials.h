#pragma once

#include "core/compute/session.h"
#include "core/spectral/matrix.h"

namespace sounder::spectral {

struct Materials {
  /// Which of the candidates are left, and a row for what each has become.
  std::vector<int> kept;
  Matrix spectra;
  /// With 2 endmembers, with 3 and so on: the pixels' root-mean-square residual over their length.
  std::vector<double> residuals;
};

/// Drops candidates, the least useful first, until each is a material of its own. `pixels` is a
/// sample of the image, and both have a row for each spectrum, in one orthonormal basis.
Task<Materials> find_materials(Session& session, Matrix pixels, Matrix candidates);

}  // namespace sounder::spectral
