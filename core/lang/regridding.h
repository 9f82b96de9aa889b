#pragma once

#include "core/data/dataset.h"
#include "core/geo/projection.h"
#include "core/geo/regrid/geometries.h"
#include "core/geo/regrid/sparse_weights.h"
#include "core/lang/expr.h"

namespace sounder {

/// A step that gives values on other cells than its operands', or from their neighbours on the map.
struct Regridding {
  enum class Kind : std::uint8_t {
    regrid,
    centre,  ///< A second operand, at the centres, has values wherever there is water
    fill,
    divergence,  ///< Of two operands
    vorticity,
    east_slope,  ///< On a mesh, per metre
    north_slope,
  };

  Kind kind = Kind::regrid;
  /// Identifies the step and all its settings in cache keys.
  Digest key;
  /// The result's axes, and the field whose geometry it has.
  Grid grid;
  Scope extent;
  FieldPtr like;
  /// Whether the values still mean what the first operand's do.
  bool keeps_quantity = true;

  /// For `regrid`.
  std::optional<RegridPlan> plan;
  RegridMethod method = RegridMethod::conservative;
  /// For `centre`, the moves of its operand in order. For a staggered flow, the move of u and the
  /// move of v.
  std::vector<FacesToCentres> moves;
  /// How many cells `fill` reaches.
  Index reach = 0;
};

// These throw UsageError.

/// `values` on the cells, levels and dates of `target`, within `extent` of its axes. Without a
/// method it is conservative, and for classes the nearest.
Expr regrid(const Expr& values, FieldInfo target, const Scope& extent = {},
            std::optional<RegridMethod> method = {});
/// `values` along great circles through "lon,lat lon,lat …".
Expr section_of(const Expr& values, std::string_view track, const Dataset& data,
                std::optional<RegridMethod> method = {});
/// A field on cells of `step` degrees within `range`, to regrid onto.
Expr lon_lat_grid(double step, const GeoRange& range, const Dataset& data);
Expr filled(const Expr& values, Index reach);
/// `kind` is `divergence` or `vorticity`.
Expr of_flow(Regridding::Kind kind, Expr u, Expr v);

/// Whether the first component of a flow is the one to the east, and not along the grid's x.
bool points_east(const Node& component);
/// Whether its values are codes, which have no mean.
bool holds_classes(const Node& node);
/// What an expression is called and holds, its axes, and where its cells lie.
FieldInfo describe(const Node& node);
/// A field that only lends its description to a result.
FieldPtr description_field(FieldInfo info, const Digest& key);
Expr defer(Regridding step, std::vector<Expr> operands);

/// For an error: how to regrid one of two expressions whose grids differ, as a clause that follows
/// another; or "".
std::string regrid_advice(const Node& a, const Node& b);

}  // namespace sounder
