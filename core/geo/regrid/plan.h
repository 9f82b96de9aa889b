#pragma once

#include "core/data/field.h"

namespace sounder {

/// Which axes of a field give way to which of another's. Making it reads no cells.
struct RegridPlan {
  /// Throws UsageError if the two can't be compared.
  RegridPlan(FieldInfo source, FieldInfo target);

  FieldInfo from;
  FieldInfo to;
  /// Whether the source's plane gives way, to the target's or to its points.
  bool moves_plane = false;
  /// Where one of the two lacks x or y: the source's and the target's of the other.
  std::vector<std::array<AxisPtr, 2>> lines;
  /// Set if the levels give way: where those of each lie, in the same units.
  FieldPtr from_levels;
  FieldPtr to_levels;
  /// Set if time gives way: the source's axis, and the target's or the dates of its points.
  AxisPtr from_time;
  AxisPtr to_time;
  FieldPtr to_dates;
  /// Set for a target of points: the axes along which what they are sampled by varies.
  std::optional<Grid> points;

  /// The names of the source's axes that give way.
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
