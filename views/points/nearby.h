#pragma once

// Where points lie on the axes of a model's cells, and which of them belong among those cells.

#include "core/analysis/scene.h"
#include "views/points/point_table.h"

namespace sounder {

/// In km: how far from a section points may lie at least, unless the user says otherwise.
constexpr double kUsualReach = 50;

/// The points' coordinate on an axis of longitude, latitude, depth or dates; else null.
Expr place_along(const Axis& axis, const PointTable& table, const Dataset& data);

struct Nearby {
  /// Null: all points.
  Expr condition;
  /// For the user, such as "75–125 m".
  std::vector<std::string> limits;
  /// False if the points have depths, and nothing tells how deep the cells are.
  bool at_known_depth = true;
};

/// The points within the region, the depths and the dates of `cells` of `field`. A single row or
/// column takes those within `reach` km; or else within it, but at least `kUsualReach`. With `any`,
/// depths and dates don't count.
Nearby nearby(const Scene& scene, const PointTable& table, const Expr& field, const Cells& cells,
              std::optional<double> reach, bool any);

}  // namespace sounder
