#pragma once

#include <span>

#include "core/state/store.h"

namespace sounder {

/// A change to the document that has a name, and takes its arguments as text. The menus, their
/// keys, the palette and --do all reach it by a line such as `add-view(series)`.
struct NamedCommand {
  using Arguments = std::vector<std::string>;

  std::string_view name;
  /// For people, and for checking calls: "first, second[, depth]".
  std::string_view parameters;
  std::string_view help;
  /// Throws UsageError.
  Command (*make)(const Document&, const Arguments&);
};

std::span<const NamedCommand> named_commands();

/// The command that a line starts with, or null.
const NamedCommand* find_command(std::string_view line);
/// What "name" or "name(a, b)" means on a document with data. Throws UsageError.
Command command_of(std::string_view line, const Document& document);

/// The pieces between the commas that stand outside brackets and quotes, each trimmed.
std::vector<std::string> split_arguments(std::string_view text);

}  // namespace sounder
