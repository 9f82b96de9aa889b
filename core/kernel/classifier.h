#pragma once

#include "core/kernel/shared.h"

namespace sounder::kernel {

/// The spectral angle, the adaptive coherence estimator, the matched filter, and the nearest mean.
enum class Classifier : U8 { sam, ace, mf, kmeans };

/// Whether a lower score is the better.
SOUNDER_SHARED bool is_distance(Classifier method) {
  return method == Classifier::sam || method == Classifier::kmeans;
}

}  // namespace sounder::kernel
