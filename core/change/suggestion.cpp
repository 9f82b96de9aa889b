#include "core/change/suggestion.h"

#include <fmt/core.h>

#include "core/change/dates.h"
#include "core/compute/boxes.h"
#include "core/compute/resolve.h"
#include "core/io/time/steps.h"

namespace sounder::change {
namespace {

bool has_whole_seasons(const Series& series) {
  constexpr double kLeastYears = 3;
  const Axis& axis = *series.value->grid.axes[series.require_time()];
  if (!date_units_of(axis)) return false;
  const std::vector<double> years = years_of(axis, series.cells().box[series.require_time()]);
  return usual_interval(years) < kLongestSeason && std::abs(years.back()) >= kLeastYears;
}

/// The share by which one in a thousand of the cells' values lies below the next, in some rows that
/// are spread over the map. Noise goes both ways, so a loss beyond that is seldom noise.
Task<double> rate_of_noise(Session& session, Series series) {
  constexpr Index kValuesAtOnce = 1 << 16;
  constexpr std::size_t kMostPieces = 16;
  const Expr value = co_await series.resolved(session);
  const std::size_t time = series.require_time();
  const Box box = series.cells().box;
  const std::vector<Box> pieces =
      split_box(without(box, time), std::max<Index>(1, kValuesAtOnce / box[time].count));
  std::vector<double> rises;
  for (std::size_t n = 0; n < pieces.size(); n += 1 + pieces.size() / kMostPieces) {
    const Cells cells = frames_of(series.value->grid, time, box[time], pieces[n]);
    const std::vector<double> values = co_await fetch_values(session, cells, value);
    for (Index i = cell_count(pieces[n]), before = 0; i < std::ssize(values); ++i, ++before) {
      if (values[before] >= 0 && values[i] > 0) rises.push_back(1 - values[before] / values[i]);
    }
  }
  if (rises.empty()) co_return NAN;
  const auto rare = rises.end() - 1 - std::ssize(rises) / 1000;
  std::ranges::nth_element(rises, rare);
  co_return *rare;
}

}  // namespace

Task<Suggestion> suggest_regions(Session& session, Document document, Settings settings) {
  commands::look_for_change(settings).apply(document);
  std::string series = "the frames as they are";
  if (has_whole_seasons(series_of(document))) {
    settings.preparation.period = Preparation::Period::year;
    settings.preparation.summary = Preparation::Summary::maximum;
    commands::look_for_change(settings).apply(document);
    series = "each year's maximum, which passes over seasons and clouds";
  }
  const double noise = co_await rate_of_noise(session, series_of(document));
  if (std::isnan(noise)) co_return Suggestion{settings};
  settings.regions.rate = std::clamp(std::ceil(30 * noise) / 20, 0.05, 0.5);
  co_return Suggestion{
      settings,
      fmt::format("The search starts from {}, and from a rate of {:g}, which suits its noise.",
                  series, settings.regions.rate)};
}

}  // namespace sounder::change
