#include "app/cli/call.h"

#include <fmt/core.h>
#include <unistd.h>

#include <csignal>
#include <future>
#include <set>

#include "app/cli/saved.h"
#include "app/cli/values.h"
#include "app/cluster/open_anywhere.h"
#include "core/base/error.h"
#include "core/base/part_files.h"
#include "core/base/staged_file.h"
#include "core/base/text.h"
#include "core/cluster/connection.h"
#include "core/io/encoding.h"
#include "core/io/writers/replaces.h"
#include "core/state/band_list.h"
#include "core/state/commands.h"
#include "core/state/program.h"

namespace sounder::cli {
namespace {

constexpr auto kRepeatable = Option::Use::repeatable;

volatile std::sig_atomic_t interrupted = 0;

/// The first signal lets the job stop in good order; a second ends the program.
void note_interrupt(int signal) {
  interrupted = 1;
  std::signal(signal, end_by_signal);
}

void catch_interrupts() {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, note_interrupt);
  // Under nohup it stays ignored.
  if (std::signal(SIGHUP, note_interrupt) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);
}

std::vector<std::string> inputs_of(const Arguments& arguments, const Source& source) {
  std::vector<std::string> inputs = source.paths;
  for (const char* option : {"--program", "--library", "--endmembers"}) {
    if (arguments.has(option)) inputs.push_back(arguments.get(option));
  }
  return inputs;
}

void load_program(const Arguments& arguments, Document& document) {
  std::map<std::string, double> given;
  for (const std::string& text : arguments.all("--set")) {
    const auto [name, value] = parse_pair("--set", text, "NAME=VALUE");
    if (given.contains(name)) throw UsageError("--set names " + name + " twice");
    given[name] = value == "true"    ? 1
                  : value == "false" ? 0
                                     : parse_numbers("--set", value, {1})[0];
  }
  const bool named = arguments.has("--program");
  if (!named && given.empty()) return;
  if (!named && !document.script) throw UsageError("--set needs a program: see run, or --program");
  const std::string path = arguments.get("--program", arguments.files.front());
  try {
    const bool replaces = document.script != nullptr;  // a workspace's
    if (!replaces) document.parameters = given;
    if (named) commands::set_program(read_program(path)).apply(document);
    for (const auto& [name, value] : given) {
      if (replaces) commands::set_parameter(name, value).apply(document);
    }
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{}: {}", path, error.what()));
  }
  std::vector<std::string> names;
  for (const auto& own : document.script ? document.script->parameters : Script().parameters) {
    names.push_back(own.name);
  }
  for (const auto& [name, value] : given) {
    if (std::find(names.begin(), names.end(), name) != names.end()) continue;
    throw UsageError(
        fmt::format("--set: {} has no param '{}'.{}", path, name, suggest(name, names)));
  }
}

std::vector<int> parse_devices(const std::string& text) {
  constexpr int kMostSlots = 64;
  std::vector<int> devices;
  for (const std::string_view number : split(text, ',')) {
    devices.push_back(parse_count("--devices", std::string(number), 0, kMostSlots - 1));
  }
  if (devices.size() > kMostSlots) throw UsageError("--devices may name up to 64 GPUs");
  return devices;
}

/// A data set on a cluster may keep the caller waiting, so an interrupt stops its launcher too.
DatasetPtr open_interruptibly(const Source& source) {
  if (source.launcher.empty()) return open_anywhere(source);
  catch_interrupts();
  const std::stop_source stop;
  const auto connection = cluster::Connection::to(source.launcher);
  std::string told;
  auto opening =
      std::async(std::launch::async, [&] { return open_anywhere(source, stop.get_token()); });
  while (opening.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
    if (interrupted != 0) stop.request_stop();
    const cluster::Connection::Status status = connection->status();
    if (status.phase != cluster::Connection::Status::Phase::starting || status.text == told)
      continue;
    told = status.text;
    print_notice("the launcher says: " + told);
  }
  return opening.get();
}

bool compares_all(const View& view) {
  const auto names_none = [](const auto* state) {
    return state != nullptr && state->variables.empty();
  };
  return names_none(std::get_if<CorrelationState>(&view.state)) ||
         names_none(std::get_if<LagState>(&view.state));
}

std::string plain(const Json& value) {
  if (value.is_string()) return value;
  if (!value.is_number_float()) return value.dump();
  const double number = value;
  return std::isnan(number) ? "undefined" : fmt::format("{:.9g}", number);
}

}  // namespace

std::vector<Option> data_flags() {
  return {{"--at", "DIM=I[:J]", "Keep these indices of a dimension, from 0, both ends included",
           kRepeatable},
          {"--where", "EXPR", "Keep cells where the expression holds", kRepeatable},
          {"--lasso", "'X,Y=x1,y1 x2,y2 ...'", "Keep cells whose X and Y lie inside the polygon",
           kRepeatable},
          {"--role", "DIM=ROLE", "Take a dimension for x, y, z, time, band or other", kRepeatable},
          {"--missing", "VAR=VALUE", "Count one more stored value as missing", kRepeatable},
          {"--kind", "VAR=KIND",
           "Take a temperature for in-situ, potential or conservative, or a salinity for practical "
           "or absolute",
           kRepeatable},
          {"--bad-bands", "I,J:K...", "Count these bands as missing too; from 0"},
          {"--program", "P.scout", "Run this program first, and offer what it publishes"},
          {"--set", "NAME=VALUE", "The value of one of the program's params", kRepeatable},
          {"--json", "", "Print one JSON object instead of a table"}};
}

std::vector<Option> engine_flags() {
  return {{"--backend", "auto|cpu|cuda", "What to compute on; auto falls back to the CPU"},
          {"--memory-limit", "SIZE", "The most host memory for data, such as 256M or 8G"},
          {"--devices", "0,1,...", "Deal the work out to these GPUs; one may be named twice"},
          {"--launcher", "COMMAND", "The files lie on a cluster, where this command starts ranks"}};
}

std::vector<Option> reading_flags() {
  std::vector<Option> options = data_flags();
  std::erase_if(options, [](const Option& own) {
    return !io::is_one_of(own.name, "--role --missing --kind --bad-bands");
  });
  return options;
}

Source source_of(const Arguments& arguments, Source source) {
  source.launcher = arguments.get("--launcher");
  std::set<std::string> given;
  const auto take_once = [&](const std::string& option, const std::string& name) {
    if (!given.insert(option + name).second)
      throw UsageError(fmt::format("{} names {} twice", option, name));
  };
  for (const std::string& text : arguments.all("--role")) {
    const auto [axis, role] = parse_pair("--role", text, "DIM=ROLE");
    take_once("--role", axis);
    source.roles[axis] = parse_enum<Role>("--role", role);
  }
  for (const std::string& text : arguments.all("--missing")) {
    const auto [variable, value] = parse_pair("--missing", text, "VAR=VALUE");
    source.missing_values[variable].push_back(parse_numbers("--missing", value, {1})[0]);
  }
  for (const std::string& text : arguments.all("--kind")) {
    const auto [variable, kind] = parse_pair("--kind", text, "VAR=KIND");
    take_once("--kind", variable);
    source.kinds[variable] = parse_enum<SeawaterKind>("--kind", kind);
  }
  if (arguments.has("--bad-bands"))
    source.bad_bands = parse_band_list(arguments.get("--bad-bands"));
  return source;
}

Engine::Options chosen_engine(const Arguments& arguments, Files files) {
  Hardware hardware{arguments.get("--backend", "auto")};
  parse_choice("--backend", hardware.backend, {"auto", "cpu", "cuda"});
  if (arguments.has("--memory-limit")) {
    hardware.memory_limit = parse_size("--memory-limit", arguments.get("--memory-limit"));
  }
  if (arguments.has("--devices")) hardware.devices = parse_devices(arguments.get("--devices"));
  if (arguments.has("--launcher") && trim(arguments.get("--launcher")).empty()) {
    throw UsageError("--launcher names no command");
  }
  if (arguments.has("--launcher") && arguments.files.empty()) {
    throw UsageError("--launcher needs the names of files on the cluster");
  }
  return engine_options(hardware, files);
}

void print_notice(const std::string& text) { fmt::print(stderr, "sounder: notice: {}\n", text); }

Call::Call(const Arguments& arguments)
    : arguments_(arguments),
      engine_(
          chosen_engine(arguments, arguments.has("--launcher") ? Files::anywhere : Files::here)) {
  for (const std::string& text : arguments.all("--where"))
    document_.narrowing.push_back({Combine::intersect, text});
  for (const std::string& text : arguments.all("--lasso")) {
    document_.narrowing.push_back({Combine::intersect, parse_lasso(text)});
  }
  const std::optional<Workspace> saved = workspace_in(arguments);
  document_.source = source_of(arguments, saved ? saved->document.source : Source{arguments.files});
  inputs_ = inputs_of(arguments, document_.source);
  if (saved) inputs_.push_back(saved->library);
  if (io::would_replace(arguments.get("--out"), inputs_))
    throw UsageError(arguments.get("--out") + " would replace an input");
  document_.data = open_interruptibly(document_.source);
  for (const std::string& text : arguments.all("--at")) parse_cut(text, data(), document_.cuts);
  if (saved) document_ = resume(*saved, document_, arguments);
  load_program(arguments, document_);
}

int Call::select(const std::string& condition) {
  commands::add_selection().apply(document_);
  commands::select({Combine::replace, condition}).apply(document_);
  document_.selections.back().name = condition;
  return document_.active;
}

void Call::use(const std::vector<std::string>& names) {
  for (const std::string& name : names) used_ += name + '\n';
}

void Call::print_notices() {
  std::vector<std::string> notices = data().notices;
  if (!data().notice_subjects.empty() && std::ranges::none_of(document_.views, compares_all)) {
    for (const auto& [option, values] : arguments_.options) use(values);
    // Its text has the views' fields, the selections and the program.
    Workspace saved = workspace_of(document_);
    saved.document.source = {};
    notices = notices_for(data(), used_ + format_workspace(std::move(saved)));
  }
  // `map` makes a call for each of its jobs.
  static std::set<std::string> printed;
  for (const std::string& notice : notices) {
    if (printed.insert(notice).second) print_notice(notice);
  }
}

void Call::run(const std::function<Task<bool>(Session&)>& job) {
  print_notices();
  catch_interrupts();
  Engine engine(engine_);
  constexpr int kQuietTicks = 5;
  int ticks = 0;
  const bool on_terminal = isatty(STDERR_FILENO) != 0;
  const auto clear_progress = [&] {
    if (on_terminal && ticks > kQuietTicks) fmt::print(stderr, "\r     \r");
  };
  std::vector<std::string> notices;
  const auto noting = [&](Session& session) -> Task<bool> {
    OutputBatch outputs(io::input_test(inputs_));
    co_await job(session);
    notices = crew_notices(session);
    outputs.commit();
    co_return true;
  };
  try {
    engine.run<bool>(noting, [&] {
      if (interrupted != 0) engine.cancel_all();
      if (++ticks > kQuietTicks && on_terminal)
        fmt::print(stderr, "\r{:3.0f}%", 100 * engine.status().progress);
    });
  } catch (const UsageError& error) {
    clear_progress();
    throw UsageError(fmt::format("{}: {}", arguments_.files.front(), error.what()));
  } catch (const std::exception&) {
    clear_progress();
    throw;
  }
  clear_progress();
  const Engine::Status status = engine.status();
  if (status.device_failed || (arguments_.has("--devices") && !status.fallback_reason.empty())) {
    print_notice("computed on the CPU, because " + status.fallback_reason);
  }
  for (const std::string& notice : notices) print_notice(notice);
}

void Call::run(const std::string& subject, const std::function<Task<bool>(const Scene&)>& job) {
  run([&](Session& session) -> Task<bool> {
    const Scene scene = co_await Scene::make(session, document_, subject);
    co_return co_await job(scene);
  });
}

void Call::print(const Json& result) const {
  if (wants_json()) {
    fmt::print("{}\n", result.dump(2, ' ', false, Json::error_handler_t::replace));
    return;
  }
  for (const auto& [key, value] : result.items()) fmt::print("{:<8} {}\n", key, plain(value));
}

}  // namespace sounder::cli
