#pragma once

#include "core/io/open.h"

namespace sounder {

/// What the first data set is called unless the user names it.
constexpr const char* kMainName = "main";

/// One of a document's data sets.
struct Input {
  std::string name = kMainName;
  Source source;
  /// What `source` opened to; null in a workspace.
  DatasetPtr opened;
  /// `opened` under the names that the document uses. The first input's names are unchanged.
  DatasetPtr data;

  bool operator==(const Input&) const = default;
};

/// Throws UsageError unless the names differ, and each can stand before a dot in an expression.
void check_input_names(const std::vector<Input>& inputs);
/// A name for these files that none of `inputs` has, such as "levitus".
std::string name_for(const Source& source, const std::vector<Input>& inputs);

/// Sets each input's `data` from its `opened`. The variables and axes of all but the first input
/// are renamed NAME.variable, but an axis that equals an earlier input's is replaced by that axis.
/// It compares positions, so it may read files. Throws DataError or UsageError.
void qualify(std::vector<Input>& inputs);

/// The files of all inputs.
std::vector<std::string> paths_of(const std::vector<Input>& inputs);

}  // namespace sounder
