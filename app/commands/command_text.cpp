#include <fmt/core.h>

#include <algorithm>

#include "app/commands/named_commands.h"
#include "core/base/error.h"
#include "core/base/text.h"

namespace sounder {

std::vector<std::string> split_arguments(std::string_view text) {
  std::vector<std::string> pieces(1);
  int depth = 0;
  char quote = 0;
  for (const char c : text) {
    if (quote == 0 && (c == '(' || c == '[')) ++depth;
    if (quote == 0 && (c == ')' || c == ']')) --depth;
    if (c == ',' && depth == 0 && quote == 0) {
      pieces.emplace_back();
      continue;
    }
    if (c == '`' || c == '"') quote = quote == 0 ? c : quote == c ? '\0' : quote;
    pieces.back() += c;
  }
  for (std::string& piece : pieces) piece = std::string(trim(piece));
  return pieces;
}

const NamedCommand* find_command(std::string_view line) {
  const std::span<const NamedCommand> all = named_commands();
  const auto found =
      std::ranges::find(all, trim(line.substr(0, line.find('('))), &NamedCommand::name);
  return found == all.end() ? nullptr : &*found;
}

Command command_of(std::string_view line, const Document& document) {
  line = trim(line);
  const std::size_t open = line.find('(');
  const NamedCommand* command = find_command(line);
  if (command == nullptr) {
    std::vector<std::string> names;
    for (const NamedCommand& own : named_commands()) names.emplace_back(own.name);
    throw UsageError(fmt::format("there is no command '{}'.{}", line.substr(0, open),
                                 suggest(line.substr(0, open), names)));
  }
  const bool has_brackets = open != std::string_view::npos;
  const std::string_view inside = has_brackets ? line.substr(open + 1, line.size() - open - 2) : "";
  const auto count = [](std::string_view list) {
    return list.empty() ? 0 : split(list, ',').size();
  };
  const std::string_view parameters = command->parameters;
  const NamedCommand::Arguments arguments =
      trim(inside).empty() ? NamedCommand::Arguments() : split_arguments(inside);
  if ((has_brackets && !line.ends_with(')')) || arguments.size() > count(parameters) ||
      arguments.size() < count(parameters.substr(0, parameters.find('[')))) {
    throw UsageError(fmt::format("write {}({})", command->name, parameters));
  }
  return command->make(document, arguments);
}

}  // namespace sounder
