#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "core/base/error.h"

namespace sounder::cli {

class CallCache;

struct Option {
  /// A `list` takes all the words up to the next option.
  enum class Use { optional, required, repeatable, one_or_more, list };

  /// With its dashes.
  std::string name;
  /// What its value is called in the help. Empty for a flag.
  std::string value;
  std::string help;
  Use use = Use::optional;
};

/// A call, as text.
struct Arguments {
  std::vector<std::string> files;
  std::map<std::string, std::vector<std::string>> options;
  /// The whole call, quoted for a shell.
  std::string line;
  /// What --input calls the data set of `files`, or empty.
  std::string files_name;
  /// Null unless the process serves many calls.
  CallCache* cache = nullptr;

  bool has(const std::string& name) const { return options.contains(name); }
  std::string get(const std::string& name, const std::string& otherwise = "") const {
    return has(name) ? options.at(name).back() : otherwise;
  }
  std::vector<std::string> all(const std::string& name) const {
    return has(name) ? options.at(name) : std::vector<std::string>();
  }
  /// Throws UsageError, "--name `cause`", if one of these options is given.
  void refuse(std::initializer_list<std::string> names, const std::string& cause) const {
    for (const std::string& name : names) {
      if (has(name)) throw UsageError(std::string(name).append(" ").append(cause));
    }
  }
  void refuse_all(const std::vector<Option>& others, const std::string& cause) const {
    for (const Option& option : others) {
      if (has(option.name)) throw UsageError(option.name + " " + cause);
    }
  }
};

struct Subcommand {
  std::string name;
  std::string help;
  /// The subcommand's options, besides the common ones.
  std::vector<Option> options;
  std::function<void(const Arguments&)> run;
  /// The first word after the subcommand is taken as `--program`.
  bool takes_program = false;
  /// Without data it has no FILE, and none of the options that cut or narrow it.
  bool takes_data = true;
  /// A .sounder file may stand for its data set.
  bool takes_workspace = false;
};

// Each in its own file.
Subcommand info_command();
Subcommand stats_command();
Subcommand hist_command();
Subcommand eval_command();
Subcommand run_command();
Subcommand render_command();
Subcommand select_command();
Subcommand iso_command();
Subcommand compare_command();
// These four share change.cpp.
Subcommand paths_command();
Subcommand regions_command();
Subcommand trend_command();
Subcommand breaks_command();
Subcommand classify_command();
Subcommand split_command();
Subcommand map_command();
Subcommand reduce_command();
Subcommand endmembers_command();
Subcommand unmix_command();
Subcommand match_command();
Subcommand components_command();
Subcommand absorption_command();
Subcommand correlate_command();
Subcommand lags_command();

}  // namespace sounder::cli
