// The part of Call that opens the data and builds the document from the common options.

#include "app/cli/call.h"

#include <fmt/core.h>

#include "app/cli/call_cache.h"
#include "app/cli/saved.h"
#include "app/cli/values.h"
#include "app/commands/named_commands.h"
#include "core/base/error.h"
#include "core/base/memory_plan.h"
#include "core/base/path.h"
#include "core/base/text.h"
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

/// Calls `make`, and puts the --sel option before the message of any UsageError.
template <class Make>
auto with_sel_in_errors(const CoordinateRange& range, Make make) {
  try {
    return make();
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("--sel '{}={}': {}", range.dimension, range.values, error.what()));
  }
}

}  // namespace

Call::Call(const Arguments& arguments) : arguments_(arguments) {
  const Hardware hardware = chosen_hardware(arguments);
  limit_reader_caches(hardware.memory_limit);
  if (!hardware.is_automatic() && arguments.cache == nullptr)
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
    for (const std::string& notice :
         with_sel_in_errors(range, [&] { return keep_range(document_, range); }))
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
  CallCache* cache = arguments_.cache;
  if (cache != nullptr) cache->notice(inputs_);
  const auto open_all = [&] { return open_interruptibly(inputs, arguments_.get("--launcher")); };
  // If a --sel range of longitudes crosses the files' seam, the files are opened a second time,
  // with their longitudes starting at the range's western end.
  for (int round = 0; round < 2 && std::ranges::count(inputs, nullptr, &Input::opened) > 0;
       ++round) {
    document_.inputs = inputs = cache != nullptr ? cache->inputs(inputs, open_all) : open_all();
    document_.data = Namespace(inputs).finish();
    for (const CoordinateRange& range : ranges_of(arguments_)) {
      for (Input& input : inputs) {
        const auto west =
            with_sel_in_errors(range, [&] { return start_for(range, data(), *input.data); });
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

}  // namespace sounder::cli
