#pragma once

#include "core/analysis/scene.h"

namespace sounder {

/// The ranges of `x` and of `y`, which may be null, over the cells where both are present.
Task<Window> pair_ranges(Session& session, Cells cells, Expr x, Expr y);

/// For the moments of `value` in a selection, or in all cells if that has no condition, with the
/// document's weights. Throws UsageError if the two lie on different grids.
Task<Request> moments_request(const Scene& scene, Expr value, Highlight highlight);

struct FieldStatistics {
  std::string name;
  std::string units;
  /// None if they can't be had; `problem` then says why.
  std::optional<Moments> moments;
  std::string problem;
  /// What the cells are weighted by; empty if they count alike.
  std::string weighting;
};

struct SelectionReport {
  /// Whether there is an active selection with steps. Without one the report is on all cells.
  bool selecting = false;
  /// The first field on the selection's grid, and how many of its cells have values: in the
  /// selection, and in all.
  std::string subject;
  std::uint64_t selected = 0;
  std::uint64_t total = 0;
  /// The selected part of its weight, from 0 to 1, and what that weight is.
  double share = 0;
  std::string weighting;
  /// Selected cells where it is missing.
  std::uint64_t selected_missing = 0;
  std::vector<FieldStatistics> fields;
  /// Variables that have no row.
  std::size_t omitted = 0;
};

/// The active selection's count, and each field's statistics within it: first the fields that the
/// views show, then the other variables if they are small or `every_variable` is set.
Task<SelectionReport> report_selection(Session& session, Document document, bool every_variable);

}  // namespace sounder
