#pragma once

#include "app/cli/subcommand.h"
#include "core/state/coordinate_range.h"

/// The data sets of a call. Each function throws UsageError.
namespace sounder::cli {

/// The options that say how files are read, which the window takes too.
std::vector<Option> reading_flags();

/// If a call has no files but has --input, makes the first named input's files the call's files.
void complete_files(Arguments& arguments);

/// The inputs, not yet open: those that a workspace has `saved`, else the call's files; those of
/// --input; and the launcher and the corrections that the call gives.
std::vector<Input> inputs_of(const Arguments& arguments, std::vector<Input> saved = {});

/// The ranges that --sel gives.
std::vector<CoordinateRange> ranges_of(const Arguments& arguments);

}  // namespace sounder::cli
