#include "views/figure/coloring.h"

#include <algorithm>
#include <cmath>

#include "core/base/error.h"
#include "core/compute/filters/contrast.h"
#include "core/lang/parser.h"
#include "views/figure/ticks.h"

namespace sounder {

namespace {

/// The same cells at the other time steps: at all of them if that is quick, else at some that lie
/// evenly among them. Which ones doesn't depend on the current step.
std::vector<Cells> at_other_steps(const Cells& cells, const Expr& field, const Scope& cuts) {
  constexpr Index kQuickCells = Index{1} << 22;
  constexpr Index kMostSteps = 64;
  const Cells whole = cells_of({field, cells.filter}, cuts);
  for (std::size_t d = cells.grid.rank(); d-- > 0;) {
    const Axis& axis = *cells.grid.axes[d];
    const auto own = field->grid.position(axis.name);
    const bool stepped =
        axis.role == Role::time || (axis.role == Role::other && !field->grid.find(Role::time));
    if (!stepped || !own || cells.box[d].count != 1) continue;
    const Range steps = whole.box[*whole.grid.position(axis.name)];
    const Index affordable = kQuickCells / std::max<Index>(cell_count(cells.box), 1);
    std::vector<Cells> others;
    if (steps.count <= affordable) {
      others.push_back(cells);
      others.back().box[d] = steps;
      return others;
    }
    const Index count = std::clamp<Index>(affordable, 1, kMostSteps);
    for (Index n = 0; n < count; ++n) {
      others.push_back(cells);
      others.back().box[d].begin =
          steps.begin + n * (steps.count - 1) / std::max<Index>(count - 1, 1);
    }
    return others;
  }
  return {};
}

}  // namespace

ColorBar make_color_bar(std::string label, const ColorScale& scale, const Moments& values) {
  ColorBar bar{std::move(label), &color_map(scale.map), range_of(values), scale.logarithmic};
  bar.empty = values.count == 0 && scale.range != ColorScale::Range::typed;
  if (scale.range == ColorScale::Range::typed) {
    bar.range = scale.typed;
    if (bar.range.span() == 0) throw UsageError("the ends of the colour range must differ");
    if (bar.logarithmic && std::min(bar.range.low, bar.range.high) <= 0) {
      throw UsageError("a logarithmic colour range must lie above 0");
    }
  } else if (bar.logarithmic) {
    const double low = values.min() > 0 ? values.min() : 1;
    bar.range = {low, values.max() > low ? values.max() : 10 * low};
  } else if (bar.map->diverging && bar.range.low < 0 && bar.range.high > 0) {
    const double reach = std::max(-bar.range.low, bar.range.high);
    bar.range = {-reach, reach};
  }
  return bar;
}

ColorBar coefficient_bar(std::string label, ColorScale scale, Moments values) {
  scale.logarithmic = false;
  const double reach = std::fmax(std::fmax(-values.min(), values.max()), 0.01);
  values.add(-reach);
  values.add(reach);
  return make_color_bar(std::move(label), scale, values);
}

Task<ColorBar> field_color_bar(const Scene& scene, std::string text, Expr field, Cells cells,
                               ColorScale scale) {
  Moments values{};
  if (scale.range != ColorScale::Range::typed) {
    if (scale.range == ColorScale::Range::variable)
      cells = cells_of({field}, scene.document().cuts);
    if (scale.logarithmic)
      cells.filter = both(cells.filter, operation(Op::less, {constant(0), field}));
    const auto pending = scene.session().ask(Request::moments(cells, field));
    std::vector<Session::Pending> others;
    if (scale.range == ColorScale::Range::steps) {
      for (const Cells& step : at_other_steps(cells, field, scene.document().cuts))
        others.push_back(scene.session().ask(Request::moments(step, field)));
    }
    values = (co_await pending).moments;
    for (const Session::Pending& other : others) {
      try {
        values.merge((co_await other).moments);
      } catch (const DataError&) {
        continue;  // that step tells of its damage when it is shown
      }
    }
    if (scale.range == ColorScale::Range::percentile && values.count > 0) {
      const Interval kept =
          co_await percentile_range(scene.session(), cells, field, kStretchPercent);
      values.low = kept.low;
      values.high = kept.high;
    }
  }
  co_return make_color_bar(caption(field, text), scale, values);
}

int label_digits(const ColorBar& bar) { return std::max(3, widest(ticks_of(bar, 300))); }

kernel::Look ramp_look(const ColorBar& bar, int radius) {
  return {.style = kernel::Style::ramp,
          .logarithmic = bar.logarithmic,
          .radius = radius,
          .low = bar.range.low,
          .high = bar.range.high};
}

}  // namespace sounder
