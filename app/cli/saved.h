#pragma once

#include "app/cli/subcommand.h"
#include "core/workspace/workspace.h"

/// A workspace in place of a call's files. Each function throws DataError or UsageError.
namespace sounder::cli {

Option data_option();

/// The workspace that the call names, on the files of --data if there are any; or nothing.
std::optional<Workspace> workspace_in(const Arguments& arguments);

/// The workspace's document, with the inputs, cuts and narrowing that the call has `given`.
Document resume(Workspace workspace, const Document& given, const Arguments& arguments);

}  // namespace sounder::cli
