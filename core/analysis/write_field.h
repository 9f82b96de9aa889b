#pragma once

#include "core/analysis/scene.h"

namespace sounder {

/// Writes a variable or an expression as the variable `result`, block by block, in the format that
/// `path` names. Cells that the scene leaves out are missing. Gives the number that aren't.
/// Throws DataError or UsageError.
Task<std::uint64_t> write_field(const Scene& scene, std::string text, std::string path, std::string history);

}  // namespace sounder
