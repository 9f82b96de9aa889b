#pragma once

#include "core/data/dataset.h"
#include "core/lang/expr.h"

namespace sounder {

/// The variables that were observed at the same points.
struct PointTable {
  /// The name of the table's data set, or empty.
  std::string name;
  /// One of the table's variables, which has all the table's axes.
  FieldPtr sample;
  /// In degrees.
  Expr longitude;
  Expr latitude;
  /// `depth` is in metres, and `time` in the CF units of its field. Either may be null.
  Expr depth;
  Expr time;

  /// Nothing unless the field lies at points.
  static std::optional<PointTable> of(const FieldPtr& field);
  const Grid& grid() const { return sample->grid(); }
  /// Whether the expression's values lie at these points.
  bool holds(const Expr& values) const;
  /// The name of one of the table's positions in the field language. `kind` is "longitude",
  /// "latitude", "depth" or "time".
  std::string text_of(const Expr& position, const char* kind) const;
  /// An axis without steps, for the units and the calendar of `time`.
  AxisPtr calendar() const;
};

std::vector<PointTable> point_tables(const Dataset& data);
bool has_point_table(const Dataset& data);

}  // namespace sounder
