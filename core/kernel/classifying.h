#pragma once

#include "core/kernel/classifier.h"
#include "core/kernel/strip.h"

namespace sounder::kernel {

/// Adds the squares of a projection's planes to `sums`, or overwrites `sums` with them if `starts`.
struct AddSquares {
  Projection from;
  bool starts;
  double* sums;

  SOUNDER_SHARED void operator()(int pixel) const {
    double sum = starts ? 0 : sums[pixel];
    for (int k = 0; k < from.directions; ++k) sum += from.along(k, pixel) * from.along(k, pixel);
    sums[pixel] = sum;
  }
};

/// Scores pixels against some references, the first of which has the number `first`.
struct ScorePixels {
  /// The pixels projected on the reference spectra, which have unit length for angles, are whitened
  /// for ACE and the matched filter, and are otherwise unchanged.
  Projection from;
  Classifier method;
  /// For ACE each pixel's squared distance from the background, and for k-means each reference's
  /// squared length.
  const double* squares;
  int band_count;
  int first;
  /// Whether `out` gets a plane for each reference. Else it has the number of the best so far, from
  /// 1, and that one's score.
  bool keeps_all;
  Planes out;

  /// A number that ranks reference `k` for a pixel, higher being better. Comparing these saves an
  /// arccosine or a root for each reference.
  SOUNDER_SHARED double merit(int k, int pixel) const {
    const double along = from.along(k, pixel);
    return method == Classifier::kmeans ? 2 * along - squares[k] : along;
  }

  SOUNDER_SHARED float score(double own, int pixel) const {
    if (method == Classifier::sam) {
      const double cosine = own / sqrt(from.square(pixel));
      own = acos(cosine > 1 ? 1 : cosine < -1 ? -1 : cosine);
    } else if (method == Classifier::ace) {
      own = squares[pixel] == 0 ? 0 : own * fabs(own) / squares[pixel];
    } else if (method == Classifier::kmeans) {
      own = sqrt(fabs(from.square(pixel) - own) / band_count);
    }
    return static_cast<float>(own);
  }

  SOUNDER_SHARED void operator()(int pixel) const {
    int best = 0;
    double highest = missing<double>();
    for (int k = 0; k < from.directions; ++k) {
      const double own = merit(k, pixel);
      if (keeps_all) out.at(first + k, pixel) = score(own, pixel);
      if (own <= highest || !present(own)) continue;
      highest = own;
      best = k;
    }
    if (keeps_all) return;
    const float own = score(highest, pixel);
    if (first > 0 && present(out.at(1, pixel)) &&
        !(is_distance(method) ? own < out.at(1, pixel) : own > out.at(1, pixel)))
      return;
    out.at(0, pixel) = present(own) ? static_cast<float>(first + best + 1) : own;
    out.at(1, pixel) = own;
  }
};

}  // namespace sounder::kernel
