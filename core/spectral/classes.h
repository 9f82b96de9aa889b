#pragma once

#include "core/spectral/spectra.h"
#include "core/spectral/strips.h"

namespace sounder::spectral {

constexpr Index kMostClasses = 4096;

struct ClassFields {
  /// The number of the best reference, from 1; 0 where its score doesn't pass the threshold.
  FieldPtr number;
  FieldPtr score;
  FieldPtr scores;  ///< (reference, y, x)
};
/// Missing at the pixels that aren't usable. Throws UsageError.
ClassFields class_fields(const Cube& cube, const Classification& settings);

/// Where no threshold is given.
double usual_threshold(Classifier method);

/// A library's spectra on the cube's bands, with colours. Throws DataError if they don't reach
/// them.
std::vector<Endmember> references_from(const Spectra& library, const Cube& cube,
                                       Index most = kMostClasses);

/// With many references, colours repeat. This gives the clearest to those that get the most pixels.
Task<std::vector<Endmember>> colored_by_size(Session& session, Cube cube, Classification settings);

/// The means of k-means, the largest cluster first. Throws UsageError.
Task<std::vector<Endmember>> find_clusters(Session& session, Cube cube, int count);

}  // namespace sounder::spectral
