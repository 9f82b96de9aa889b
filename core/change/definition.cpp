#include "core/change/definition.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/error.h"
#include "core/change/composite.h"
#include "core/change/dates.h"
#include "core/change/trends.h"
#include "core/lang/parser.h"
#include "core/state/namespace.h"

namespace sounder::change {
namespace {

constexpr std::array kNames{
    "change_series", "region_coverage", "path_coverage",     "trend_slope",  "trend_significant",
    "trend_p",       "trend_fdr",       "break_significant", "break_change", "break_p",
    "break_year",    "trend_low",       "trend_high",        "trend_fit",    "break_fit"};

bool is_composite(const Preparation& preparation) {
  return preparation.period != Preparation::Period::none;
}

/// The variable, missing where the mask or the document's narrowing doesn't hold.
Series masked_series(const Document& document, const Dataset& data) {
  const Preparation& preparation = settings_of(document).preparation;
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
  FieldInfo info{name_of(Product::series)};
  info.long_name = preparation.variable + (has_mask ? " where " + preparation.mask : "");
  if (value->field) info.units = value->field->info().units;
  return {preparation.variable, load(published_field(info, kept)), document.cuts, narrowing};
}

FieldPtr add_composite(const Document& document, const Series& series, Namespace& names) {
  const Preparation& preparation = settings_of(document).preparation;
  const std::optional<std::size_t> time = series.time();
  if (!time) throw UsageError("a composite needs dates, and " + series.name + " has no time axis");
  Periods periods =
      periods_of(*series.value->grid.axes[*time], series.cells().box[*time], preparation);
  periods.axis.name = names.unused(periods.axis.name, "_");
  // Reuse an equal axis, since sliders identify an axis by its address and would stop playing
  // whenever a rule changes.
  AxisPtr axis = document.data ? document.data->find_axis(periods.axis.name) : nullptr;
  if (!axis || axis->values != periods.axis.values || axis->labels != periods.axis.labels) {
    axis = std::make_shared<Axis>(periods.axis);
  }
  for (const std::string& notice : periods.notices) names.tell(notice);
  return composite_field(series, series.value->field->name(), axis, periods, preparation.summary);
}

Series series_in(const Document& document, const Dataset& data) {
  const Preparation& preparation = settings_of(document).preparation;
  const FieldPtr series = data.find(name_of(Product::series));
  if (!series) throw UsageError("choose a variable to look for change in");
  const Expr value = load(series);
  return {
      preparation.variable, value, document.cuts,
      is_composite(preparation) ? nullptr : condition_of(document.narrowing, data, value->grid)};
}

FieldPtr where_significant(const FieldPtr& field, const FieldPtr& p, Product product) {
  FieldInfo info = field->info();
  info.name = name_of(product);
  info.long_name += " where p < 0.05";
  const Expr sure = operation(Op::less, {load(p), constant(0.05)});
  return published_field(info, operation(Op::choose, {sure, load(field), constant(NAN)}));
}

}  // namespace

std::string name_of(Product product) { return kNames.at(static_cast<std::size_t>(product)); }

std::string text_of(Product product, const Document& document) {
  const Preparation& preparation = settings_of(document).preparation;
  const bool plain = product == Product::series && preparation.mask.empty();
  return plain && !is_composite(preparation) ? preparation.variable : name_of(product);
}

std::vector<std::string> Settings::uses(const Document& document) const {
  std::vector<Step> texts = document.narrowing;
  texts.insert(texts.end(), {{.test = preparation.variable}, {.test = preparation.mask}});
  return names_in(texts);
}

std::vector<std::string> Settings::publishes() const {
  if (preparation.variable.empty()) return {};
  return {kNames.begin(), kNames.end()};
}

void Settings::unpack(const Document& /*document*/, std::vector<std::string>& notices) {
  if (method == Method::none || !preparation.variable.empty()) return;
  method = Method::none;
  chosen.clear();
  notices.emplace_back("the search for change names no variable, and isn't made");
}

void Settings::publish(Document& document, Namespace& names) const {
  if (preparation.variable.empty()) return;
  const Series masked = masked_series(document, names.data());
  names.add_variable(is_composite(preparation) ? add_composite(document, masked, names)
                                               : masked.value->field);
  // The result that was chosen may lie beyond other data.
  if (!scope_error(chosen, names.data()).empty())
    document.definitions.edit<Settings>().chosen.clear();
  const Series series = series_in(document, names.data());
  const std::size_t rank = series.value->grid.rank();
  if (rank >= 3 && series.time()) {
    names.add_variable(coverage_field(series, regions, name_of(Product::region_coverage)));
  }
  if (rank >= 1) {
    names.add_variable(coverage_field(series, paths, name_of(Product::path_coverage)));
  }
  if (!series.time()) return;
  const TrendFields trend = trend_fields(series, test);
  const BreakFields breaks = break_fields(series);
  for (const FieldPtr& field : {trend.slope, trend.p, breaks.year, breaks.change, breaks.p})
    names.add_variable(field);
  for (const FieldPtr& field :
       {where_significant(trend.slope, trend.p, Product::significant_slope), trend.discovered,
        trend.low, trend.high, trend.fit,
        where_significant(breaks.year, breaks.p, Product::significant_break), breaks.fit}) {
    if (field) names.add_auxiliary(field);
  }
}

Series series_of(const Document& document) { return series_in(document, *document.data); }

Task<Plan> make_plan(Session& session, const Document& document) {
  const Settings& settings = settings_of(document);
  if (settings.method == Settings::Method::paths) {
    return make_plan(session, series_of(document), settings.paths);
  }
  return make_plan(session, series_of(document), settings.regions);
}

Task<RankingPtr> ranking(Session& session, const Document& document) {
  const Settings& settings = settings_of(document);
  if (settings.method == Settings::Method::paths) {
    return ranking(session, series_of(document), settings.paths);
  }
  return ranking(session, series_of(document), settings.regions);
}

}  // namespace sounder::change
