#pragma once

#include "core/state/store.h"

namespace sounder {

/// A definition: the polygons of a file, as a field that is 1 within them.
struct RegionFromFile {
  /// Not the formulas' turn, since a workspace stores the two kinds apart.
  static constexpr int kTurn = -1;

  std::string name;
  std::string file;
  /// Each is "ATTRIBUTE=VALUE". None: all its polygons.
  std::vector<std::string> choices;

  std::vector<std::string> uses(const Document& /*document*/) const { return {}; }
  std::vector<std::string> publishes() const { return {name}; }
  void publish(Document& document, Namespace& names) const;
  void carry(const Document& from, Document& to) const;
  std::string* pack() { return &file; }
  bool operator==(const RegionFromFile&) const = default;
};

/// Defines such a field, and gives its name as a condition. It reads the file. Throws UsageError or
/// DataError.
std::string add_region(Document& document, const std::string& file,
                       const std::vector<std::string>& choices);

namespace commands {

Command select_region(std::string file, std::vector<std::string> choices, Combine combine);

}  // namespace commands
}  // namespace sounder
