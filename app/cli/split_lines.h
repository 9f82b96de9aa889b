#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <thread>

#include "core/change/finding.h"
#include "core/data/types.h"

/// The lines that go from `split` to `map` to `reduce`, in Hadoop Streaming's protocol:
///
///     JOB-TASK[-PART] <tab> CHECKSUM <space> CONTENTS
///
/// They are printable ASCII but for that tab, and the same for every attempt at a task.
namespace sounder::cli {

struct TaskLine {
  std::uint64_t job = 0;
  /// From 0.
  Index task = 0;
  /// Unset in the line that describes a task. In a task's results, part 0 is the summary, and the
  /// other parts hold findings.
  std::optional<Index> part;
  std::string contents;

  std::uint64_t checksum() const;
};

/// To standard output. Throws DataError.
void print_line(const TaskLine& line);
/// Calls `take` with each line of standard input that isn't blank, and its number from 1. It gets
/// nothing for a line that is damaged or of another kind. A leading number and tab, which is the
/// key that Hadoop's NLineInputFormat gives, is ignored.
void read_lines(const std::function<void(Index number, std::optional<TaskLine>)>& take);

/// Numbers are written so that they read back exactly.
std::string to_text(std::span<const change::Finding> findings);
/// Throws DataError.
std::vector<change::Finding> parse_findings(std::string_view text);

/// Under Hadoop, which kills a task that is silent for ten minutes, reports a status now and then
/// until the returned thread is destroyed.
std::jthread keep_task_alive(std::string status);

}  // namespace sounder::cli
