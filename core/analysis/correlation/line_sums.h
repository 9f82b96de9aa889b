#pragma once

#include <array>

#include "core/compute/session.h"
#include "core/kernel/line_pairs.h"

namespace sounder {

using kernel::LineSum;

/// Two fields, a and b, as lines along the last axis of their cells. The two boxes have one shape,
/// but may lie at different times.
struct PairedLines {
  static constexpr Index kLongest = 1 << 16;

  std::array<Expr, 2> fields;
  std::array<Cells, 2> cells;
  /// So many steps are absent that no unbroken stretch is long enough for frequency bands.
  bool broken = false;

  int length() const { return static_cast<int>(cells[0].box.back().count); }
  bool are_time_series() const { return cells[0].grid.axes.back()->role == Role::time; }
  Digest key() const {
    return Digest::of(fields[0]->key, fields[1]->key, cells[0].key(), cells[1].key(), broken);
  }
};

/// Sums that are pooled over all lines.
struct LineSums {
  int rows = 0;
  int sums = 0;
  int columns = 0;
  std::vector<double> values;
  /// How many lines have values of both fields.
  double lines = 0;

  const double* of(int row, LineSum sum) const {
    return &values[(Index{row} * sums + static_cast<int>(sum)) * columns];
  }
};

/// Those of the Stockwell transform, in cycles per sample: a quarter octave apart, rising.
std::vector<double> frequencies_for(int length);

/// Of the Stockwell transforms of the lines' first differences: a row for each frequency, and twice
/// the length in columns. Without `lag`, column l holds that lag, and negative ones count from the
/// end. With it, column x holds that position.
Task<LineSums> band_sums(Session& session, PairedLines lines, std::optional<int> lag);

/// Of the values: a row for each lag from −`reach` on, and a column for each position. Time series
/// lose their own means, since what differs from place to place would hide any lag.
Task<LineSums> plain_sums(Session& session, PairedLines lines, int reach);

}  // namespace sounder
