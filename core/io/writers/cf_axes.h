#pragma once

#include <map>

#include "core/io/write.h"
#include "core/io/writers/array_file.h"

namespace sounder::io {

/// Writes an output's dimensions, their coordinates, and other fields that lie along them, each cut
/// as the output is. What the variables of a file share is written once.
class CfAxes {
 public:
  struct Dimension {
    std::string name;
    int id;
    /// The names that this dimension adds to a variable's `coordinates` attribute; not set until
    /// its coordinate is written.
    std::optional<std::string> companions;
    /// The levels' true depths follow from variables that are in the file.
    bool has_formula = false;
  };
  /// What has already been written to the file. The keys are made of the name in the source and the
  /// range that is written.
  struct Shared {
    std::map<std::string, Dimension> dimensions;
    std::map<std::string, std::string> copies;
    int pair_dimension = -1;
  };
  /// What a grid mapping asks of the x and y axes.
  enum class Map : std::uint8_t { none, projected, rotated, by_transform };

  CfAxes(ArrayFile& file, Shared& shared, const Output& output, Map map)
      : file_(file), shared_(shared), output_(output), map_(map) {}

  /// Adds the axis as a dimension, if it is new, and writes its coordinate.
  const Dimension& add(const Axis& axis);
  /// Copies a field, with its cells' `corners` if any, and returns its name in the file.
  std::string add_field(const Field& field, const FieldPtr& corners = nullptr);
  /// Gives a variable its names, its units, and the attributes that stay true of values that were
  /// unpacked and cut.
  void describe(int variable, ArrayFile::Type type, std::string_view long_name,
                std::string_view units, const std::vector<Attribute>& attributes);
  /// From the indices of `grid` to those of the file.
  Box in_file(const Grid& grid, Box box) const;

 private:
  /// The part of an axis that is written.
  Range range_of(const Axis& axis) const;
  std::string part_key(const Axis& axis) const;
  Dimension& dimension_of(const Axis& axis);
  FieldPtr from_source(std::string_view name) const;

  void add_coordinate(const Axis& axis);
  std::string add_list(const Axis& axis, const std::string& name, std::string_view long_name,
                       std::string_view units, const std::vector<double>& values);
  void add_bounds(const Axis& axis, int coordinate);
  std::string add_formula_terms(const Axis& axis);

  ArrayFile& file_;
  Shared& shared_;
  const Output& output_;
  Map map_;
};

/// Appends to a list of names that are separated by spaces.
inline void add_word(std::string& list, const std::string& word) {
  list += (list.empty() || word.empty() ? "" : " ") + word;
}

}  // namespace sounder::io
