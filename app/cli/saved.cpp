#include "app/cli/saved.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "app/cli/call.h"
#include "core/base/error.h"
#include "core/workspace/restore.h"
#include "core/workspace/workspace_file.h"

namespace sounder::cli {

Option data_option() {
  return {"--data", "FILE...", "Use the workspace on these files in place of its own",
          Option::Use::list};
}

std::optional<Workspace> workspace_in(const Arguments& arguments) {
  if (std::ranges::none_of(arguments.files, is_workspace_path)) {
    if (arguments.has("--data")) throw UsageError("--data goes with a workspace, a .sounder file");
    return std::nullopt;
  }
  if (arguments.files.size() > 1)
    throw UsageError("a workspace comes alone; name other data with --data");
  const std::string& path = arguments.files.front();
  std::vector<std::string> notices;
  Workspace workspace = load_workspace(path, notices);
  if (arguments.has("--data")) workspace = with_files(workspace, arguments.all("--data"));
  if (!arguments.has("--data")) std::ranges::for_each(notices, print_notice);
  // A launcher command that a workspace stores is never run: --launcher replaces it. On the cluster
  // itself, the workspace's paths work without a launcher.
  bool remote = false;
  for (Input& input : workspace.document.inputs) {
    if (input.source.launcher.empty()) continue;
    input.source.launcher = arguments.get("--launcher");
    remote = true;
  }
  Workspace needed;
  needed.document.inputs = inputs_of(arguments, workspace.document.inputs);
  const std::vector<std::string> missing = missing_files(needed);
  for (const Input& input : missing.empty() ? std::vector<Input>() : needed.document.inputs) {
    const bool is_first = input.name == needed.document.inputs[0].name;
    if (std::ranges::count(input.source.paths, missing[0]) == 0 ||
        (is_first && arguments.has("--data")))
      continue;
    throw DataError(
        fmt::format("{}: its data {} is {}.", path, missing[0],
                    remote ? "on a cluster. Give the command that reaches it with --launcher"
                           : "not there. Say where it is with " +
                                 (is_first ? "--data" : "--input " + input.name + "=FILE")));
  }
  return workspace;
}

Document resume(Workspace workspace, const Document& given, const Arguments& arguments) {
  Document& saved = workspace.document;
  saved.inputs = given.inputs;
  for (const auto& [axis, range] : given.cuts) saved.cuts[axis] = range;
  saved.narrowing.insert(saved.narrowing.end(), given.narrowing.begin(), given.narrowing.end());
  std::vector<std::string> notices;
  try {
    for (const std::string& file : missing_files(workspace)) {
      if (go_without(workspace, file)) notices.push_back("its library " + file + " is not there");
    }
    Document document = restore(workspace, given.inputs, notices);
    for (const std::string& notice : notices) print_notice(notice);
    return document;
  } catch (const std::runtime_error& error) {
    throw DataError(fmt::format("{} can't be used on {}: {}", arguments.files.front(),
                                given.main_paths().front(), error.what()));
  }
}

}  // namespace sounder::cli
