#include "core/workspace/workspace_file.h"

#include <fmt/core.h>

#include <filesystem>
#include <utility>

#include "core/base/error.h"
#include "core/base/staged_file.h"
#include "core/base/text.h"
#include "core/io/raw/input_file.h"

namespace sounder {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kLargestFile = 64 << 20;

bool is_there(const fs::path& file) {
  std::error_code unreadable;
  return fs::exists(file, unreadable);
}

bool same_file(const fs::path& a, const fs::path& b) {
  std::error_code absent;
  return fs::equivalent(a, b, absent);
}

/// The file's folder with symbolic links resolved, since ".." goes up from where a folder really
/// is.
fs::path real_folder_of(const fs::path& file) {
  std::error_code unreadable;
  const fs::path real = fs::weakly_canonical(fs::absolute(file), unreadable);
  return (unreadable ? fs::absolute(file) : real).parent_path();
}

/// The path of `file` relative to the folder. It keeps a symbolic link that the user went through,
/// such as a project's `data` that points to a larger disk.
std::string relative_to(const fs::path& folder, const fs::path& named_folder, fs::path file) {
  file = fs::absolute(file);
  const fs::path as_named = file.lexically_normal().lexically_relative(named_folder);
  if (same_file(folder / as_named, file)) return as_named;
  return (real_folder_of(file.parent_path() / "_") / file.filename()).lexically_relative(folder);
}

fs::path from(const fs::path& folder, const fs::path& relative) {
  const fs::path joined = folder / relative;
  const fs::path tidy = joined.lexically_normal();
  return !is_there(joined) || same_file(joined, tidy) ? tidy : joined;
}

/// The workspace's files that lie on this machine.
std::vector<std::string*> local_files(Workspace& workspace) {
  std::vector<std::string*> files;
  for (Input& input : workspace.document.inputs) {
    for (std::string& path : input.source.paths) {
      if (input.source.launcher.empty()) files.push_back(&path);
    }
  }
  for (std::string* other : workspace.other_files()) files.push_back(other);
  return files;
}

}  // namespace

bool is_workspace_path(const std::string& path) { return to_lower(path).ends_with(".sounder"); }

std::size_t save_workspace(const std::string& path, Workspace workspace) {
  if (!is_workspace_path(path))
    throw UsageError(path + ": a workspace's name must end in .sounder");
  const fs::path folder = real_folder_of(path);
  const fs::path named_folder = fs::absolute(path).lexically_normal().parent_path();
  for (std::string* file : local_files(workspace)) *file = relative_to(folder, named_folder, *file);
  workspace.saved_in = folder;
  const std::string text = format_workspace(std::move(workspace));
  replace_file(path, text);
  return std::hash<std::string>()(text);
}

std::optional<std::size_t> workspace_stamp(const std::string& path) {
  try {
    return std::hash<std::string>()(io::InputFile(path).head(kLargestFile));
  } catch (const DataError&) {
    return std::nullopt;
  }
}

Workspace load_workspace(const std::string& path, std::vector<std::string>& notices) {
  const io::InputFile input(path);
  if (input.size() == 0) io::refuse(path, "it is empty");
  if (input.size() > kLargestFile) io::refuse(path, "it is too large to be a workspace");
  const std::string text = input.head(kLargestFile);
  Workspace workspace;
  try {
    workspace = parse_workspace(text);
  } catch (const DataError& error) {
    io::refuse(path, error.what());
  }
  const fs::path folder = real_folder_of(path);
  const fs::path before = std::exchange(workspace.saved_in, "");
  bool told = false;
  for (std::string* file : local_files(workspace)) {
    const fs::path named = from(folder, *file);
    const std::array places{named, before.is_absolute() ? from(before, *file) : named,
                            folder / named.filename()};
    const auto* found = std::find_if(places.begin(), places.end(), is_there);
    *file = found != places.end() ? *found : named;
    if (*file != named && !std::exchange(told, true))
      notices.push_back(fmt::format("{} is not there, so {} is used", named.string(), *file));
  }
  return workspace;
}

std::vector<std::string> missing_files(Workspace workspace) {
  std::vector<std::string> missing;
  for (const std::string* path : local_files(workspace)) {
    if (!is_there(*path)) missing.push_back(*path);
  }
  return missing;
}

bool go_without(Workspace& workspace, const std::string& file) {
  for (std::string* other : workspace.other_files()) {
    if (*other != file) continue;
    other->clear();
    return true;
  }
  return false;
}

void relocate(Workspace& workspace, const std::string& lost, const std::string& found) {
  const fs::path old_folder = fs::path(lost).parent_path();
  const fs::path new_folder = fs::path(found).parent_path();
  for (std::string* file : local_files(workspace)) {
    const fs::path moved = from(new_folder, fs::path(*file).lexically_relative(old_folder));
    if (*file == lost) {
      *file = found;
    } else if (!is_there(*file) && is_there(moved)) {
      *file = moved;
    }
  }
}

}  // namespace sounder
