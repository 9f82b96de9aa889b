// Reductions that are made of those along one axis.

#include "core/compute/arrays/steps.h"
#include "core/lang/arithmetic.h"
#include "core/lang/directions.h"
#include "core/lang/node.h"

namespace sounder {
namespace {

/// `first` along the last of the axes, and `then` of that along the others.
Expr reduce_in_turn(const Array& array, const std::vector<std::string>& axes, Statistic first,
                    Statistic then) {
  Expr values = reduce_along(array, axes.back(), first);
  for (std::size_t n = axes.size() - 1; n-- > 0;)
    values = reduce_along(array.with(values), axes[n], then);
  return values;
}

Expr plain_mean(const Array& array, const std::vector<std::string>& axes) {
  if (axes.size() == 1) return reduce_along(array, axes[0], Statistic::mean);
  return reduce_in_turn(array, axes, Statistic::sum, Statistic::sum) /
         reduce_in_turn(array, axes, Statistic::count, Statistic::sum);
}

}  // namespace

Expr reduce_over(const Array& array, const std::vector<std::string>& axes, Statistic statistic) {
  if (statistic == Statistic::count) return reduce_in_turn(array, axes, statistic, Statistic::sum);
  if (statistic < Statistic::mean) return reduce_in_turn(array, axes, statistic, statistic);
  const auto mean_of = [&](const Expr& values) { return plain_mean({values, array.cells}, axes); };
  if (const std::optional<Directions> compass = Directions::of(array.values)) {
    const Expr precise = retyped(array.values, Precision::f64, Node::Firmness::value);
    const Expr sine = mean_of(compass->sine(precise));
    const Expr cosine = mean_of(compass->cosine(precise));
    return statistic == Statistic::mean ? compass->mean(sine, cosine)
                                        : compass->deviation(sine, cosine);
  }
  if (axes.size() == 1) return reduce_along(array, axes[0], statistic);
  Expr mean = mean_of(array.values);
  if (statistic == Statistic::mean) return mean;
  const Expr apart = array.values - mean;
  return unary(Op::sqrt, mean_of(apart * apart));
}

}  // namespace sounder
