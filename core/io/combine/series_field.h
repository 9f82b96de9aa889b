#pragma once

#include "core/data/field.h"

namespace sounder::io {

/// Steps of a series that follow one another in one of its sources.
struct Run {
  Range steps;
  /// A position among the sources. With none, the steps are missing.
  std::optional<std::size_t> source;
  /// The index that the first step has in the source.
  Index index = 0;
};

/// Runs in order, which cover the whole axis. Variables that are in the same files share one list.
using Runs = std::shared_ptr<const std::vector<Run>>;

/// A field that is joined along its axis number `dimension`. The sources have the same shape but
/// for that axis. Sets `info.precision` to the widest of those that are used.
FieldPtr series_field(FieldInfo info, std::size_t dimension, std::vector<FieldPtr> sources,
                      Runs runs);

}  // namespace sounder::io
