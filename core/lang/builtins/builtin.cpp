#include "core/lang/builtins/builtin.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/lang/on_mesh.h"

namespace sounder::lang {
namespace {

std::size_t count_names(std::string_view parameters) {
  const std::vector<std::string_view> names = split(parameters, ',');
  return std::count_if(names.begin(), names.end(), [](std::string_view name) {
    return !name.empty() && name.find(':') == std::string_view::npos;
  });
}

}  // namespace

const Expr& Arguments::single(std::size_t position, std::string_view what) const {
  if ((*this)[position]->grid.rank() > 0) {
    throw UsageError(fmt::format("{} of {} is one number, not a field", what, function));
  }
  return (*this)[position];
}

std::vector<std::string> Arguments::axes_of(const Expr& array) const {
  const Grid& grid = array->grid;
  std::set<std::size_t> positions;
  for (const std::string_view name : along) {
    const std::optional<Role> role = parse_role(name);
    const AxisPtr axis = role == Role::z ? axis_by_position(grid, 2)
                         : role          ? grid.find(*role)
                                         : nullptr;
    const std::optional<std::size_t> position = grid.position(axis ? axis->name : name);
    if (!position && role && role <= Role::y) require_rows(array, fmt::format("along: {}", name));
    if (!position)
      throw UsageError(fmt::format("there is no axis '{}' in {}", name, grid.describe()));
    if (!positions.insert(*position).second)
      throw UsageError(fmt::format("the axis {} is named twice", grid.axes[*position]->name));
  }
  std::vector<std::string> names;
  for (const std::size_t position : positions) names.push_back(grid.axes[position]->name);
  return names;
}

std::string Arguments::axis_of(const Expr& array) const {
  if (along.size() > 1)
    throw UsageError(fmt::format("{} takes one axis, not {}", function, along.size()));
  return along.empty() ? "" : axes_of(array)[0];
}

const std::vector<Builtin>& builtins() {
  static const std::vector<Builtin> all = [] {
    std::vector<Builtin> joined;
    for (const auto family :
         {arithmetic_builtins(), reduction_builtins(), cell_builtins(), moving_builtins(),
          color_builtins(), filter_builtins(), seawater_builtins(), regridding_builtins()}) {
      joined.insert(joined.end(), family.begin(), family.end());
    }
    return joined;
  }();
  return all;
}

const Builtin& find_builtin(std::string_view name) {
  for (const Builtin& builtin : builtins()) {
    if (builtin.name == name) return builtin;
  }
  std::vector<std::string> names{"shapeof"};
  for (const Builtin& builtin : builtins()) names.emplace_back(builtin.name);
  throw UsageError(fmt::format("there is no function '{}'.{}", name, suggest(name, names)));
}

Value call_builtin(const Builtin& builtin, const Arguments& arguments) {
  const auto& [name, parameters, summary, make] = builtin;
  const std::size_t fewest = count_names(parameters.substr(0, parameters.find('[')));
  const std::size_t most = count_names(parameters);
  const std::size_t given = arguments.values.size();
  if (given < fewest || given > most) {
    const std::string from =
        fewest == most ? "" : fmt::format("{} {} ", fewest, most == fewest + 1 ? "or" : "to");
    throw UsageError(fmt::format("{} takes {}{} argument{}, not {}: {}({})", name, from, most,
                                 most == 1 ? "" : "s", given, name, parameters));
  }
  if (!arguments.along.empty() && parameters.find("along:") == std::string_view::npos) {
    throw UsageError(fmt::format("{} takes no axis", name));
  }
  const auto check_label = [&](std::string_view label) {
    if (builtin.parameters.find(fmt::format(" {}:", label)) != std::string_view::npos) return;
    throw UsageError(fmt::format("{0} takes no {1}: argument: {0}({2})", builtin.name, label,
                                 builtin.parameters));
  };
  if (!arguments.by.empty()) check_label("by");
  for (const auto& [label, value] : arguments.labelled) check_label(label);
  return make(arguments);
}

}  // namespace sounder::lang
