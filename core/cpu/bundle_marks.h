#pragma once

// Which gathered cells have changed sides, and what that does to a histogram.

#include <cstring>

#include "core/data/types.h"
#include "core/kernel/bundles.h"

namespace sounder::cpu {

/// Marks and sides are looked through eight at a time.
inline kernel::U64 eight_bytes(const void* from) {
  kernel::U64 word = 0;
  std::memcpy(&word, from, sizeof(word));
  return word;
}

/// As BundleKernels::mark, for one bundle whose first `real` cells are no padding.
void mark_bundle(const float* condition, kernel::U32 real, kernel::U32* held, kernel::Mark* marks);

/// As BundleKernels::move_bins, for some whole bundles. Several threads may move the same bins.
void move_exact_bins(const kernel::ExactBins& bins, const kernel::Mark* marks, Range cells,
                     const kernel::GatheredAxis& x, const kernel::GatheredAxis& y,
                     const double* weights);

}  // namespace sounder::cpu
