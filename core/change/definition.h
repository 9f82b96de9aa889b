#pragma once

#include "core/change/ranking.h"
#include "core/state/store.h"

namespace sounder::change {

inline const Settings& settings_of(const Document& document) {
  return document.definitions.get<Settings>();
}

/// The fields that looking for change publishes.
enum class Product {
  series,
  region_coverage,
  path_coverage,
  slope,
  significant_slope,
  p,
  discovered,
  significant_break,
  break_change,
  break_p,
  break_year,
  low,
  high,
  trend_fit,
  break_fit
};

std::string name_of(Product product);
/// The text by which a view shows it. For a series that needed no preparing, that is the variable.
std::string text_of(Product product, const Document& document);

// These throw UsageError without a variable in the document's preparation.
Series series_of(const Document& document);
/// By the rule of the document's method, which is regions or paths.
Task<Plan> make_plan(Session& session, const Document& document);
Task<RankingPtr> ranking(Session& session, const Document& document);

/// The selection that stands for the chosen result.
constexpr std::string_view kChosenName = "Chosen change";

}  // namespace sounder::change

namespace sounder::commands {

/// With another method or series, the first slice and the first profile turn to it.
Command look_for_change(change::Settings settings);
/// In the first slice.
Command show_product(change::Product product);
/// Goes to a result's cells, selects them, and plots them along the axis named `along`.
Command choose_change(Scope cells, std::string along);

}  // namespace sounder::commands
