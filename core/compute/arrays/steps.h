#pragma once

// Steps over the cells of a box, on resolved expressions. Each gives a computed field.

#include "core/compute/session.h"
#include "core/kernel/lines.h"

namespace sounder {

/// A resolved expression, and the cells of it that a step runs over. They have no filter.
struct Array {
  Expr values;
  Cells cells;

  Digest key() const { return Digest::of(values->key, cells.key()); }
  std::size_t position(const std::string& axis) const { return *cells.grid.position(axis); }
  Range range(const std::string& axis) const { return cells.box[position(axis)]; }
  /// An array of `other` values. It keeps this array's ranges on the axes that both have, and takes
  /// the whole of any further axis.
  Array with(const Expr& other) const {
    Scope kept;
    for (std::size_t d = 0; d < cells.box.size(); ++d)
      kept[cells.grid.axes[d]->name] = cells.box[d];
    return {other, cells_of({other}, kept)};
  }
};

// Along one axis, in along.cpp.
Expr quantile_along(Array array, const std::vector<std::string>& axes, double share);
Expr scan_along(const Array& array, const std::string& axis);
Expr sort_along(const Array& array, const std::string& axis);
/// With no `edge` it wraps.
Expr shift_along(const Array& array, const std::string& axis, double distance,
                 std::optional<double> edge);

/// A computed field with the same values, so that they are cached and not computed again.
Expr stored(const Expr& values);

/// In pick.cpp: at each index of `to`, which takes the place of the axis of its name, the values at
/// the index that `sources` gives; missing where that is negative.
Expr pick_along(const Expr& values, const AxisPtr& to, std::vector<Index> sources);
/// Like the overload above, but `to` replaces the axis named `from`.
Expr pick_along(const Expr& values, const std::string& from, const AxisPtr& to,
                std::vector<Index> sources);

/// In crossing.cpp: the values where `apart` is first 0 along the axis.
Expr crossing_along(const Array& array, const Expr& apart, const std::string& axis, bool from_last);

// In reduce.cpp.
Expr reduce_along(const Array& array, const std::string& axis, Statistic statistic);
/// Like `reduce_along`, over several axes. Directions get circular statistics.
Expr reduce_over(const Array& array, const std::vector<std::string>& axes, Statistic statistic);

// In derivative.cpp.
Expr derivative_along(const Array& array, const std::string& axis);
Expr gradient_length(const Array& array, const std::vector<std::string>& axes);

// Over all cells in stored order, in flat.cpp.
Expr flat_index(const Cells& cells);
Expr flat_scan(const Array& array);
Expr flat_sort(const Array& array);
Task<double> flat_quantile(Session& session, Array array, double share);
/// In quantile.cpp: the value of that rank, from 0, and the next larger or equal one. It takes a
/// few passes and no memory. `all` are the moments of the array.
Task<Interval> values_at_rank(Session& session, Array array, Moments all, std::uint64_t rank);
/// The exact weighted median of the values in a request for moments. If the lower values hold
/// exactly half of the weight, it lies midway to the next value. It takes a few passes and stores
/// no cells. `all` is the request's result.
Task<double> median_of(Session& session, Request request, Moments all);
Expr gather(const Array& array, const Expr& at);
/// `at` lies on the array's cells.
Expr scatter(const Array& array, const Expr& at);

BufferPtr sort_lines(Session& session, const Buffer& in, const kernel::Lines& lines);
/// Doubles.
BufferPtr running_sums(Session& session, const Buffer& values, const kernel::Lines& lines);

}  // namespace sounder
