#pragma once

#include "core/io/cf/names.h"
#include "core/io/metadata.h"

namespace sounder::cf {

/// Finds the areas, thicknesses and volumes that files state for their cells.
class Measures {
 public:
  /// `dataset` and `fields` must outlive it.
  Measures(const Dataset& dataset, const FieldIndex& fields);

  /// Sets the area, thickness and volume of `info.geometry`. One that is already set is replaced
  /// only by what `cell_measures` names.
  void supply(FieldInfo& info, io::Notices& notices);

 private:
  /// `kind` is "area" or "volume".
  FieldPtr named(const FieldInfo& info, std::string_view kind, io::Notices& notices) const;
  /// The one field of that standard name that lies on the grid, varies along `role`, and is in
  /// metres to that power; or null.
  FieldPtr only(std::string_view standard_name, const FieldInfo& info, Role role, int power) const;
  /// The cells' sizes along an axis whose bounds hold their coordinates but don't meet, as in a
  /// subset of every other level; or null. They are in the axis's units, but for latitudes as a
  /// difference of sines.
  FieldPtr loose_sizes(const AxisPtr& axis);
  FieldPtr thickness(const FieldInfo& info);
  FieldPtr area(const FieldInfo& info);

  const FieldIndex& fields_;
  std::multimap<std::string_view, FieldPtr> by_standard_name_;
  std::map<AxisPtr, FieldPtr> loose_sizes_;
};

}  // namespace sounder::cf
