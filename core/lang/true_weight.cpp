#include "core/lang/true_weight.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/error.h"
#include "core/data/units.h"
#include "core/geo/degrees.h"
#include "core/geo/ground.h"
#include "core/geo/lengths.h"
#include "core/geo/sphere.h"
#include "core/geo/vertical.h"
#include "core/geo/weights.h"
#include "core/io/time/periods.h"
#include "core/io/time/steps.h"
#include "core/lang/arithmetic.h"
#include "core/lang/deferred.h"
#include "core/lang/walk.h"

namespace sounder {
namespace {

bool has_geometry(const Field& field) {
  return std::ranges::any_of(kGeometryParts,
                             [&](auto part) { return field.info().geometry.*part != nullptr; });
}

/// The field whose geometry the cells have. Fields of positions are passed over, since they have no
/// geometry themselves.
FieldPtr placed_field(const Expr& values) {
  FieldPtr best = values->main_field;
  post_order(values, [&](const Node& node) {
    const FieldPtr& own = node.main_field;
    if (!own || (best && has_geometry(*best))) return false;
    if (has_geometry(*own)) best = own;
    return !node.deferred;
  });
  return best;
}

/// Whether `values` holds an integral along that axis.
bool was_integrated(const Expr& values, const std::string& axis) {
  return std::ranges::any_of(post_order(values, [](const Node& node) { return node.has_deferred; }),
                             [&](const Node* node) {
                               const Deferred* step = node->deferred.get();
                               return step != nullptr && step->kind == Deferred::Kind::statistic &&
                                      step->statistic == Statistic::sum &&
                                      node->operands.size() > 1 &&
                                      std::ranges::count(step->axes(), axis) > 0;
                             });
}

/// Multiplies the sizes of the cells of one expression, axis by axis.
class Weigher {
 public:
  Weigher(const Expr& values, Weighing use) : values_(values), use_(use) {
    // Sizes are taken from the whole grid, since they can't be worked out from a part of it.
    FieldPtr whole = placed_field(values);
    for (; whole && whole->pin() != nullptr; whole = whole->pin()->parent)
      pins_.push_back(*whole->pin());
    info_ = whole ? whole->info() : FieldInfo{"the expression"};
    std::erase_if(info_.grid.axes, [&](const AxisPtr& own) {
      return own->role != Role::other && values->grid.find(own->role) &&
             !values->grid.position(own->name);
    });
    for (const AxisPtr& axis : values->grid.axes) {
      if (!info_.grid.position(axis->name)) info_.grid.axes.push_back(axis);
    }
  }

  TrueWeight over(const std::vector<std::string>& names) {
    std::vector<AxisPtr> level;
    AxisPtr z;
    for (const std::string& name : names) {
      const AxisPtr& axis = values_->grid.axes[values_->grid.position(name).value()];
      if (axis->role == Role::z) {
        z = axis;
      } else if (axis->role == Role::time) {
        add_duration(axis);
      } else if (axis->role <= Role::y || places_differ_along(*axis)) {
        level.push_back(axis);
      } else {
        add_widths(axis);
      }
    }
    const bool is_whole = std::ranges::all_of(info_.grid.axes, [&](const AxisPtr& own) {
      return own->role == Role::z || own->role == Role::time || !places_differ_along(*own) ||
             Grid{level}.position(own->name);
    });
    if (!level.empty() && is_whole && z && Vertical(info_).has_stated_volume()) {
      add(load(cell_volume(info_)), "m3", 3);
    } else {
      if (!level.empty()) add_horizontal(level, is_whole);
      if (z) add_thickness(z);
    }
    result_.measure = std::array{"", "length", "area", "volume"}.at(std::min(dimensions_, 3));
    return result_;
  }

  bool places_differ_along(const Axis& axis) const {
    const GroundPtr ground = Ground::of(info_);
    const bool of_points = ground->has_points() && axis.role != Role::z;
    if (axis.role != Role::other && !of_points) return axis.role <= Role::z;
    const FieldPtr depth = of_points ? Vertical(info_).depth() : nullptr;
    for (const FieldPtr& place : {ground->longitude(), ground->latitude(), depth}) {
      if (place && place->grid().position(axis.name) && (place != depth || axis.role != Role::time))
        return true;
    }
    return false;
  }

 private:
  void add(Expr size, std::string_view units, int dimensions) {
    for (const Pin& pin : pins_) {
      const std::string& axis = pin.parent->grid().axes[pin.dimension]->name;
      if (size->grid.position(axis)) size = pinned(size, axis, pin.index);
    }
    // Cells that a reduction has merged have the mean of their sizes.
    for (const AxisPtr& axis : std::vector(size->grid.axes)) {
      if (values_->grid.position(axis->name)) continue;
      if (use_ == Weighing::integral && axis->role <= Role::z &&
          was_integrated(values_, axis->name)) {
        throw UsageError(fmt::format(
            "the sizes of these cells vary along {}, which an inner integral has summed; name the "
            "axes in one call, as in integral(f, along: x, along: y)",
            axis->name));
      }
      size = mean_of_all(size, axis->name);
    }
    // Sizes along a mesh's cells and along its levels meet only on a grid that has both.
    Grid grid = values_->grid;
    std::erase_if(grid.axes, [&](const AxisPtr& axis) {
      return !size->grid.position(axis->name) &&
             !(result_.weight && result_.weight->grid.position(axis->name));
    });
    result_.weight = result_.weight ? view(result_.weight, grid, {}) * size : size;
    result_.units = unit_product(result_.units, units);
    dimensions_ += dimensions;
  }

  [[noreturn]] void refuse(std::string_view cause) const {
    throw UsageError(fmt::format("{}; {} takes all cells alike", cause,
                                 use_ == Weighing::average ? "mean" : "sum"));
  }

  /// In the axis's own units.
  void add_widths(const AxisPtr& axis) {
    const bool is_known = !axis->values.empty() && (axis->size > 1 || !axis->bounds.empty()) &&
                          (axis->role != Role::other || !axis->units.empty());
    if (!is_known && use_ == Weighing::integral)
      refuse(fmt::format("nothing tells how long the cells of {} are", axis->name));
    if (!is_known) return;
    std::vector<double> widths(axis->size, NAN);
    const bool of_zones = is_latitude(*axis);
    for (const AxisCell& cell : of_zones              ? latitude_cells(*axis)
                                : is_longitude(*axis) ? longitude_cells(*axis)
                                                      : axis_cells(*axis)) {
      widths[cell.index] = of_zones ? std::sin(cell.high * kDegree) - std::sin(cell.low * kDegree)
                                    : cell.high - cell.low;
    }
    add(along_axis(axis, widths), of_zones ? "" : axis->units, 0);
  }

  void add_duration(const AxisPtr& axis) {
    std::vector<double> lengths = TimeSteps(*axis).lengths();
    const std::optional<Period> period = period_of(*axis);
    if (period) {
      lengths.clear();
      for (Index i = 0; i < axis->size; ++i) {
        const double days =
            period == Period::month
                ? days_in_month(1, static_cast<int>(axis->value(i)), Calendar::noleap)
            : period == Period::season ? std::array{90, 92, 92, 91}.at(i)
            : period == Period::year   ? 365.25
                                       : 1;
        lengths.push_back(days * kSecondsPerDay);
      }
    }
    if (use_ == Weighing::integral && (lengths.empty() || (axis->values.empty() && !period)))
      refuse(fmt::format("nothing tells how long the steps of {} are", axis->name));
    if (!lengths.empty())
      add(along_axis(axis, lengths), period || date_units_of(*axis) ? "s" : axis->units, 0);
  }

  void add_horizontal(const std::vector<AxisPtr>& axes, bool is_whole) {
    const bool is_line = axes.size() == 1 && axes[0]->role <= Role::y;
    try {
      if (use_ == Weighing::integral && is_line) {
        add(load(cell_length(info_, axes[0]->role)), "m", 1);
      } else if (use_ == Weighing::average || is_whole || axes.size() > 1) {
        add(load(cell_area(info_)), "m2", is_line ? 0 : 2);
      } else {
        throw DataError(fmt::format("the cells have no length along {}", axes[0]->name));
      }
    } catch (const DataError& error) {
      if (use_ == Weighing::integral) refuse(error.what());
      for (const AxisPtr& axis : axes) {
        if (axis->role <= Role::y) add_widths(axis);
      }
    }
  }

  void add_thickness(const AxisPtr& axis) {
    try {
      add(load(cell_measure(info_, Measure::thickness)), "m", 1);
    } catch (const DataError& error) {
      // A single level of no known thickness is a surface.
      if (axis->size == 1 && (use_ == Weighing::average || dimensions_ > 0)) return;
      if (axis->values.empty() || !conversion(axis->units, "Pa")) refuse(error.what());
      std::vector<double> edges(axis->size + 1);
      if (!axis->bounds.empty() || axis->size == 1 || !axis->is_monotonic())
        return add_widths(axis);
      level_edges(axis->values.data(), axis->size, edges.data());
      for (Index k = 0; k < axis->size; ++k) edges[k] = std::abs(edges[k + 1] - edges[k]);
      edges.pop_back();
      add(along_axis(axis, edges), axis->units, 0);
    }
  }

  Expr values_;
  Weighing use_;
  FieldInfo info_;
  std::vector<Pin> pins_;
  TrueWeight result_;
  /// The number of spatial dimensions multiplied in so far.
  int dimensions_ = 0;
};

}  // namespace

TrueWeight true_weight(const Expr& values, const std::vector<std::string>& axes, Weighing use) {
  return Weigher(values, use).over(axes);
}

std::vector<std::string> axes_in_space(const Expr& values) {
  const Weigher weigher(values, Weighing::average);
  std::vector<std::string> names;
  for (const AxisPtr& axis : values->grid.axes) {
    if (weigher.places_differ_along(*axis)) names.push_back(axis->name);
  }
  return names;
}

Expr with_geometry(const Expr& values, const Dataset& data) {
  FieldPtr like = placed_field(values);
  const auto fits = [&](const FieldPtr& own) {
    return has_geometry(*own) && std::ranges::all_of(values->grid.axes, [&](const AxisPtr& axis) {
             return own->grid().position(axis->name).has_value();
           });
  };
  const auto found = std::ranges::find_if(data.variables, fits);
  if (found != data.variables.end() &&
      (!like || (!has_geometry(*like) && std::ranges::count(data.variables, like) == 0)))
    like = *found;
  return like == values->main_field ? values : view(values, values->grid, values->extent, like);
}

Expr along_axis(const AxisPtr& axis, const std::vector<double>& numbers) {
  return lookup((load(index_field(axis)) + 0.5) / static_cast<double>(axis->size),
                {numbers.begin(), numbers.end()});
}

}  // namespace sounder
