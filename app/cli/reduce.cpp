// Joins the lines of all tasks, which may come in any order and any number of times.

#include <fmt/ranges.h>

#include <filesystem>
#include <fstream>

#include "app/cli/split_job.h"
#include "app/cli/split_lines.h"
#include "core/base/scratch_file.h"

namespace sounder::cli {
namespace {

/// The lines of one job, with their findings on disk.
class Results {
 public:
  /// Reads standard input. Throws DataError unless it holds all of one job.
  Results() {
    read_lines([this](Index number, const std::optional<TaskLine>& line) {
      if (line && line->part) return add(*line, *line->part);
      if (line) throw DataError("standard input holds tasks; they go to map, and its lines here");
      // A killed attempt leaves half a line. If findings were lost with it, the later check for
      // completeness fails.
      if (damaged_++ == 0) first_damaged_ = number;
    });
    if (damaged_ > 0) {
      print_notice(
          fmt::format("Lines that are damaged or not from map are left out: {}, from line {} on.",
                      damaged_, first_damaged_));
    }
    check_complete();
  }

  const SplitJob& job() const { return job_; }
  std::uint64_t count() const { return count_; }

  /// Hands all findings to `sink` in order, as `change::Plan::stream_findings` does for a tile.
  Task<std::uint64_t> stream_findings(Session& session, change::Sink sink) const {
    std::string text;
    double done = 0;
    for (const auto& entry : parts_) {
      session.report(done++ / static_cast<double>(parts_.size()));
      text.resize(entry.second.length);
      file_.read(entry.second.offset, text.data(), text.size());
      sink(parse_findings(text));
      co_await session.pause();
    }
    co_return any_values_ ? 1 : 0;
  }

 private:
  struct Part {
    std::uint64_t checksum;
    std::uint64_t offset = 0;
    std::size_t length = 0;
  };

  void add(const TaskLine& line, Index part) {
    if (parts_.empty()) id_ = line.job;
    if (line.job != id_) throw DataError("standard input holds the results of more than one job");
    const auto [known, is_new] = parts_.try_emplace({line.task, part}, Part{line.checksum()});
    if (!is_new && known->second.checksum != line.checksum()) {
      throw DataError(fmt::format(
          "two attempts at task {} found different things; has the data changed?", line.task));
    }
    if (!is_new) return;
    if (part > 0) {
      known->second.offset = file_.append(line.contents.data(), line.contents.size());
      known->second.length = line.contents.size();
      return;
    }
    read_json(line.contents, [&](const Json& summary) {
      if (ended_.empty()) job_ = SplitJob::from_json(summary.at("job"));
      ended_[line.task] = summary.at("parts").get<Index>();
      count_ += summary.at("count").get<std::uint64_t>();
      any_values_ = any_values_ || summary.at("any_values").get<bool>();
    });
  }

  void check_complete() const {
    constexpr std::size_t kMostNamed = 20;
    if (ended_.empty()) throw DataError("standard input holds no task that map has finished");
    std::vector<Index> missing;
    for (Index task = 0; task < job_.tasks; ++task) {
      const auto own = ended_.find(task);
      const Index found =
          std::distance(parts_.lower_bound({task, 1}), parts_.lower_bound({task + 1, 0}));
      if (own == ended_.end() || own->second != found) missing.push_back(task);
    }
    if (missing.empty()) return;
    const std::size_t named = std::min(missing.size(), kMostNamed);
    throw DataError(fmt::format(
        "results are missing or incomplete for {} of {} tasks, counted from 0: {}{}. Map those "
        "again, and give all lines to one reducer",
        missing.size(), job_.tasks, fmt::join(std::span(missing).first(named), ", "),
        named < missing.size() ? " and more" : ""));
  }

  std::uint64_t id_ = 0;
  SplitJob job_;
  /// By task and part, which is the findings' order.
  std::map<std::pair<Index, Index>, Part> parts_;
  /// The number of parts of each task that has ended.
  std::map<Index, Index> ended_;
  ScratchFile file_;
  std::uint64_t count_ = 0;
  bool any_values_ = false;
  Index damaged_ = 0;
  Index first_damaged_ = 0;
};

/// A table that goes to standard output only when it is complete.
class PrintedTable {
 public:
  PrintedTable() : folder_(scratch_folder() + "/sounder-XXXXXX") {
    if (mkdtemp(folder_.data()) == nullptr)
      throw DataError(scratch_folder() + ": can't make a temporary folder there");
  }
  ~PrintedTable() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }
  PrintedTable(const PrintedTable&) = delete;
  PrintedTable& operator=(const PrintedTable&) = delete;

  std::string path() const { return folder_ + "/table.csv"; }

  void print() const {
    std::ifstream table(path(), std::ios::binary);
    // The folder is removed now, since a closed pipe would end the program without destructors.
    std::filesystem::remove_all(folder_);
    std::vector<char> bytes(1 << 20);
    while (table.read(bytes.data(), std::ssize(bytes)).gcount() > 0) {
      const auto count = static_cast<std::size_t>(table.gcount());
      if (std::fwrite(bytes.data(), 1, count, stdout) != count)
        throw DataError("standard output can't be written");
    }
    if (!table.eof()) throw DataError(path() + " can't be read");
  }

 private:
  std::string folder_;
};

Task<change::Plan> replay_plan(Session& session, const Document& document, const Results& results) {
  const SplitJob& job = results.job();
  change::Plan plan = co_await job.plan(session, document, job.space);
  plan.notices = job.notices;
  plan.tiles = {job.space};
  plan.input = nullptr;
  plan.stream_findings = [&results](Session& own, const Box&, Interval, change::Sink sink) {
    return results.stream_findings(own, std::move(sink));
  };
  co_return plan;
}

void run_reduce(const Arguments& own) {
  const std::jthread alive = keep_task_alive("joining results");
  const Results results;
  const SplitJob& job = results.job();
  if (own.has("--coverage") && (job.method != "regions" || job.arguments.has("--top")))
    throw UsageError("--coverage needs a search for regions that was split without --top");
  Arguments arguments = job.with(own);
  arguments.line = own.line;
  // `reduce` computes next to nothing, which isn't worth starting a GPU for.
  arguments.options.try_emplace("--backend", std::vector<std::string>{"cpu"});
  std::optional<PrintedTable> table;
  if (!own.has("--out") && !own.has("--json"))
    arguments.options["--out"] = {table.emplace().path()};
  const FinishedSearch searched{[&](Session& session, const Document& document) {
                                  return replay_plan(session, document, results);
                                },
                                [&](const Call& call, Json result) {
                                  result["count"] = results.count();
                                  table ? table->print() : call.print(result);
                                }};
  search(arguments, job.settings(), &searched);
}

}  // namespace

Subcommand reduce_command() {
  return {
      .name = "reduce",
      .help = "Join the lines from map on standard input into the search's result",
      .options = {{"--out", "R.csv", "CSV (.csv) or GeoJSON (.geojson); by default CSV is printed"},
                  {"--coverage", "C.nc", "Write how many regions lie over each cell"},
                  {"--json", "", "Print the count as a JSON object, and no table"}},
      .run = run_reduce,
      .takes_data = false};
}

}  // namespace sounder::cli
