#pragma once

#include "app/cli/change.h"

namespace sounder::cli {

/// A search as `split` planned it. Every task carries it, so a task needs nothing but the files.
struct SplitJob {
  /// "paths" or "regions".
  std::string method;
  /// With absolute paths, and without the options that say what to compute on.
  Arguments arguments;
  /// The files' sizes in bytes, and the cells that are searched. Both show if the data has changed.
  std::vector<std::uint64_t> sizes;
  Box space;
  /// As `change::Plan::step`.
  double step = 0;
  std::vector<std::string> notices;
  Index tasks = 0;

  /// Throws UsageError.
  change::Settings settings() const;
  /// The job's arguments, together with `own`, the options of `map` or `reduce` itself.
  Arguments with(const Arguments& own) const;
  /// The job's plan for some of the cells. Throws DataError if the data isn't what was split.
  Task<change::Plan> plan(Session& session, const Document& document, Box cells) const;

  Json to_json() const;
  /// Throws DataError.
  static SplitJob from_json(const Json& json);
};

/// 0 for a file that can't be found.
std::vector<std::uint64_t> sizes_of(const std::vector<std::string>& paths);

Json to_json(const Box& box);
Box box_from_json(const Json& json);
/// Calls `read` with the JSON in `text`. Throws DataError if that isn't what it expects.
void read_json(const std::string& text, const std::function<void(const Json&)>& read);

}  // namespace sounder::cli
