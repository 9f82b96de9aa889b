#pragma once

#include <set>

#include "core/lang/expr.h"
#include "core/lang/filter.h"

namespace sounder {

struct Groups;
struct Regridding;

/// A step that needs more than one cell, and so can't be fused with its neighbours. `resolve`
/// replaces it with a number or a computed field, once it is known which cells are kept.
struct Deferred {
  /// The first operand is always the array. The comments below name any further operands.
  enum class Kind : std::uint8_t {
    statistic,  ///< The weights, if it has any
    quantile,   ///< The share
    scan,
    sort,     ///< The condition for the cells that take the sorted values
    index,    ///< The flat index of each of the array's cells
    gather,   ///< The indices
    scatter,  ///< The indices
    shift,    ///< How far; and, if it doesn't wrap, the value beyond the edge
    derivative,
    gradient,  ///< Its length over the axes
    filter,    ///< Its numbers
    pin,       ///< The index
    regrid,    ///< What its `regridding` needs; each may lie on any grid
    store,     ///< The array itself, kept rather than computed again
    ungroup,   ///< At each step of time, the array's value for that step's group
    crossing,  ///< What is 0 where the array is wanted
  };

  Kind kind = Kind::statistic;
  /// The name of the axis that it runs along. Empty: all cells, in stored order.
  std::string axis;
  Statistic statistic = Statistic::count;
  /// It stands in a `render isosurface` block, and runs on the surface's vertices.
  bool on_surface = false;
  Filter filter;
  /// A reduction or a gradient runs along these too.
  std::vector<std::string> more_axes;
  /// It belongs to a picture, and so sees only the current index of the axes that sliders hold.
  bool follows_sliders = false;
  std::shared_ptr<const Regridding> regridding;
  /// The groups to reduce within, in which case `axis` is their time axis; or the groups to
  /// ungroup.
  std::shared_ptr<const Groups> groups;
  /// A crossing is looked for from the end of the axis.
  bool from_last = false;
  /// It sees the cells that a filter leaves out too.
  bool ignores_filter = false;

  std::vector<std::string> axes() const;
};

/// Throws UsageError.
Expr defer(Deferred step, std::vector<Expr> operands);

/// The mean along an axis of what describes cells, such as their sizes, whichever of them are kept.
Expr mean_of_all(const Expr& expr, const std::string& axis);

/// `expr` at one index of the axis of that name, without that axis.
Expr pinned(const Expr& expr, const std::string& axis, Index index);

/// What `expr`, from a `render isosurface` block, is on the surface. `sample` gives the values that
/// an expression from the grid takes there: a field on `vertices`, or one number for one.
Expr on_surface(const Expr& expr, const Grid& vertices,
                const std::function<Expr(const Expr&)>& sample);

/// `expr` for a picture: its steps follow the sliders, but for those within published fields and
/// within the nodes of `fixed`.
Expr following_sliders(const Expr& expr, const std::set<Digest>& fixed);

Grid without(Grid grid, const std::string& axis);

}  // namespace sounder
