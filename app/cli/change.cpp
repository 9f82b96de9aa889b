// The subcommands that look for change, which prepare their series in the same way.

#include "app/cli/change.h"

#include <fmt/core.h>

#include "app/cli/values.h"
#include "core/analysis/finding_file.h"
#include "core/analysis/write_trend.h"
#include "core/base/text.h"
#include "core/change/coverage.h"
#include "core/change/definition.h"
#include "core/change/trends.h"
#include "core/cluster/search.h"
#include "core/io/write.h"
#include "core/state/derive.h"

namespace sounder::cli {
namespace {

using change::Preparation;
using change::Settings;
constexpr auto kRequired = Option::Use::required;
constexpr int kAny = std::numeric_limits<int>::max();

/// Parses one count, or two with `separator` between them, each from 1 to `most`. A single count is
/// returned twice.
std::pair<int, int> parse_two(const Arguments& arguments, const std::string& option, char separator,
                              int most) {
  const std::string text = arguments.get(option);
  const std::size_t mark = text.find(separator);
  return {parse_count(option, text.substr(0, mark), 1, most),
          parse_count(option, text.substr(mark + 1), 1, most)};
}

Settings settings_of(const Arguments& arguments, Settings::Method method) {
  Settings settings{method, {arguments.get("--var"), arguments.get("--mask")}};
  Preparation& preparation = settings.preparation;
  if (trim(preparation.variable).empty()) throw UsageError("--var names no variable");
  preparation.period =
      parse_enum<Preparation::Period>("--composite", arguments.get("--composite", "none"));
  preparation.summary = parse_enum<Preparation::Summary>("--by", arguments.get("--by", "mean"));
  if (arguments.has("--by") && preparation.period == Preparation::Period::none) {
    throw UsageError("--by needs --composite");
  }
  if (arguments.has("--months")) {
    if (preparation.period != Preparation::Period::year) {
      throw UsageError("--months needs --composite year");
    }
    std::tie(preparation.first_month, preparation.last_month) =
        parse_two(arguments, "--months", ':', 12);
  }
  if (arguments.has("--direction")) {
    settings.regions.direction = settings.paths.direction =
        parse_enum<change::Direction>("--direction", arguments.get("--direction"));
  }
  return settings;
}

}  // namespace

void expect_search(Call& call, const Settings& settings) {
  call.expect([&call, settings](double /*before_composites*/) {
    const change::Series series = change::series_of(call.document());
    const double values = value_count(*series.value, series.cuts);
    if (settings.method == Settings::Method::paths) return effort::paths(values);
    const std::optional<std::size_t> time = series.time();
    const auto frames = static_cast<double>(time ? series.cells().box[*time].count : 1);
    if (settings.method >= Settings::Method::trend) return effort::trend(values, frames);
    const AxisPtr rows = series.value->grid.find(Role::y);
    const Index height = std::min<Index>(settings.regions.height, rows ? rows->size : 1);
    return effort::regions(values, frames, static_cast<double>(height));
  });
}

void run_on_series(const Arguments& arguments, Call& call, const Settings& settings,
                   const std::function<Task<bool>(Session&)>& job) {
  const auto named = [&](const std::exception& error) {
    return fmt::format("{}: {}", arguments.files.front(), error.what());
  };
  try {
    call.document().definitions.edit<Settings>() = settings;
    try {
      derive(call.document());
    } catch (const UsageError& error) {
      throw UsageError(named(error));
    }
    call.run(job);
  } catch (const change::NothingToSearch& error) {
    throw DataError(named(error));
  }
}

namespace {

/// Counts the findings over each cell, and writes the counts at the end.
class CoverageFile {
 public:
  CoverageFile(const Arguments& arguments, const Document& document, const change::Plan& plan)
      : coverage(plan.space), output_{coverage_info(plan.series, "coverage", true)} {
    check_not_input(arguments.get("--coverage"), document);
    output_.box = change::without(plan.space.box, plan.space.spanned[0]);
    output_.source = document.data;
    output_.history = arguments.line;
    writer_ = open_writer(arguments.get("--coverage"), output_);
  }

  void finish() {
    const FieldPtr counts = std::move(coverage).finish(output_.info);
    for (const Box& block : split_box(output_.box, Index{1} << 20)) {
      std::vector<float> values(cell_count(block));
      counts->read(block, values.data());
      writer_->write(block, values.data());
    }
    writer_->finish();
    for (const std::string& notice : writer_->notices()) print_notice(notice);
  }

  change::Coverage coverage;

 private:
  Output output_;
  std::unique_ptr<Writer> writer_;
};

}  // namespace

void search(const Arguments& arguments, const Settings& settings, const FinishedSearch* searched) {
  std::optional<change::Largest> top;
  if (arguments.has("--top")) top.emplace(parse_count("--top", arguments.get("--top"), 1, kAny));
  if (arguments.has("--coverage") && arguments.get("--coverage") == arguments.get("--out")) {
    throw UsageError("--coverage and --out name the same file");
  }
  Call call(arguments);
  const Document& document = call.document();
  if (searched == nullptr) expect_search(call, settings);
  Json result;
  run_on_series(arguments, call, settings, [&](Session& session) -> Task<bool> {
    Task<change::Plan> planning = searched != nullptr ? searched->plan(session, document)
                                                      : cluster::plan_search(session, document);
    const change::Plan plan = co_await planning;
    std::optional<FindingFile> file;
    std::optional<CoverageFile> map;
    if (arguments.has("--out")) file.emplace(arguments.get("--out"), document, plan);
    if (arguments.has("--coverage")) map.emplace(arguments, document, plan);
    // `top` is copied, since the job starts again if the GPU fails.
    std::optional<change::Largest> largest = top;
    const change::Sink sink = [&](std::span<const change::Finding> findings) {
      if (map) map->coverage.add(findings);
      if (largest) largest->add(findings);
      if (file && !largest) file->write(findings);
    };
    // What the mappers have found is only read back.
    Task<std::uint64_t> running = searched != nullptr
                                      ? change::run(session, plan, sink)
                                      : cluster::run_search(session, document, plan, sink);
    const std::uint64_t count = co_await running;
    if (file && largest) file->write(std::move(*largest).finish());
    if (map) map->finish();
    if (file) file->finish();
    for (const std::string& notice : plan.notices) print_notice(notice);
    if (count == 0) print_notice(change::why_none(plan));
    result["count"] = count;
    result[plan.space.holds_regions() ? "step" : "abrupt"] = plan.step;
    co_return true;
  });
  searched != nullptr ? searched->print(call, result) : call.print(result);
}

Settings regions_settings(const Arguments& arguments) {
  Settings settings = settings_of(arguments, Settings::Method::regions);
  change::RegionRule& rule = settings.regions;
  rule.rate = parse_numbers("--rate", arguments.get("--rate"), {1})[0];
  std::tie(rule.height, rule.width) = parse_two(arguments, "--max-size", ',', kAny);
  return settings;
}

Settings paths_settings(const Arguments& arguments) {
  Settings settings = settings_of(arguments, Settings::Method::paths);
  change::PathRule& rule = settings.paths;
  rule.along = arguments.get("--along");
  rule.sameness = parse_numbers("--sameness", arguments.get("--sameness"), {1})[0];
  set_abrupt(rule, arguments.get("--abrupt"));
  return settings;
}

namespace {

void run_regions(const Arguments& arguments) { search(arguments, regions_settings(arguments)); }

void run_paths(const Arguments& arguments) { search(arguments, paths_settings(arguments)); }

void run_fit(Settings::Method method, const Arguments& arguments) {
  Settings settings = settings_of(arguments, method);
  settings.test = parse_enum<change::TrendTest>("--test", arguments.get("--test", "adjusted"));
  Call call(arguments);
  expect_search(call, settings);
  Written written;
  std::vector<std::string> notices;
  run_on_series(arguments, call, settings, [&](Session& session) -> Task<bool> {
    const change::Series series = change::series_of(call.document());
    notices = co_await check_trend(session, series, settings.test);
    written =
        co_await write_trend(session, call.document(), arguments.get("--out"), arguments.line);
    co_return true;
  });
  notices.insert(notices.end(), written.notices.begin(), written.notices.end());
  for (const std::string& notice : notices) print_notice(notice);
  call.print({{"count", written.count}});
}

std::vector<Option> with_preparation(std::vector<Option> own) {
  own.insert(own.begin(), {"--var", "V", "A variable or an expression", kRequired});
  own.insert(
      own.end(),
      {{"--mask", "EXPR", "Count values as missing unless this holds, as on quality flags"},
       {"--composite", "year|season", "Make one frame of each year, or of each three months"},
       {"--by", "mean|max", "What a composite keeps; by default the mean"},
       {"--months", "M[:N]", "The months of a yearly composite, such as 6:8 or 11:3"}});
  return own;
}

}  // namespace

Subcommand paths_command() {
  return {"paths", "Stretches of abrupt change along one dimension",
          with_preparation(
              {{"--along", "DIM", "The dimension that paths run along", kRequired},
               {"--abrupt", "A|N%", "The least abrupt step, or the share of steps that are abrupt",
                kRequired},
               {"--sameness", "S", "The least ratio of a path's mean step to its mean abrupt step",
                kRequired},
               {"--direction", "increase|decrease", "By default increase"},
               {"--top", "K", "Write only the largest absolute changes, largest first"},
               {"--out", "P.csv", "CSV (.csv) or GeoJSON (.geojson)"}}),
          run_paths};
}

Subcommand regions_command() {
  return {"regions", "Rectangles and periods over which a sum changes fast",
          with_preparation(
              {{"--rate", "R", "The share of the first sum to be passed in each frame, such as 0.1",
                kRequired},
               {"--max-size", "H,W", "The most rows and columns of a region", kRequired},
               {"--direction", "decrease|increase", "By default decrease"},
               {"--top", "K", "Write only the largest absolute changes, largest first"},
               {"--coverage", "C.nc", "Write how many regions lie over each cell"},
               {"--out", "R.csv", "CSV (.csv) or GeoJSON (.geojson)"}}),
          run_regions};
}

Subcommand trend_command() {
  return {
      "trend", "Each cell's slope per year, and whether that is more than chance",
      with_preparation(
          {{"--out", "T.nc", "Write slope, p, slope_low, slope_high and significant", kRequired},
           {"--test", "adjusted|mann-kendall",
            "The first, the default, allows for seasons and for memory in the noise"}}),
      [](const Arguments& arguments) { run_fit(Settings::Method::trend, arguments); }};
}

Subcommand breaks_command() {
  return {"breaks", "Each cell's largest sudden change, beside its seasons and its trend",
          with_preparation({{"--out", "B.nc", "Write year, change and p", kRequired}}),
          [](const Arguments& arguments) { run_fit(Settings::Method::breaks, arguments); }};
}

}  // namespace sounder::cli
