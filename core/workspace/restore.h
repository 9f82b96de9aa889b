#pragma once

#include "core/workspace/workspace.h"

namespace sounder {

/// The workspace's document on `inputs`, which are open and named, and needn't be what it was saved
/// with. Reads its other files. `notices` tells what has no meaning on that data; it stays in the
/// document. Throws DataError or UsageError if an analysis or the program can't be had.
Document restore(const Workspace& workspace, std::vector<Input> inputs,
                 std::vector<std::string>& notices);

/// The workspace with other files of this machine as its first input.
Workspace with_files(Workspace workspace, std::vector<std::string> paths);

}  // namespace sounder
