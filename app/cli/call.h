#pragma once

#include <nlohmann/json.hpp>

#include "app/backends.h"
#include "app/cli/subcommand.h"
#include "core/analysis/scene.h"
#include "core/compute/engine.h"

namespace sounder::cli {

using Json = nlohmann::ordered_json;

// The options that all subcommands have.
std::vector<Option> data_flags();
std::vector<Option> engine_flags();
/// Those of `data_flags` that correct how files are read, which the window takes too.
std::vector<Option> reading_flags();

/// `source`, with the launcher and the corrections that the call gives. Throws UsageError.
Source source_of(const Arguments& arguments, Source source);

Engine::Options chosen_engine(const Arguments& arguments, Files files = Files::anywhere);

/// To standard error.
void print_notice(const std::string& text);

/// What every subcommand starts from: the data set as the common options cut and narrow it.
class Call {
 public:
  /// Throws DataError or UsageError.
  explicit Call(const Arguments& arguments);

  Document& document() { return document_; }
  const Dataset& data() const { return *document_.data; }

  /// Adds a selection that is named after its condition, makes it the active one and gives its id.
  int select(const std::string& condition);

  /// Only the notices about variables that the call or its document names are printed. This adds
  /// those that it uses without naming them.
  void use(const std::vector<std::string>& names);

  /// Runs a job, with progress on a terminal. An interrupt cancels it. The files that it writes
  /// all appear at its end, or none does. Throws what it throws.
  void run(const std::function<Task<bool>(Session&)>& job);
  /// The same with a scene whose main field is `subject`.
  void run(const std::string& subject, const std::function<Task<bool>(const Scene&)>& job);

  /// The object for `--json`, else a line for each of its members.
  void print(const Json& result) const;
  bool wants_json() const { return arguments_.has("--json"); }

 private:
  void print_notices();

  const Arguments& arguments_;
  Engine::Options engine_;
  Document document_;
  /// The files that no output may replace.
  std::vector<std::string> inputs_;
  /// Given to `use`, a line each.
  std::string used_;
};

}  // namespace sounder::cli
