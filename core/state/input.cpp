#include "core/state/input.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/geo/degrees.h"
#include "core/io/edit.h"
#include "core/lang/lexer.h"
#include "core/state/shared_axes.h"

namespace sounder {
namespace {

AxisPtr qualified_axis(const Axis& old, const std::string& prefix) {
  Axis axis = old;
  axis.name = prefix + old.name;
  // The old name may have been the only sign of a longitude or a latitude, so state it in the
  // units.
  if (is_longitude(old) && !is_longitude(axis)) axis.units = "degrees_east";
  if (is_latitude(old) && !is_latitude(axis)) axis.units = "degrees_north";
  return std::make_shared<const Axis>(std::move(axis));
}

DatasetPtr qualified(const Input& input, const std::vector<DatasetPtr>& earlier) {
  const std::string prefix = input.name + ".";
  for (const std::string& taken : earlier.front()->names()) {
    if (!taken.starts_with(prefix)) continue;
    throw UsageError(fmt::format("a data set can't be called {}, since there is a variable {}",
                                 input.name, taken));
  }
  Dataset data = *input.opened;
  std::map<std::string, AxisPtr> axes = shared_axes(data, earlier);
  for (const auto& [name, axis] : axes) data.aliases[prefix + name] = axis->name;
  for (const AxisPtr& axis : data.axes) axes.try_emplace(axis->name, qualified_axis(*axis, prefix));
  io::replace_axes(data, axes);
  io::rename_fields(data, [&](const std::string& name) { return prefix + name; });
  for (std::string& notice : data.notices) notice.insert(0, input.name + ": ");
  for (Attribute& subject : data.notice_subjects) {
    subject.value.insert(0, input.name + ": ");
    if (!data.find_axis(subject.name)) subject.name.insert(0, prefix);
  }
  return std::make_shared<const Dataset>(std::move(data));
}

}  // namespace

void check_input_names(const std::vector<Input>& inputs) {
  for (const Input& input : inputs) {
    if (quote_name(input.name) != input.name || input.name.find('.') != std::string::npos) {
      throw UsageError(fmt::format(
          "'{}' can't name a data set: use letters, digits and _, and start with a letter",
          input.name));
    }
    if (std::ranges::count(inputs, input.name, &Input::name) > 1)
      throw UsageError(fmt::format("there is a data set {} already", input.name));
  }
}

std::string name_for(const Source& source, const std::vector<Input>& inputs) {
  constexpr std::size_t kLongest = 12;
  const std::string file = to_lower(std::filesystem::path(source.paths.at(0)).stem().string());
  const auto is_letter = [](char c) { return c >= 'a' && c <= 'z'; };
  const auto first = std::ranges::find_if(file, is_letter);
  const auto last = std::find_if(first, file.end(),
                                 [&](char c) { return !is_letter(c) && !(c >= '0' && c <= '9'); });
  const std::string word = first == last ? "data" : std::string(first, last).substr(0, kLongest);
  std::string name = word;
  for (int n = 2; std::ranges::count(inputs, name, &Input::name) > 0; ++n)
    name = fmt::format("{}_{}", word, n);
  return name;
}

void qualify(std::vector<Input>& inputs) {
  check_input_names(inputs);
  std::vector<DatasetPtr> earlier;
  for (Input& input : inputs) {
    input.data = earlier.empty() ? input.opened : qualified(input, earlier);
    earlier.push_back(input.data);
  }
}

std::vector<std::string> paths_of(const std::vector<Input>& inputs) {
  std::vector<std::string> paths;
  for (const Input& input : inputs)
    paths.insert(paths.end(), input.source.paths.begin(), input.source.paths.end());
  return paths;
}

}  // namespace sounder
