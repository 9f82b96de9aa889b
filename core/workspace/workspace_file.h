#pragma once

#include "core/workspace/workspace.h"

namespace sounder {

/// Whether the name ends in .sounder.
bool is_workspace_path(const std::string& path);

/// Names the workspace's files relative to `path`, which changes only once all is on the disk.
/// Gives the new file's `workspace_stamp`. Throws DataError or UsageError.
std::size_t save_workspace(const std::string& path, Workspace workspace);

/// A number that changes with the file's contents; nothing if there is no file to read.
std::optional<std::size_t> workspace_stamp(const std::string& path);

/// Its files get absolute paths. Each is looked for where the workspace says, then from the folder
/// that it was saved in, then beside it; `notices` tells of those found the last two ways.
/// Throws DataError.
Workspace load_workspace(const std::string& path, std::vector<std::string>& notices);

/// Those of its files that don't exist, the inputs' first. There are none on a cluster.
std::vector<std::string> missing_files(Workspace workspace);
/// Makes the workspace open without `file`, if that is one of its `other_files`. Returns whether it
/// is.
bool go_without(Workspace& workspace, const std::string& file);

/// Tells the workspace that the file `lost` now is `found`. Its other missing files are then looked
/// for in the same relation to that one.
void relocate(Workspace& workspace, const std::string& lost, const std::string& found);

}  // namespace sounder
