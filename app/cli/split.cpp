// Plans a search, which may take passes over all the data, and prints a line for each task.

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "app/cli/split_job.h"
#include "app/cli/split_lines.h"
#include "app/cli/values.h"
#include "core/change/definition.h"

namespace sounder::cli {
namespace {

/// A task's cells: seconds to minutes of work, which is worth a process and cheap to repeat.
constexpr Index kTaskCells = Index{1} << 26;
constexpr int kMostTasks = 1'000'000;

bool has_option(const std::vector<Option>& options, const std::string& name) {
  return std::ranges::find(options, name, &Option::name) != options.end();
}

/// The options that belong to the search: those of its own subcommand, and those that cut the data.
SplitJob job_of(const Arguments& arguments) {
  SplitJob job{arguments.files.front()};
  if ((job.method != "paths" && job.method != "regions") || arguments.files.size() < 2)
    throw UsageError("split takes paths or regions, and then the files and options of that search");
  const Subcommand own = job.method == "paths" ? paths_command() : regions_command();
  for (const Option& option : own.options) {
    if (option.use == Option::Use::required && !arguments.has(option.name))
      throw UsageError(fmt::format("{} is required. See {} --help.", option.name, own.name));
  }
  for (const auto& [name, values] : arguments.options) {
    if (name == "--out" || name == "--coverage" || name == "--json")
      throw UsageError(fmt::format("{} is for reduce; split prints its tasks", name));
    if (has_option(own.options, name) || has_option(data_flags(), name)) {
      job.arguments.options[name] = values;
    } else if (name != "--tasks" && !has_option(engine_flags(), name)) {
      throw UsageError(fmt::format("{} is no option of {}", name, own.name));
    }
  }
  // Paths are made absolute, since tasks run in other working folders.
  const auto absolute = [](const std::string& path) {
    return path.empty() ? path : std::filesystem::absolute(path).string();
  };
  for (std::size_t i = 1; i < arguments.files.size(); ++i)
    job.arguments.files.push_back(absolute(arguments.files[i]));
  job.arguments.options.erase("--input");
  for (const std::string& input : arguments.all("--input")) {
    const std::size_t path = input.find('=') + 1;
    job.arguments.options["--input"].push_back(input.substr(0, path) +
                                               absolute(input.substr(path)));
  }
  if (arguments.has("--program"))
    job.arguments.options["--program"] = {absolute(arguments.get("--program"))};
  if (arguments.has("--top"))
    parse_count("--top", arguments.get("--top"), 1, std::numeric_limits<int>::max());
  return job;
}

/// The job's id. It includes the files' modification times, so that results from before and after a
/// file was rewritten aren't joined.
std::uint64_t identify(const SplitJob& job) {
  Digest digest = Digest::of(job.to_json().dump());
  for (const std::string& path : job.arguments.files) {
    std::error_code absent;
    digest.add(std::filesystem::last_write_time(path, absent).time_since_epoch().count());
  }
  return digest.word();
}

void run_split(const Arguments& own) {
  SplitJob job = job_of(own);
  const Index wanted =
      own.has("--tasks") ? parse_count("--tasks", own.get("--tasks"), 1, kMostTasks) : 0;
  const change::Settings settings = job.settings();
  const Arguments arguments = job.with(own);
  Call call(arguments);
  std::vector<Box> shares;
  run_on_series(arguments, call, settings, [&](Session& session) -> Task<bool> {
    const change::Plan plan = co_await change::make_plan(session, call.document());
    job.space = plan.space.box;
    job.step = plan.step;
    job.notices = plan.notices;
    shares = cut_shares(plan.space, wanted == 0 ? kTaskCells : cell_count(job.space) / wanted);
    co_return true;
  });
  job.sizes = sizes_of(job.arguments.files);
  job.tasks = std::ssize(shares);
  const std::uint64_t id = identify(job);
  Json task{{"cells", nullptr}, {"job", job.to_json()}};
  for (Index t = 0; t < job.tasks; ++t) {
    task["cells"] = to_json(shares[t]);
    print_line({id, t, std::nullopt, task.dump()});
  }
}

}  // namespace

Subcommand split_command() {
  std::vector<Option> options{
      {"--tasks", "N", "About how many tasks; by default one for 2^26 cells"}};
  for (const Subcommand& search : {paths_command(), regions_command()}) {
    for (Option option : search.options) {
      option.use = Option::Use::optional;
      if (option.name == "--direction") option.help = "By default as in that search";
      if (option.name == "--out" || option.name == "--coverage") option.help = "Give it to reduce";
      if (!has_option(options, option.name)) options.push_back(option);
    }
  }
  return {"split", "Cut a search into tasks for Hadoop or Spark: split paths|regions FILE...",
          options, run_split};
}

}  // namespace sounder::cli
