#pragma once

#include <variant>

#include "core/data/dataset.h"
#include "core/geo/projection.h"
#include "core/kernel/rgba.h"
#include "core/lang/expr.h"

namespace sounder {

/// A shape over two expressions, in their units. Longitudes are a circle: a shape round 60°W holds
/// the cells at -60 and those at 300.
struct Brush {
  enum class Shape { box, ellipse, lasso };

  Shape shape = Shape::lasso;
  std::string x;
  /// Empty: a box is a range of `x` alone.
  std::string y;
  /// A lasso's vertices, or two opposite corners of the box round the other shapes.
  std::vector<Point> points;
  /// If set, `x` and `y` are a longitude and a latitude, and the points lie on this map of them.
  std::optional<MapProjection> map;
  /// If set, the brush tests this data set's counterparts of `x` and `y`, such as its own salinity
  /// and temperature.
  std::string input;

  /// As a polygon, for drawing.
  std::vector<Point> outline() const;
  bool contains(Point point) const;
  Brush moved(Point by) const;
  bool operator==(const Brush&) const = default;
};

enum class Combine { replace, add, subtract, intersect };

struct Step {
  /// How this step combines with the steps before. The first step starts from no cells if it adds,
  /// else from all.
  Combine combine = Combine::add;
  /// A brush, or a condition in the field language.
  std::variant<Brush, std::string> test;

  bool operator==(const Step&) const = default;
};

/// A description of cells, which holds on any time step or file that has its fields.
struct Selection {
  int id = 0;
  std::string name;
  kernel::Rgba color = 0;
  bool visible = true;
  std::vector<Step> steps;

  bool operator==(const Selection&) const = default;
};

/// The condition that the steps amount to, or null for no steps. `context` is as for
/// parse_expression. Throws UsageError.
Expr condition_of(const std::vector<Step>& steps, const Dataset& data, const Grid& context = {});

/// Like `condition_of`, with each brush's coordinates replaced by what `exchange` gives for them.
/// Null if `exchange` gives null.
Expr condition_with(const std::vector<Step>& steps, const Dataset& data, const Grid& context,
                    const std::function<Expr(const Expr&)>& exchange);

/// The names that their texts mention.
std::vector<std::string> names_in(const std::vector<Step>& steps);

/// Whether it has steps, and all their fields exist.
bool has_meaning(const Selection& selection, const Dataset& data);

/// "lasso on SALT × TEMP, less box on lon × lat".
std::string describe(const std::vector<Step>& steps);

}  // namespace sounder
