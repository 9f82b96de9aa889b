#pragma once

#include <nlohmann/json_fwd.hpp>

#include <functional>
#include <optional>
#include <set>

#include "core/data/types.h"

namespace sounder::workspace {

/// A place in a JSON tree that is being either written or read, so that one description of a
/// type serves both ways. In reading, its methods throw DataError, naming the place.
class Entry {
 public:
  using Json = nlohmann::ordered_json;
  enum class Way { write, read };
  using Visit = std::function<void(Entry&)>;

  Entry(Json& json, Way way, std::string path = "")
      : json_(json), way_(way), path_(std::move(path)) {}

  bool reading() const { return way_ == Way::read; }

  void flag(bool& value);
  /// Missing is null, and the infinities are "inf" and "-inf".
  void number(double& value);
  void whole(Index& value, Index least, Index most);
  /// Bytes that aren't UTF-8, as a file's name may have, are kept as {"bytes": [...]}.
  void text(std::string& value);
  /// Reads or writes a choice as its name, `names[value]`.
  void choice(int& value, const std::vector<std::string>& names);
  /// Whether it is null. In writing, `absent` makes it so.
  bool null(bool absent);

  /// Visits the member `key`. A member that the file lacks isn't visited, and so keeps its default.
  void member(const std::string& key, const Visit& visit);
  bool has(const std::string& key) const;
  /// The number of items: `own` in writing, else the file's.
  std::size_t list(std::size_t own);
  void item(std::size_t index, const Visit& visit);
  /// The keys of an object that is a map: `own` in writing, else the file's.
  std::vector<std::string> keys(std::vector<std::string> own);
  /// Refuses members that nobody has asked for, which saving again would lose.
  void finish() const;

  /// In reading, refuses the place unless the condition holds.
  void expect(bool holds, const std::string& what) const;

 private:
  Json& json_;
  Way way_;
  std::string path_;
  std::set<std::string> known_;
};

}  // namespace sounder::workspace
