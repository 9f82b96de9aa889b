// Finds the value of a given rank without sorting. Each pass splits the candidates into three parts
// by exact comparisons, and counts the middle part in bins, which suggest where to split next.

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "core/compute/arrays/steps.h"
#include "core/lang/arithmetic.h"

namespace sounder {
namespace {

constexpr int kBins = 1 << 14;

/// The edges of the bin that has that many cells, or that much weight, below it.
Interval bin_of(const Buffer& bins, bool weighted, Interval range, double below) {
  std::vector<double> amounts;
  if (weighted) amounts = bins.to_vector<double>();
  for (const auto count : weighted ? std::vector<std::uint64_t>() : bins.to_vector<std::uint64_t>())
    amounts.push_back(static_cast<double>(count));
  int bin = 0;
  while (bin + 1 < kBins && below >= amounts[bin]) below -= amounts[bin++];
  return {std::lerp(range.low, range.high, static_cast<double>(bin) / kBins),
          std::lerp(range.low, range.high, (bin + 1.0) / kBins)};
}

/// `guess` in the working type, and such that no part gets both ends of `range`.
Interval cuts_for(Interval guess, Interval range, Precision precision) {
  return with_type(precision, [&]<class T>(T) -> Interval {
    const auto low = static_cast<T>(range.low);
    const T below_top = std::nextafter(static_cast<T>(range.high), low);
    return {std::clamp(static_cast<T>(guess.low), low, below_top),
            std::clamp(static_cast<T>(guess.high), low, below_top)};
  });
}

/// The value with a weight of `below` under it, and the value with `below + step` under it. Without
/// a weight, each cell counts 1.
Task<Interval> values_after(Session& session, Array array, Expr weight, Moments all, double below,
                            double step) {
  co_await session.pause();
  const Expr& values = array.values;
  const auto above = [&](double cut, const Expr& of) {
    return only_where(is_less(constant(cut), values), of);
  };
  const auto up_to = [&](double cut, const Expr& of) {
    return choose(is_less(constant(cut), values), constant(NAN), of);
  };
  Moments left = all;
  double next = NAN;  // the least value above the candidates
  Interval guess{left.low, left.high};
  while (left.low < left.high) {
    const Interval cuts = cuts_for(guess, {left.low, left.high}, values->precision);
    const Expr within =
        up_to(left.high, choose(is_less(values, constant(left.low)), constant(NAN), values));
    const Expr middle = above(cuts.low, up_to(cuts.high, within));
    std::vector<Session::Pending> pending;
    for (const Expr& part : {up_to(cuts.low, within), middle, above(cuts.high, within)})
      pending.push_back(session.ask(Request::moments(array.cells, part, weight)));
    const auto binned =
        session.ask(Request::bins(array.cells, middle, {cuts, kBins}, nullptr, {}, weight));
    std::array<Moments, 3> parts{};
    for (std::size_t p = 0; p < parts.size(); ++p) parts.at(p) = (co_await pending[p]).moments;
    const Result bins = co_await binned;

    std::size_t own = 0;
    // Rounding must not lead past the last part that has any weight.
    const std::size_t last = parts[2].weight > 0 ? 2 : parts[1].weight > 0 ? 1 : 0;
    while (own < last && below >= parts.at(own).weight) below -= parts.at(own++).weight;
    for (std::size_t p = own + 1; p < parts.size(); ++p) next = std::fmin(next, parts.at(p).min());
    left = parts.at(own);
    guess = own == 1 ? bin_of(*bins.buffer, weight != nullptr, cuts, below)
                     : Interval{left.low, left.high};
  }
  // As in a sort, −0 becomes 0.
  co_return Interval{left.low + 0.0, (below + step < left.weight ? left.low : next) + 0.0};
}

}  // namespace

Task<Interval> values_at_rank(Session& session, Array array, Moments all, std::uint64_t rank) {
  return values_after(session, std::move(array), nullptr, all, static_cast<double>(rank), 1);
}

Task<double> median_of(Session& session, Request request, Moments all) {
  if (!(all.weight > 0)) co_return NAN;
  // Sums of equal weights differ by their rounding.
  const double slack = request.weight ? 1e-11 * all.weight : 0.25;
  const Expr& weight = request.weight;
  const Array array{weight ? only_where(is_less(constant(0), weight), request.x) : request.x,
                    request.cells};
  const Interval pair =
      co_await values_after(session, array, weight, all, all.weight / 2 - slack, 2 * slack);
  co_return std::isnan(pair.high) ? pair.low : std::midpoint(pair.low, pair.high);
}

}  // namespace sounder
