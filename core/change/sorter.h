#pragma once

#include "core/base/scratch_file.h"
#include "core/change/plan.h"

namespace sounder::change {

/// Puts the regions of one tile in the plan's order: by block, then by their corners. Those that
/// don't fit in memory are sorted in runs, which wait on disk to be merged.
class RegionSorter {
 public:
  /// `room` is in bytes.
  RegionSorter(const Space& space, std::size_t room);

  /// Add to it in any order, and call `make_room` now and then.
  std::vector<Finding>& found() { return found_; }
  void make_room();
  Task<bool> stream_findings(Session& session, const Sink& sink);

 private:
  /// What is left of a run on disk, after the part that has been fetched.
  struct Run {
    std::uint64_t offset;
    std::size_t count;
    std::vector<Finding> fetched;  // last first
  };

  Index block_of(const Finding& finding) const;
  void sort();
  void spill();
  /// Whether the run has any left.
  bool fetch(Run& run) const;

  Index column_stride_;
  Index columns_;
  std::size_t most_;
  std::vector<Finding> found_;
  std::optional<ScratchFile> file_;
  std::vector<Run> runs_;
};

/// Hands findings to a sink, with pauses.
Task<bool> stream_findings(Session& session, std::span<const Finding> findings, const Sink& sink);

}  // namespace sounder::change
