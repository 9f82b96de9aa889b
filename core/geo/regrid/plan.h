#pragma once

#include "core/data/field.h"

namespace sounder {

/// Which axes of a field are replaced by which of the target's in regridding. Making it reads no
/// cells.
struct RegridPlan {
  /// Throws UsageError if the two can't be compared.
  RegridPlan(FieldInfo source, FieldInfo target);

  FieldInfo from;
  FieldInfo to;
  /// Whether the source's horizontal plane is replaced, by the target's plane or by its points.
  bool moves_plane = false;
  /// Used if the source or the target lacks x or y: the source's and the target's version of each
  /// horizontal axis that both have but don't share.
  std::vector<std::array<AxisPtr, 2>> lines;
  /// Set if the levels are replaced: the positions of the source's and of the target's levels, in
  /// the same units.
  FieldPtr from_levels;
  FieldPtr to_levels;
  /// Set if the time axis is replaced: the source's axis, and the target's or the dates of its
  /// points.
  AxisPtr from_time;
  AxisPtr to_time;
  FieldPtr to_dates;
  /// Set if the target is a table of points: the axes along which the positions, depths or dates to
  /// sample at vary.
  std::optional<Grid> points;

  /// The names of the source's axes that are replaced.
  std::vector<std::string> replaced() const;
  /// The result's axes: the target's, and those of the source that it lacks.
  Grid grid() const;

 private:
  void plan_places();
  void plan_levels();
  void plan_time();
};

/// The axis that runs through time or through groups of dates such as months; or null.
AxisPtr time_axis_of(const Grid& grid);

}  // namespace sounder
