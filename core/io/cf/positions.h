#pragma once

#include "core/io/cf/names.h"
#include "core/io/metadata.h"

namespace sounder::cf {

/// Finds the longitudes and latitudes of fields whose axes aren't those themselves.
class Positions {
 public:
  Positions(const Dataset& dataset, const FieldIndex& fields);

  /// Sets the longitude and latitude of `info.geometry`, both or neither, and its projection if
  /// they follow from one. It keeps a pair that is there already, if that tells places apart.
  /// Reads a few rows of them. Throws DataError.
  void locate(FieldInfo& info, io::Notices& notices);

 private:
  using Pair = std::pair<FieldPtr, FieldPtr>;

  /// The pair in degrees; or nulls, if its values were never written or are the same everywhere.
  Pair checked(const Pair& stored, io::Notices& notices);
  Pair named(const FieldInfo& info) const;
  Pair implied(const FieldInfo& info, io::Notices& notices);
  /// Whether positions are other than the degrees on their x and y axes.
  bool departs_from_axes(const Pair& pair);
  void project(FieldInfo& info, io::Notices& notices);

  const FieldIndex& fields_;
  /// The data set's first grid mapping, for the variables that name none.
  FieldPtr first_mapping_;
  /// The longitudes and latitudes that belong together, by what else their names hold.
  std::map<std::string, Pair> pairs_;
  /// The cached results of checks that read values, by the fields' ids.
  std::map<std::pair<std::uint64_t, std::uint64_t>, bool> usable_;
  std::map<std::uint64_t, bool> departs_;
  /// The cached results of `project`, by grid mapping and axes.
  std::map<std::string, std::pair<Geometry, io::Notices>> projected_;
};

}  // namespace sounder::cf
