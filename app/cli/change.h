#pragma once

#include "app/cli/call.h"
#include "core/change/plan.h"

/// What `paths` and `regions` share with `split`, `map` and `reduce`.
namespace sounder::cli {

// Throw UsageError.
change::Settings paths_settings(const Arguments& arguments);
change::Settings regions_settings(const Arguments& arguments);

/// Tells the call what the analysis of the prepared series will cost.
void expect_search(Call& call, const change::Settings& settings);

/// Runs a job on the prepared series. Errors name the file.
void run_on_series(const Arguments& arguments, Call& call, const change::Settings& settings,
                   const std::function<Task<bool>(Session&)>& job);

/// For a search that was done elsewhere.
struct FinishedSearch {
  /// Makes a plan that only replays the findings, and searches nothing.
  std::function<Task<change::Plan>(Session&, const Document&)> plan;
  std::function<void(const Call&, Json result)> print;
};

/// Writes the files that the arguments ask for, and prints the count.
void search(const Arguments& arguments, const change::Settings& settings,
            const FinishedSearch* searched = nullptr);

}  // namespace sounder::cli
