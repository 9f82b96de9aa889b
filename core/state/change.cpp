#include "core/state/change.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/error.h"
#include "core/change/dates.h"
#include "core/change/fields.h"
#include "core/lang/parser.h"

namespace sounder::change {
namespace {

constexpr std::array kNames{"change_series", "region_coverage",   "path_coverage",
                            "trend_slope",   "trend_significant", "trend_p"};

std::string unused(std::string name, const Dataset& data) {
  while (data.find(name)) name += '_';
  return name;
}

bool is_composite(const Preparation& preparation) {
  return preparation.period != Preparation::Period::none;
}

/// The variable, missing where the mask or the document's narrowing doesn't hold.
Series masked_series(const Document& document, const Dataset& data) {
  const Preparation& preparation = document.change.preparation;
  const Expr value = parse_expression(preparation.variable, data);
  const Expr narrowing = condition_of(document.narrowing, data, value->grid);
  const bool has_mask = !preparation.mask.empty();
  const Expr good =
      both(narrowing, has_mask ? parse_expression(preparation.mask, data, value->grid) : nullptr);
  Expr kept = value;
  if (good) {
    kept = operation(Op::choose, {good, value, constant(NAN)});
    kept = view(kept, common_grid({value, good}), kept->extent, value->main_field);
  }
  FieldInfo info{name_of(Product::series, document)};
  info.long_name = preparation.variable + (has_mask ? " where " + preparation.mask : "");
  if (value->field) info.units = value->field->info().units;
  return {preparation.variable, load(published_field(info, kept)), document.cuts, narrowing};
}

FieldPtr add_composite(const Document& document, const Series& series, Dataset& data) {
  const Preparation& preparation = document.change.preparation;
  const std::optional<std::size_t> time = series.time();
  if (!time) throw UsageError("a composite needs dates, and " + series.name + " has no time axis");
  Periods periods =
      periods_of(*series.value->grid.axes[*time], series.cells().box[*time], preparation);
  periods.axis.name = unused(periods.axis.name, data);
  // Sliders go by an axis's address, and would stop playing whenever a rule changes.
  AxisPtr axis = document.data->find_axis(periods.axis.name);
  if (!axis || axis->values != periods.axis.values || axis->labels != periods.axis.labels) {
    axis = std::make_shared<Axis>(periods.axis);
  }
  data.axes.push_back(axis);
  data.notices.insert(data.notices.end(), periods.notices.begin(), periods.notices.end());
  return composite_field(series, series.value->field->name(), axis, periods, preparation.summary);
}

Series series_in(const Document& document, const Dataset& data) {
  const Preparation& preparation = document.change.preparation;
  const FieldPtr series = data.find(name_of(Product::series, document));
  if (!series) throw UsageError("choose a variable to look for change in");
  const Expr value = load(series);
  return {
      preparation.variable, value, document.cuts,
      is_composite(preparation) ? nullptr : condition_of(document.narrowing, data, value->grid)};
}

}  // namespace

std::string name_of(Product product, const Document& document) {
  return unused(kNames.at(static_cast<std::size_t>(product)), *document.opened());
}

std::string text_of(Product product, const Document& document) {
  const Preparation& preparation = document.change.preparation;
  const bool plain = product == Product::series && preparation.mask.empty();
  return plain && !is_composite(preparation) ? preparation.variable : name_of(product, document);
}

bool is_used_by_program(const Document& document) {
  return std::any_of(kNames.begin(), kNames.end(), [&](const char* name) {
    return document.program.find(name) != std::string::npos;
  });
}

void add_fields(const Document& document, Dataset& data) {
  const Settings& settings = document.change;
  if (settings.preparation.variable.empty()) return;
  const auto name = [&](Product product) { return name_of(product, document); };
  const Series masked = masked_series(document, data);
  data.variables.push_back(is_composite(settings.preparation)
                               ? add_composite(document, masked, data)
                               : masked.value->field);
  const Series series = series_in(document, data);
  const std::size_t rank = series.value->grid.rank();
  if (rank >= 3 && series.time()) {
    data.variables.push_back(
        coverage_field(series, settings.regions, name(Product::region_coverage)));
  }
  if (rank >= 1) {
    data.variables.push_back(coverage_field(series, settings.paths, name(Product::path_coverage)));
  }
  if (!series.time()) return;
  const TrendFields trend = trend_fields(series, name(Product::slope), name(Product::p));
  data.variables.insert(data.variables.end(), {trend.slope, trend.p});
  FieldInfo significant = trend.slope->info();
  significant.name = name(Product::significant_slope);
  significant.long_name += " where p < 0.05";
  const Expr sure = operation(Op::less, {load(trend.p), constant(0.05)});
  data.auxiliary.push_back(published_field(
      significant, operation(Op::choose, {sure, load(trend.slope), constant(NAN)})));
}

Series series_of(const Document& document) { return series_in(document, *document.data); }

Task<Plan> make_plan(Session& session, const Document& document) {
  const Settings& settings = document.change;
  if (settings.method == Settings::Method::paths) {
    return make_plan(session, series_of(document), settings.paths);
  }
  return make_plan(session, series_of(document), settings.regions);
}

Task<RankingPtr> ranking(Session& session, const Document& document) {
  const Settings& settings = document.change;
  if (settings.method == Settings::Method::paths) {
    return ranking(session, series_of(document), settings.paths);
  }
  return ranking(session, series_of(document), settings.regions);
}

}  // namespace sounder::change
