#pragma once

#include <nlohmann/json.hpp>

#include "app/backends.h"
#include "app/cli/inputs.h"
#include "core/analysis/effort.h"
#include "core/analysis/scene.h"
#include "core/compute/engine.h"
#include "core/workspace/workspace.h"

namespace sounder::cli {

using Json = nlohmann::ordered_json;

// The options that all subcommands have.
std::vector<Option> data_flags();
std::vector<Option> engine_flags();

Engine::Options chosen_engine(const Arguments& arguments, Files files = Files::anywhere);
/// The same, but `auto` waits with the GPU until the window wants it, unless the files are large.
Engine::Options window_engine(const Arguments& arguments);

/// Before each of a process's many calls. An interrupt then cancels that call, and no later one.
void expect_interrupts();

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

  /// Tells `--backend auto` what the job costs beyond the expressions in the call's options.
  /// `estimate` is called when the job runs, with the number of values in its subject.
  void expect(std::function<Effort(double values)> estimate);
  /// For such an estimate: how many fields are named; if none, how many bands or variables there
  /// are.
  double compared(const std::vector<std::string>& names) const;

  /// Runs a job, with progress on a terminal. An interrupt cancels it. The files that it writes
  /// all appear at its end, or none does. Throws what it throws.
  void run(const std::function<Task<bool>(Session&)>& job);
  /// The same with a scene whose main field is `subject`.
  void run(const std::string& subject, const std::function<Task<bool>(const Scene&)>& job);

  /// The object for `--json`, else a line for each of its members.
  void print(const Json& result) const;
  bool wants_json() const { return arguments_.has("--json"); }

 private:
  void open(const std::optional<Workspace>& saved);
  /// --at and --sel: of the inputs' axes, or of those that only expressions have, such as months.
  void cut(bool derived_axes);
  void do_commands();
  void print_notices();
  Effort effort(const std::string& subject) const;
  Hardware hardware_for(const std::string& subject) const;
  void run_about(const std::string& subject, const std::function<Task<bool>(Session&)>& job);

  const Arguments& arguments_;
  /// None while `auto` has yet to see the work, and where engines are kept from call to call.
  std::optional<Engine::Options> engine_;
  std::vector<std::function<Effort(double)>> estimates_;
  Document document_;
  /// The files that no output may replace.
  std::vector<std::string> inputs_;
  /// Given to `use`, a line each.
  std::string used_;
};

}  // namespace sounder::cli
