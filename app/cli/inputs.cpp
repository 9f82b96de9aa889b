#include "app/cli/inputs.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "app/cli/values.h"
#include "core/base/text.h"
#include "core/state/band_list.h"

namespace sounder::cli {
namespace {

/// Splits NAME=FILE at the first =, since a file's name may hold = too.
std::pair<std::string, std::string> parse_input(const std::string& text) {
  const std::size_t mark = text.find('=');
  if (mark == std::string::npos || mark == 0 || mark + 1 == text.size())
    throw UsageError(fmt::format("--input '{}': expected NAME=FILE, such as obs={}", text, text));
  return {std::string(trim(text.substr(0, mark))), text.substr(mark + 1)};
}

/// The source that a variable or an axis belongs to, and its name there.
std::pair<Source&, std::string> owner_of(const std::string& name, std::vector<Input>& inputs) {
  for (Input& input : inputs) {
    if (name.starts_with(input.name + "."))
      return {input.source, name.substr(input.name.size() + 1)};
  }
  return {inputs[0].source, name};
}

void add_corrections(const Arguments& arguments, std::vector<Input>& inputs) {
  std::set<std::string> given;
  const auto take_once = [&](const std::string& option, const std::string& name) {
    if (!given.insert(option + name).second)
      throw UsageError(fmt::format("{} names {} twice", option, name));
  };
  for (const std::string& text : arguments.all("--role")) {
    const auto [axis, role] = parse_pair("--role", text, "DIM=ROLE");
    take_once("--role", axis);
    const auto [source, name] = owner_of(axis, inputs);
    source.roles[name] = parse_enum<Role>("--role", role);
  }
  for (const std::string& text : arguments.all("--missing")) {
    const auto [variable, value] = parse_pair("--missing", text, "VAR=VALUE");
    const auto [source, name] = owner_of(variable, inputs);
    source.missing_values[name].push_back(parse_numbers("--missing", value, {1})[0]);
  }
  for (const std::string& text : arguments.all("--kind")) {
    const auto [variable, kind] = parse_pair("--kind", text, "VAR=KIND");
    take_once("--kind", variable);
    const auto [source, name] = owner_of(variable, inputs);
    source.kinds[name] = parse_enum<SeawaterKind>("--kind", kind);
  }
  for (const std::string& text : arguments.all("--mesh")) {
    const auto [source, name] = owner_of(text, inputs);
    source.mesh = parse_enum<StatedMesh>("--mesh", name);
  }
  for (const std::string& text : arguments.all("--mask-flags")) {
    for (const std::string_view flag : split(text, ',')) {
      const auto [source, name] = owner_of(std::string(flag), inputs);
      source.masking_flags.push_back(name);
    }
  }
  if (arguments.has("--bad-bands"))
    inputs[0].source.bad_bands = parse_band_list(arguments.get("--bad-bands"));
}

}  // namespace

std::vector<Option> reading_flags() {
  constexpr auto kRepeats = Option::Use::repeatable;
  return {{"--input", "NAME=FILE",
           "One more data set, whose variables are NAME.var; repeat it for more files or data sets",
           kRepeats},
          {"--role", "DIM=ROLE", "Take a dimension for x, y, z, time, band or other", kRepeats},
          {"--missing", "VAR=VALUE", "Count one more stored value as missing", kRepeats},
          {"--kind", "VAR=KIND",
           "Take a temperature for in-situ, potential or conservative, or a salinity for practical "
           "or absolute",
           kRepeats},
          {"--mesh", "MESH",
           "The mesh of a file that doesn't name it: healpix:nested or healpix:ring", kRepeats},
          {"--mask-flags", "FLAG,...",
           "Count cells as missing where these quality flags are set, such as cloud,cloud_shadow",
           kRepeats},
          {"--bad-bands", "I,J:K...", "Count these bands as missing too; from 0"}};
}

void complete_files(Arguments& arguments) {
  if (!arguments.files.empty() || !arguments.has("--input")) return;
  std::vector<std::string>& given = arguments.options["--input"];
  arguments.files_name = parse_input(given[0]).first;
  std::erase_if(given, [&](const std::string& text) {
    const auto [name, path] = parse_input(text);
    if (name == arguments.files_name) arguments.files.push_back(path);
    return name == arguments.files_name;
  });
}

std::vector<Input> inputs_of(const Arguments& arguments, std::vector<Input> saved) {
  std::vector<Input> inputs = std::move(saved);
  const std::string launcher = arguments.get("--launcher");
  const bool has_workspace = !inputs.empty();
  if (!has_workspace) inputs.push_back({.source = {arguments.files}});
  if (!arguments.files_name.empty()) inputs[0].name = arguments.files_name;
  inputs[0].source.launcher = launcher;
  std::set<std::string> named;
  for (const std::string& text : arguments.all("--input")) {
    const auto [name, path] = parse_input(text);
    auto input = std::ranges::find(inputs, name, &Input::name);
    if (input == inputs.begin() && !has_workspace)
      throw UsageError(fmt::format("--input: {} is the name of the call's own files", name));
    if (input == inputs.end()) input = inputs.insert(inputs.end(), {name});
    // The files of --input replace those that a workspace has for that input.
    if (named.insert(name).second) input->source.paths.clear();
    input->source.paths.push_back(path);
    input->source.launcher = launcher;
  }
  check_input_names(inputs);
  add_corrections(arguments, inputs);
  return inputs;
}

std::vector<CoordinateRange> ranges_of(const Arguments& arguments) {
  std::vector<CoordinateRange> ranges;
  for (const std::string& text : arguments.all("--sel")) {
    const auto [dimension, values] = parse_pair("--sel", text, "DIM=V or DIM=LO:HI");
    ranges.push_back({dimension, values});
  }
  return ranges;
}

}  // namespace sounder::cli
