#pragma once

#include "core/spectral/matrix.h"
#include "core/spectral/pixel_array.h"

namespace sounder::spectral {

/// Points on the host, with a plane for each dimension. Missing ones take no part.
struct Cloud {
  Cloud(int planes, Index points, PixelStorage where)
      : dimensions(planes), size(points), keeping(where), values(planes * size, where) {}

  int dimensions;
  Index size;
  PixelStorage keeping;
  PixelArray<float> values;

  float* plane(int d) const { return values.data() + d * size; }
  /// Fills `out` with the point's first coordinates.
  void get(Index point, std::span<double> out) const;
};

// Each of these returns as many points as the cloud has dimensions, or fewer if the cloud spans
// fewer.

/// N-FINDR (Winter, 1999): the corners of a simplex in all but the last dimension, which no
/// exchange of one for another point makes larger.
Task<std::vector<Index>> largest_simplex(Session& session, const Cloud& cloud);

/// Vertex component analysis (Nascimento and Bioucas-Dias, 2005), with fixed random directions.
/// `mean` is the cloud's. If `projective`, brightness is divided out, which works only with little
/// noise.
Task<std::vector<Index>> vertex_components(Session& session, const Cloud& cloud,
                                           std::vector<double> mean, bool projective);

}  // namespace sounder::spectral
