#pragma once

#include <map>

#include "core/data/field.h"
#include "core/io/metadata.h"
#include "core/io/raw/decoder.h"

namespace sounder::cf {

struct Dimension {
  /// Unique in the file: with its group's path only where another dimension has the same name.
  std::string name;
  /// With its group's path always, as the name of its coordinate variable is.
  std::string path;
  Index size = 0;
  bool unlimited = false;
};

/// The values of a numeric attribute, in the type that the file gives them.
struct Numbers {
  io::StoredType type = io::StoredType::f64;
  std::vector<io::Exact> values;
};

struct Variable {
  enum class Kind : std::uint8_t { number, characters, string, other };

  /// "name", or "group/name".
  std::string name;
  /// For the container: the group's full name as stored, and the variable's number in it.
  std::string group;
  int id = 0;
  Kind kind = Kind::other;
  io::StoredType type = io::StoredType::u8;
  /// Positions in `Schema::dimensions`.
  std::vector<std::size_t> dimensions;
  std::vector<Attribute> attributes;
  /// The values of the attributes that consist of a few numbers, by name.
  std::map<std::string, Numbers, std::less<>> numbers;
  /// Cells that were never written hold netcdf-c's default fill, unless there is a `_FillValue`.
  bool has_default_fill = true;

  std::string_view text(std::string_view key) const { return attribute(attributes, key); }
};

/// All that a file declares, as plain values that need no lock.
struct Schema {
  std::vector<Dimension> dimensions;
  std::vector<Variable> variables;
  /// The global attributes. Those of groups are named "group/name".
  std::vector<Attribute> attributes;
  /// Positions in `variables`, by name.
  std::map<std::string, std::size_t, std::less<>> positions;

  /// The variable that an attribute of `from` refers to, or null.
  const Variable* resolve(std::string_view reference, std::string_view from) const;
};

/// A file or store of arrays with CF's attributes, while its metadata are read. Its fields outlive
/// it. Its methods throw DataError.
class Container {
 public:
  virtual ~Container() = default;

  virtual const Schema& schema() const = 0;
  /// A numeric variable's values, read when asked for. Sets `info.precision`.
  virtual FieldPtr field(const Variable& variable, FieldInfo info, io::Decoder decoder) const = 0;
  /// The texts of a string or character variable along its first dimension; none if too large.
  virtual std::vector<std::string> texts(const Variable& variable) const = 0;
  /// All the letters of a character variable, in stored order. Throws DataError if too large.
  virtual std::string characters(const Variable& variable) const = 0;
};

}  // namespace sounder::cf
