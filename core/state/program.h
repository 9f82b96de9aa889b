#pragma once

#include "core/lang/script.h"
#include "core/state/store.h"

namespace sounder {

/// The text of a .scout file. Throws DataError.
std::string read_program(const std::string& path);

/// A definition: a program in the field language, and the values given to its `param`s.
struct UserProgram {
  static constexpr int kTurn = 2;

  std::string text;
  std::map<std::string, double> parameters;

  std::vector<std::string> uses(const Document& /*document*/) const { return names_in(text); }
  std::vector<std::string> publishes() const;
  /// Sets the document's `script` too.
  void publish(Document& document, Namespace& names) const;
  void carry(const Document& from, Document& to) const;
  bool is_lost_in(const Document& next) const;
  bool operator==(const UserProgram&) const = default;
};

inline const UserProgram& program_of(const Document& document) {
  return document.definitions.get<UserProgram>();
}

/// The number of the render block that a view shows, or 0.
int block_of(const ViewState& state);
/// Null for 0. Throws UsageError if the program has no such block of that kind.
const Script::Render* render_block(const Document& document, int block, Script::Render::Kind kind);

namespace commands {

// Both keep a view for each render block, and a selection for each `select`. Applying them throws
// UsageError if the program has a fault.

/// Parameters that the new program declares as before keep their values.
Command set_program(std::string source);
Command set_parameter(std::string name, double value);

}  // namespace commands
}  // namespace sounder
