#include "core/analysis/bulk.h"

#include <algorithm>

#include "core/analysis/statistics.h"
#include "core/compute/filters/contrast.h"
#include "core/lang/arithmetic.h"

namespace sounder {

Task<Interval> bulk_range(Session& session, Cells cells, Expr values) {
  constexpr double kTail = 0.01;
  constexpr double kFar = 1.5;
  constexpr double kMargin = 0.25;
  constexpr int kMostRefinements = 4;
  Distribution spread = co_await distribution_of(session, cells, values);
  const Interval whole = spread.range;
  Interval core = spread.between(kTail, 1 - kTail);
  // A stray 1e20 leaves the core in a bin or two, so that is counted again more finely.
  for (int n = 0; n < kMostRefinements && core.span() < spread.range.span() / 64; ++n) {
    const double bin = spread.range.span() / static_cast<double>(spread.shares.size());
    const Expr within =
        both(is_less(constant(core.low - bin), values), is_less(values, constant(core.high + bin)));
    const auto pending = session.ask(Request::moments(cells, only_where(within, values)));
    const Moments inner = (co_await pending).moments;
    // Where nearly all values are equal, the others are what there is to see.
    if (!(inner.min() < inner.max())) co_return whole;
    spread = co_await distribution_of(session, cells, clamped(values, inner.min(), inner.max()));
    core = spread.between(kTail, 1 - kTail);
  }
  const double longest_tail = std::max(core.low - whole.low, whole.high - core.high);
  if (!(longest_tail > kFar * core.span() && core.span() > 0)) co_return whole;
  co_return Interval{std::max(whole.low, core.low - kMargin * core.span()),
                     std::min(whole.high, core.high + kMargin * core.span())};
}

Task<Window> bulk_ranges(Session& session, Cells cells, Expr x, Expr y) {
  Window ranges = co_await pair_ranges(session, cells, x, y);
  if (!y) y = x;
  // Asked for now, so that one pass counts both.
  session.ask(distribution_request(cells, where_present(y, x), ranges.y));
  ranges.x = co_await bulk_range(session, cells, where_present(x, y));
  ranges.y = co_await bulk_range(session, cells, where_present(y, x));
  co_return ranges;
}

}  // namespace sounder
