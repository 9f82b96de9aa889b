#include "views/figure/coloring.h"

#include <algorithm>
#include <cmath>

#include "core/base/error.h"
#include "core/compute/filters/contrast.h"
#include "core/lang/parser.h"
#include "views/figure/ticks.h"

namespace sounder {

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
    values = (co_await pending).moments;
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
