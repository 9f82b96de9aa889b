#pragma once

#include "core/analysis/scene.h"

namespace sounder {

struct Written {
  /// Cells that aren't missing.
  std::uint64_t count = 0;
  /// What the format couldn't hold.
  std::vector<std::string> notices;
};

/// Writes a variable or an expression as the variable `result`, block by block, in the format that
/// `path` names. Cells that the scene leaves out are missing. Throws DataError or UsageError.
Task<Written> write_field(const Scene& scene, std::string text, std::string path, std::string history);

}  // namespace sounder
