#include "app/cli/call.h"

#include <fmt/core.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <future>
#include <set>

#include "app/cli/resident.h"
#include "app/cli/saved.h"
#include "app/cli/values.h"
#include "app/cluster/open_anywhere.h"
#include "app/commands/named_commands.h"
#include "core/base/error.h"
#include "core/base/memory_plan.h"
#include "core/base/part_files.h"
#include "core/base/path.h"
#include "core/base/staged_file.h"
#include "core/base/text.h"
#include "core/cluster/connection.h"
#include "core/io/encoding.h"
#include "core/io/metadata.h"
#include "core/io/write.h"
#include "core/io/writers/compression.h"
#include "core/io/writers/replaces.h"
#include "core/lang/parser.h"
#include "core/lang/script.h"
#include "core/state/commands.h"
#include "core/state/namespace.h"
#include "core/state/program.h"
#include "core/state/regions.h"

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
  // Under nohup, SIGHUP stays ignored.
  if (std::signal(SIGHUP, note_interrupt) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);
}

std::vector<std::string> files_read(const Arguments& arguments, const std::vector<Input>& own) {
  std::vector<std::string> inputs = paths_of(own);
  for (const char* option : {"--program", "--library", "--endmembers", "--region", "--overlay",
                             "--train", "--truth", "--pin"}) {
    for (const std::string& path : arguments.all(option)) inputs.push_back(path);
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
    // A script at this point came with a workspace.
    const bool replaces = document.script != nullptr;
    if (!replaces) document.definitions.edit<UserProgram>().parameters = given;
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

Hardware chosen_hardware(const Arguments& arguments) {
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
  return hardware;
}

Files place_of_files(const Arguments& arguments) {
  return arguments.has("--launcher") ? Files::anywhere : Files::here;
}

/// Opens the inputs. A cluster may keep the caller waiting, so an interrupt stops its launcher too.
std::vector<Input> open_interruptibly(const std::vector<Input>& inputs,
                                      const std::string& launcher) {
  if (launcher.empty()) return open_anywhere(inputs);
  catch_interrupts();
  const std::stop_source stop;
  const auto connection = cluster::Connection::to(launcher);
  std::string told;
  auto opening =
      std::async(std::launch::async, [&] { return open_anywhere(inputs, stop.get_token()); });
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

void choose_compression(const Arguments& arguments) {
  io::set_compression(arguments.has("--compress"));
  if (!arguments.has("--compress")) return;
  const auto is_deflatable = [](const std::string& path) {
    const std::string extension = extension_of(path);
    return is_cf_path(path) || extension == ".tif" || extension == ".tiff";
  };
  const auto names_one = [&](const auto& option) {
    return option.first != "--input" && std::ranges::any_of(option.second, is_deflatable);
  };
  if (std::ranges::none_of(arguments.options, names_one))
    throw UsageError("--compress needs an output in NetCDF (.nc), GeoTIFF (.tif) or Zarr (.zarr)");
}

bool compares_all(const View& view) {
  const auto names_none = [](const auto* state) {
    return state != nullptr && state->variables.empty();
  };
  return names_none(std::get_if<CorrelationState>(&view.state)) ||
         names_none(std::get_if<LagState>(&view.state));
}

/// Calls `make`, and puts the --sel option before the message of any UsageError.
template <class Make>
auto naming(const CoordinateRange& range, Make make) {
  try {
    return make();
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("--sel '{}={}': {}", range.dimension, range.values, error.what()));
  }
}

std::string plain(const Json& value) {
  if (value.is_string()) return value;
  if (!value.is_number_float()) return value.dump();
  const double number = value;
  return std::isnan(number) ? "undefined" : fmt::format("{:.9g}", number);
}

}  // namespace

std::vector<Option> data_flags() {
  std::vector<Option> options{
      {"--at", "DIM=I[:J]", "Keep these indices of a dimension, from 0, both ends included",
       kRepeatable},
      {"--sel", "DIM=V[:W]", "Keep the nearest coordinate or date, or those within", kRepeatable},
      {"--where", "EXPR", "Keep cells where the expression holds", kRepeatable},
      {"--lasso", "'X,Y=x1,y1 x2,y2 ...'", "Keep cells whose X and Y lie inside the polygon",
       kRepeatable},
      {"--region", "FILE", "Keep cells whose centres lie in this file's polygons"},
      {"--region-where", "ATTRIBUTE=VALUE", "Just the polygons that have this value", kRepeatable}};
  for (const Option& option : reading_flags()) options.push_back(option);
  options.insert(
      options.end(),
      {{"--program", "P.scout", "Run this program first, and offer what it publishes"},
       {"--set", "NAME=VALUE", "The value of one of the program's params", kRepeatable},
       {"--do", "COMMAND", "Do this as the window would, such as 'select(TEMP > 25)'", kRepeatable},
       {"--compress", "", "Deflate the NetCDF, Zarr or GeoTIFF output"},
       {"--json", "", "Print one JSON object instead of a table"}});
  return options;
}

std::vector<Option> engine_flags() {
  return {{"--backend", "auto|cpu|cuda", "What to compute on; auto takes a GPU for long work"},
          {"--memory-limit", "SIZE", "The most host memory for data, such as 256M or 8G"},
          {"--devices", "0,1,...", "Deal the work out to these GPUs; one may be named twice"},
          {"--launcher", "COMMAND", "The files lie on a cluster, where this command starts ranks"}};
}

Engine::Options chosen_engine(const Arguments& arguments, Files files) {
  return engine_options(chosen_hardware(arguments), files);
}

Engine::Options window_engine(const Arguments& arguments) {
  // For a file as large as this, the GPU starts while the window opens.
  constexpr std::uintmax_t kLargeFileBytes = 256 << 20;
  const auto is_large = [](const std::string& path) {
    std::error_code unknown;
    return std::filesystem::file_size(path, unknown) >= kLargeFileBytes && !unknown;
  };
  const Hardware hardware = chosen_hardware(arguments);
  Engine::Options options = engine_options(hardware);
  options.on_demand = hardware.is_open() && std::ranges::none_of(arguments.files, is_large);
  return options;
}

void expect_interrupts() {
  interrupted = 0;
  catch_interrupts();
}

void print_notice(const std::string& text) { fmt::print(stderr, "sounder: notice: {}\n", text); }

Call::Call(const Arguments& arguments) : arguments_(arguments) {
  const Hardware hardware = chosen_hardware(arguments);
  limit_reader_caches(hardware.memory_limit);
  if (!hardware.is_open() && arguments.resident == nullptr)
    engine_ = engine_options(hardware, place_of_files(arguments));
  choose_compression(arguments);
  for (const std::string& text : arguments.all("--where"))
    document_.narrowing.push_back({Combine::intersect, text});
  for (const std::string& text : arguments.all("--lasso")) {
    document_.narrowing.push_back({Combine::intersect, parse_lasso(text)});
  }
  const std::optional<Workspace> saved = workspace_in(arguments);
  open(saved);
  cut(false);
  if (saved) document_ = resume(*saved, document_, arguments);
  if (!arguments.has("--region")) arguments.refuse({"--region-where"}, "is for --region");
  if (arguments.has("--region")) {
    const std::string inside =
        add_region(document_, arguments.get("--region"), arguments.all("--region-where"));
    document_.narrowing.push_back({Combine::intersect, inside});
  }
  load_program(arguments, document_);
  do_commands();
  cut(true);
}

void Call::cut(bool derived_axes) {
  const DatasetPtr plain = document_.data;
  const Dataset inputs = Namespace(document_.inputs).data();
  const auto is_due = [&](const std::string& dimension) {
    const std::string word = dimension.substr(dimension.find('.') + 1);
    const bool of_inputs = inputs.find_axis(dimension) || parse_role(word) ||
                           io::is_one_of(to_lower(word), "lon longitude lat latitude depth");
    return of_inputs != derived_axes;
  };
  const auto know_expressions = [&] {
    if (!derived_axes || document_.data != plain) return;
    std::vector<std::string> texts;
    for (const char* option : {"--var", "--expr", "--with", "--x", "--y"}) {
      for (const std::string& text : arguments_.all(option)) texts.push_back(text);
    }
    document_.data = std::make_shared<Dataset>(with_axes_of(texts, *plain));
  };
  for (const std::string& text : arguments_.all("--at")) {
    if (!is_due(parse_pair("--at", text, "DIM=I or DIM=I:J").first)) continue;
    know_expressions();
    parse_cut(text, data(), document_.cuts);
  }
  for (const CoordinateRange& range : ranges_of(arguments_)) {
    if (!is_due(range.dimension)) continue;
    know_expressions();
    for (const std::string& notice : naming(range, [&] { return keep_range(document_, range); }))
      print_notice(notice);
  }
  document_.data = plain;
}

void Call::do_commands() {
  for (const std::string& line : arguments_.all("--do")) {
    try {
      const Document before = document_;
      command_of(line, document_).apply(document_);
      // New plots show the far tails of the data too, unlike those in the window.
      for (View& view : document_.views) {
        if (before.find_view(view.id) == nullptr) commands::set_bulk(view.state, false);
      }
    } catch (const UsageError& error) {
      throw UsageError(fmt::format("--do '{}': {}", line, error.what()));
    }
  }
}

void Call::open(const std::optional<Workspace>& saved) {
  std::vector<Input> inputs =
      inputs_of(arguments_, saved ? saved->document.inputs : std::vector<Input>());
  inputs_ = files_read(arguments_, inputs);
  Workspace others = saved.value_or(Workspace());
  for (const std::string* file : others.other_files()) inputs_.push_back(*file);
  if (io::would_replace(arguments_.get("--out"), inputs_))
    throw UsageError(arguments_.get("--out") + " would replace an input");
  Resident* resident = arguments_.resident;
  if (resident != nullptr) resident->notice(inputs_);
  const auto open_all = [&] { return open_interruptibly(inputs, arguments_.get("--launcher")); };
  // If a --sel range of longitudes crosses the files' seam, the files are opened a second time,
  // with their longitudes starting at the range's western end.
  for (int round = 0; round < 2 && std::ranges::count(inputs, nullptr, &Input::opened) > 0;
       ++round) {
    document_.inputs = inputs =
        resident != nullptr ? resident->inputs(inputs, open_all) : open_all();
    document_.data = Namespace(inputs).finish();
    for (const CoordinateRange& range : ranges_of(arguments_)) {
      for (Input& input : inputs) {
        const auto west = naming(range, [&] { return start_for(range, data(), *input.data); });
        if (!west) continue;
        input.source.west = west;
        input.opened = nullptr;
      }
    }
  }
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
    // The workspace's text is searched for names, since it has the views' fields, the selections
    // and the program.
    Workspace saved = workspace_of(document_);
    saved.document.inputs.clear();
    notices = notices_for(data(), used_ + format_workspace(std::move(saved)));
  }
  // Each notice is printed once, although `sounder map` makes a Call for each of its jobs.
  static std::set<std::string> printed;
  for (const std::string& notice : notices) {
    if (arguments_.resident != nullptr || printed.insert(notice).second) print_notice(notice);
  }
}

void Call::expect(std::function<Effort(double)> estimate) {
  estimates_.push_back(std::move(estimate));
}

double Call::compared(const std::vector<std::string>& names) const {
  if (!names.empty()) return static_cast<double>(names.size());
  const Index all = data().cube ? data().cube->grid().axes[0]->size : std::ssize(data().variables);
  return static_cast<double>(std::max<Index>(all, 1));
}

Effort Call::effort(const std::string& subject) const {
  std::vector<std::string> texts{subject};
  for (const char* option : {"--var", "--expr", "--x", "--y", "--with", "--where", "--mask"}) {
    for (const std::string& text : arguments_.all(option)) {
      if (text != subject) texts.push_back(text);
    }
  }
  std::erase(texts, "");
  std::vector<Expr> expressions;
  for (const std::string& text : texts) {
    try {
      expressions.push_back(
          parse_expression(text, data(), expressions.empty() ? Grid() : expressions[0]->grid));
    } catch (const UsageError&) {
      // If the text is meant as an expression, the job reports this error.
      continue;
    }
  }
  if (const Script* script = document_.script.get()) {
    for (const FieldPtr& field : script->fields) expressions.push_back(load(field));
    for (const Script::Render& render : script->renders) {
      if (render.image) expressions.push_back(packed(*render.image));
    }
  }
  if (expressions.empty() && !data().variables.empty())
    expressions.push_back(load(data().cube ? data().cube : data().variables.front()));
  if (expressions.empty()) return {};
  Effort all = effort_of(expressions, document_.cuts);
  try {
    for (const auto& estimate : estimates_)
      all += estimate(value_count(*expressions[0], document_.cuts));
  } catch (const UsageError&) {
    // The job meets the same error, and reports it.
    return {};
  }
  return all;
}

Hardware Call::hardware_for(const std::string& subject) const {
  Hardware hardware = chosen_hardware(arguments_);
  if (hardware.is_open() && !gpu_pays(effort(subject), core_count())) hardware.backend = "cpu";
  return hardware;
}

void Call::run(const std::function<Task<bool>(Session&)>& job) { run_about("", job); }

void Call::run_about(const std::string& subject, const std::function<Task<bool>(Session&)>& job) {
  print_notices();
  catch_interrupts();
  const Hardware hardware = hardware_for(subject);
  const Files files = place_of_files(arguments_);
  std::optional<Engine> own;
  Engine& engine = arguments_.resident != nullptr
                       ? arguments_.resident->engine(hardware, files)
                       : own.emplace(engine_ ? *engine_ : engine_options(hardware, files));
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
  run_about(subject, [&](Session& session) -> Task<bool> {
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
