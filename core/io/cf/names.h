#pragma once

#include <map>

#include "core/data/dataset.h"

namespace sounder::cf {

/// "name" of "group/name".
std::string_view bare_name(std::string_view name);
/// "group/" of "group/name", or "".
std::string_view group_of(std::string_view name);

/// What `reference`, in an attribute of the variable `from`, may name, nearest first. By CF, a
/// path is absolute or relative, and a bare name is looked for in each enclosing group.
std::vector<std::string> candidate_names(std::string_view reference, std::string_view from);

/// The value after "`key`:" in an attribute such as "area: areacello volume: volcello", or "".
std::string_view term(std::string_view terms, std::string_view key);

/// Finds the fields of a data set as attributes refer to them.
class FieldIndex {
 public:
  explicit FieldIndex(const Dataset& dataset);

  /// A variable, an auxiliary field or an axis's coordinate; or null.
  FieldPtr resolve(std::string_view reference, std::string_view from) const;

 private:
  std::map<std::string, FieldPtr> fields_;
};

}  // namespace sounder::cf
