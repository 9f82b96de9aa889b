// Does the tasks on standard input. It writes nothing but its lines, so it can be run again.

#include <fmt/core.h>

#include "app/cli/split_job.h"
#include "app/cli/split_lines.h"
#include "core/base/text.h"
#include "core/change/ranking.h"

namespace sounder::cli {
namespace {

/// Fixed, so that a task's lines don't depend on the back end or the memory that it ran with.
constexpr std::size_t kFindingsInLine = 1024;

struct Tasks {
  SplitJob job;
  std::map<Index, Box> cells;
};

/// Prints the findings of one task.
class FindingPrinter {
 public:
  FindingPrinter(std::uint64_t job, Index task) : line_{job, task, 0} {}

  void add(std::span<const change::Finding> findings) {
    for (const change::Finding& finding : findings) {
      waiting_.push_back(finding);
      if (waiting_.size() == kFindingsInLine) flush();
    }
  }

  /// The summary comes last, so only a task that has ended has one.
  void finish(Json summary) {
    if (!waiting_.empty()) flush();
    summary["parts"] = parts_;
    print(0, summary.dump());
  }

 private:
  void flush() {
    print(++parts_, to_text(waiting_));
    waiting_.clear();
  }

  void print(Index part, std::string contents) {
    line_.part = part;
    line_.contents = std::move(contents);
    print_line(line_);
  }

  TaskLine line_;
  Index parts_ = 0;
  std::vector<change::Finding> waiting_;
};

Task<bool> do_task(Session& session, const Document& document, const SplitJob& job, Box cells,
                   FindingPrinter& parts) {
  const change::Plan plan = co_await job.plan(session, document, cells);
  std::optional<change::Largest> largest;
  if (const auto top = parse_integer(job.arguments.get("--top"))) largest.emplace(*top);
  std::uint64_t count = 0;
  const change::Sink sink = [&](std::span<const change::Finding> findings) {
    count += findings.size();
    largest ? largest->add(findings) : parts.add(findings);
  };
  const std::uint64_t present = co_await stream_all(session, plan, sink);
  if (largest) parts.add(std::move(*largest).finish());
  parts.finish({{"count", count}, {"any_values", present > 0}, {"job", job.to_json()}});
  co_return true;
}

void run_map_tasks(const Arguments& own) {
  std::map<std::uint64_t, Tasks> jobs;
  read_lines([&](Index number, const std::optional<TaskLine>& line) {
    if (!line || line->part) {
      throw DataError(
          fmt::format("standard input: line {} is no task from split, or is damaged", number));
    }
    read_json(line->contents, [&](const Json& json) {
      Tasks& tasks = jobs[line->job];
      if (tasks.cells.empty()) tasks.job = SplitJob::from_json(json.at("job"));
      tasks.cells[line->task] = box_from_json(json.at("cells"));
    });
  });
  const std::jthread alive = keep_task_alive("searching");
  for (auto& entry : jobs) {
    Tasks& tasks = entry.second;
    const Arguments arguments = tasks.job.with(own);
    Call call(arguments);
    expect_search(call, tasks.job.settings());
    // Tasks are erased as they end, so a job that restarts after a GPU failure resumes at its task.
    run_on_series(arguments, call, tasks.job.settings(), [&](Session& session) -> Task<bool> {
      for (; !tasks.cells.empty(); tasks.cells.erase(tasks.cells.begin())) {
        FindingPrinter parts(entry.first, tasks.cells.begin()->first);
        co_await do_task(session, call.document(), tasks.job, tasks.cells.begin()->second, parts);
      }
      co_return true;
    });
  }
}

}  // namespace

Subcommand map_command() {
  return {.name = "map",
          .help = "Do the tasks from split on standard input, and print lines for reduce",
          .run = run_map_tasks,
          .takes_data = false};
}

}  // namespace sounder::cli
