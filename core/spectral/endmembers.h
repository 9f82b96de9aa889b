#pragma once

#include "core/compute/session.h"
#include "core/spectral/cube.h"
#include "core/spectral/settings.h"

namespace sounder::spectral {

struct Extraction {
  /// Without names or colours. The endmember with the most pixels comes first.
  std::vector<Endmember> endmembers;
  /// HySime's count, unless there are too few pixels for it.
  std::optional<int> estimate;
  Index usable_pixels = 0;
  /// As those of `Materials`; none if the count was given.
  std::vector<double> residuals;
  /// What the user should know.
  std::vector<std::string> notices;
};

/// Throws UsageError, saying why, if the cube can't hold that many.
Task<Extraction> extract_endmembers(Session& session, Cube cube, ExtractionSettings settings);

}  // namespace sounder::spectral
