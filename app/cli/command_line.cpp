#include "app/cli/command_line.h"

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "app/cli/call.h"
#include "app/cli/python_server.h"
#include "app/cli/reference.h"
#include "app/cluster/process.h"
#include "app/window/application.h"
#include "core/base/error.h"
#include "core/base/installation.h"
#include "core/base/text.h"
#include "core/workspace/workspace_file.h"

namespace sounder::cli {
namespace {

using Words = std::vector<std::string>;

std::string shell_line(const Words& words) {
  constexpr const char* kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/";
  std::string line = "sounder";
  for (const std::string& word : words) {
    const bool plain = !word.empty() && word.find_first_not_of(kPlain) == std::string::npos;
    line += plain ? " " : " '";
    for (const char c : word) line += c == '\'' ? std::string("'\\''") : std::string(1, c);
    if (!plain) line += '\'';
  }
  return line;
}

void declare(CLI::App& app, const std::vector<Option>& options, const std::string& group,
             Arguments& arguments) {
  for (const Option& option : options) {
    const auto record = [&arguments, name = option.name](const std::string& value) {
      arguments.options[name].push_back(value);
    };
    CLI::Option* added = option.value.empty() ? app.add_flag(option.name)->disable_flag_override()
                                              : app.add_option(option.name);
    added->description(option.help)->group(group)->each(record);
    if (option.value.empty()) continue;
    added->type_name(option.value)
        ->required(option.use == Option::Use::required || option.use == Option::Use::one_or_more);
    if (option.use == Option::Use::repeatable || option.use == Option::Use::one_or_more)
      added->take_all();
    if (option.use == Option::Use::list) added->expected(1, -1)->allow_extra_args()->take_all();
  }
}

/// Throws UsageError for a first word that is more likely a mistyped subcommand than a file.
void check_first_word(const std::string& word, const std::vector<Subcommand>& subcommands,
                      bool alone) {
  std::vector<std::string> names;
  names.reserve(subcommands.size());
  for (const Subcommand& subcommand : subcommands) names.push_back(subcommand.name);
  std::error_code unreadable;
  const bool known = std::find(names.begin(), names.end(), word) != names.end();
  if (known || word.starts_with('-') || word.find_first_of("./") != std::string::npos ||
      std::filesystem::exists(word, unreadable)) {
    return;
  }
  throw UsageError(fmt::format("there is no subcommand{} '{}'.{}", alone ? " or file" : "", word,
                               suggest(word, names)));
}

int dispatch(const Words& words, CallCache* cache) {
  static const std::vector<Subcommand> subcommands{
      info_command(),       stats_command(),     hist_command(),    eval_command(),
      run_command(),        render_command(),    select_command(),  iso_command(),
      compare_command(),    correlate_command(), lags_command(),    endmembers_command(),
      unmix_command(),      classify_command(),  match_command(),   components_command(),
      absorption_command(), paths_command(),     regions_command(), trend_command(),
      breaks_command(),     split_command(),     map_command(),     reduce_command()};
  if (!words.empty()) check_first_word(words[0], subcommands, words.size() == 1);
  Arguments arguments{.line = shell_line(words), .cache = cache};
  CLI::App app(kPurpose, "sounder");
  app.set_version_flag("--version", "sounder " SOUNDER_VERSION);
  app.require_subcommand(0, 1);
  const CLI::Option* shown =
      app.add_option("FILE", arguments.files, "The files of a data set to show, or a workspace")
          ->type_name("");
  declare(app, engine_flags(), "Options", arguments);
  declare(app, reading_flags(), "Options", arguments);
  declare(app, program_flags(), "Options", arguments);
  for (const Subcommand& subcommand : subcommands) {
    CLI::App* own = app.add_subcommand(subcommand.name, subcommand.help);
    // Only the named subcommand's options are declared: all would take longer than a small call.
    if (std::ranges::count(words, subcommand.name) == 0) continue;
    if (subcommand.takes_program) {
      own->add_option("PROGRAM")
          ->description("A .scout file")
          ->type_name("")
          ->required()
          ->each([&](const std::string& word) { arguments.options["--program"].push_back(word); });
    }
    if (subcommand.takes_data) {
      own->add_option("FILE", arguments.files,
                      std::string("One data set: a file, a time series, or files on one grid") +
                          (subcommand.takes_workspace ? "; or a workspace" : ""))
          ->type_name("");
    }
    declare(*own, subcommand.options, "Options", arguments);
    if (subcommand.takes_data) declare(*own, data_flags(), "Common options", arguments);
    declare(*own, engine_flags(), "Common options", arguments);
  }
  try {
    app.parse(Words(words.rbegin(), words.rend()));
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    throw UsageError(fmt::format("{}. See --help.", error.what()));
  }
  complete_files(arguments);
  for (const Subcommand& subcommand : subcommands) {
    if (!app.got_subcommand(subcommand.name)) continue;
    if (shown->count() > 0) throw UsageError("files go after the subcommand, " + subcommand.name);
    if (subcommand.takes_data && arguments.files.empty())
      throw UsageError("FILE is required. See --help.");
    arguments.refuse_all(program_flags(), "goes without a subcommand");
    if (!subcommand.takes_data)
      arguments.refuse_all(reading_flags(), "has no meaning for " + subcommand.name);
    // Repeats are checked here, since the parser misses an option that is also given before the
    // subcommand, and PROGRAM beside --program.
    for (const auto& flags : {engine_flags(), data_flags()}) {
      for (const Option& option : flags) {
        if (option.use == Option::Use::optional && !option.value.empty() &&
            arguments.all(option.name).size() > 1) {
          throw UsageError(option.name + " is given twice");
        }
      }
    }
    if (!subcommand.takes_workspace && std::ranges::any_of(arguments.files, is_workspace_path)) {
      throw UsageError(subcommand.name + " takes data files; render and select take a workspace");
    }
    subcommand.run(arguments);
    if (std::fflush(stdout) != 0) throw DataError("standard output can't be written");
    return 0;
  }
  if (arguments.options.size() > 1 || !arguments.files.empty())
    arguments.refuse({"--generate", "--samples"}, "goes alone");
  if (arguments.has("--samples")) {
    fmt::print("{}\n", sample_folder());
    return 0;
  }
  if (arguments.has("--generate")) {
    fmt::print("{}", generate_reference(arguments.get("--generate"), subcommands));
    return 0;
  }
  if (arguments.files.empty() || std::ranges::any_of(arguments.files, is_workspace_path))
    arguments.refuse_all(reading_flags(), "goes with data files");
  if (arguments.has("--serve")) {
    if (!arguments.files.empty()) throw UsageError("--serve takes no files; its window names them");
    return serve_window(chosen_engine(arguments, FileLocation::here));
  }
  if (arguments.has("--python") && arguments.files.empty()) {
    return serve_python(arguments.get("--python"), subcommands,
                        [](const Words& own, CallCache& kept) { dispatch(own, &kept); });
  }
  return run_window(inputs_of(arguments), window_engine(arguments), arguments.get("--python"));
}

}  // namespace

int run(int argc, char** argv) {
  try {
    return dispatch(Words(argv + 1, argv + argc), nullptr);
  } catch (const std::exception&) {
    const std::exception_ptr error = std::current_exception();
    fmt::print(stderr, "sounder: {}\n", describe(error));
    return exit_status(error);
  }
}

}  // namespace sounder::cli
