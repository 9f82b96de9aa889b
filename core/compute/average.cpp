#include "core/compute/average.h"

#include "core/compute/arrays/reduction.h"
#include "core/compute/resolve.h"
#include "core/lang/arithmetic.h"
#include "core/lang/directions.h"
#include "core/lang/node.h"
#include "core/lang/true_weight.h"

namespace sounder {
namespace {

/// Fills in the integrals and the sizes.
Task<SeriesSums> weighted_sums(Session& session, Reduction reduction, std::size_t d) {
  const Range range = reduction.cells.box[d];
  SeriesSums sums;
  if (reduction.has_long_rows()) {
    const Box box(1, range);
    const std::vector<Moments> all = co_await moments_of_rows(session, reduction, box, true);
    for (const Moments& own : all) {
      sums.integral.push_back(own.sum());
      sums.size.push_back(own.weight);
    }
    co_return sums;
  }
  // With a bin for each index, one pass gives them all.
  const Expr index = load(index_field(reduction.cells.grid.axes[d]));
  const BinAxis bins{
      {static_cast<double>(range.begin) - 0.5, static_cast<double>(range.end()) - 0.5},
      static_cast<int>(std::min(range.count, kMostBins + 1))};
  const auto ask = [&](const Expr& weight) {
    return session.ask(Request::bins(reduction.cells, index, bins, nullptr, {}, weight));
  };
  const Expr values = retyped(reduction.values, Precision::f64, Node::PrecisionRank::value);
  const Expr weight = reduction.weight ? reduction.weight : constant(1);
  const auto integrals = ask(values * weight);
  const auto sizes = ask(where_present(weight, values));
  const Result integral = co_await integrals;
  const Result size = co_await sizes;
  sums.integral = integral.buffer->to_vector<double>();
  sums.size = size.buffer->to_vector<double>();
  co_return sums;
}

}  // namespace

Task<SeriesSums> sums_along(Session& session, Expr values, Cells cells, std::string axis) {
  const std::size_t d = cells.grid.position(axis).value();
  Reduction reduction{values, cells};
  // A step that a slider holds has no duration to add.
  std::vector<std::string> sized;
  Digest key =
      Digest::of("true weight", values->key, values->main_field ? values->main_field->id() : 0);
  for (std::size_t n = 0; n < cells.box.size(); ++n) {
    const Axis& own = *cells.grid.axes[n];
    key.add(own.name);
    if (n != d) reduction.axes.push_back(own.name);
    if (n != d && (own.role <= Role::z || own.role == Role::other || cells.box[n].count > 1))
      key.add(sized.emplace_back(own.name));
  }
  // The weight is cached because working it out may read coordinates, which every frame of a drag
  // would otherwise repeat.
  const TrueWeight size = *session.memo<TrueWeight>(
      key, 0, [&] { return true_weight(view(values, cells.grid, {}), sized, Weighing::average); });
  const Domain everywhere;
  reduction.weight = co_await resolve(session, size.weight, everywhere);
  SeriesSums sums;
  if (cells.box[d].count > 0) sums = co_await weighted_sums(session, reduction, d);
  sums.measure = size.measure;
  sums.units = size.units;
  for (std::size_t n = 0; n < sums.size.size(); ++n)
    sums.average.push_back(sums.size[n] > 0 ? sums.integral[n] / sums.size[n] : NAN);
  const std::optional<Directions> compass = Directions::of(values);
  if (!compass || sums.size.empty()) co_return sums;
  reduction.values = compass->sine(values);
  const SeriesSums sines = co_await weighted_sums(session, reduction, d);
  reduction.values = compass->cosine(values);
  const SeriesSums cosines = co_await weighted_sums(session, reduction, d);
  for (std::size_t n = 0; n < sums.size.size(); ++n) {
    sums.average[n] = compass
                          ->mean(constant(sines.integral[n] / sums.size[n]),
                                 constant(cosines.integral[n] / sums.size[n]))
                          ->number;
  }
  co_return sums;
}

}  // namespace sounder
