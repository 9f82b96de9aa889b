#include "views/figure/outside.h"

#include "core/base/text.h"
#include "views/figure/ticks.h"

namespace sounder {

OutsideCounter::OutsideCounter(Session& session, const Request& bins, const Window& whole) {
  const auto holds = [](const BinAxis& axis, const Interval& all) {
    return axis.range.low <= all.low && all.high <= axis.range.high;
  };
  if (holds(bins.x_bins, whole.x) && (!bins.y || holds(bins.y_bins, whole.y))) return;
  // Without weights, this is the request that gave the ranges.
  const Expr present = where_present(bins.x, bins.y ? bins.y : bins.x);
  total_ = session.ask(
      Request::moments(bins.cells, bins.weight ? where_present(present, bins.weight) : present));
}

Task<bool> OutsideCounter::report(Figure& figure, std::uint64_t inside, std::string noun) const {
  figure.summary = count_of(inside, noun);
  std::uint64_t total = inside;
  if (total_) total = (co_await *total_).moments.count;
  if (total <= inside) co_return false;
  figure.summary += ", " + format_count(total - inside) + " outside";
  for (Tally& tally : figure.tallies) tally.is_in_view = true;
  co_return true;
}

}  // namespace sounder
