#pragma once

#include "core/data/field.h"

namespace sounder::io {

/// Steps of a series that follow one another in one of its sources.
struct Run {
  Range steps;
  /// A position among the sources. With none, the steps are missing.
  std::optional<std::size_t> source;
  /// Of the first step, in the source.
  Index index = 0;
};

/// In order, and covering the whole axis. Variables that are in the same files share them.
using Runs = std::shared_ptr<const std::vector<Run>>;

/// A field that is joined along its axis number `dimension`. The sources have the same shape but
/// for that axis. Sets `info.precision` to the widest of those that are used.
FieldPtr series_field(FieldInfo info, std::size_t dimension, std::vector<FieldPtr> sources,
                      Runs runs);

}  // namespace sounder::io
