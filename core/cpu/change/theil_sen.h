#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/data/types.h"

namespace sounder::cpu {

/// Fits one cell's history after another, in about n log n steps for n frames. The slope is the
/// very median that a list of all `pair_slope`s has, to the last bit.
template <class T>
class TheilSen {
 public:
  struct Fit {
    double slope;
    double p;
  };

  void clear();
  /// The value isn't missing.
  void add(T value, double year);
  /// Missing for fewer than two samples.
  Fit fit();

 private:
  /// A sample, and its height above a line of the current slope.
  struct Entry {
    double height;
    Index sample;
  };
  /// The slopes at two ranks.
  using Middle = std::pair<T, T>;
  /// What is known of the way from the current slope to a rank above it.
  struct Stride {
    /// The change of slope from one pair to the next.
    double spacing;
    /// A slope that lies past the rank.
    double beyond;
  };

  Index size() const { return std::ssize(values_); }
  Index pairs() const { return size() * (size() - 1) / 2; }
  T slope_of(Index i, Index j) const;
  double height_of(Index sample, double slope) const;

  Fit fit_all_pairs();
  /// Sets the margins. False where rounding has no such bounds, or the dates are out of order.
  bool find_margins();
  /// How far a pair's slope may lie on the wrong side of `slope`, through rounding.
  double margin(double slope) const { return absolute_ + relative_ * slope; }

  std::optional<Middle> negative_slopes(Index first, Index last);
  /// The slopes at ranks `first` and `last`, which must be positive. None if the search fails to
  /// reach them.
  std::optional<Middle> positive_slopes(Index first, Index last);
  /// Moves to a slope with at most `rank` pairs below it, and not many fewer.
  std::optional<Stride> approach(Index rank);

  void move_to(double slope);
  /// Sorts anew, for a slope that is far from the current one.
  void jump_to(double slope);
  /// Moves to `slope` by exchanging the pairs whose slopes lie on the way, and calls `passed` with
  /// each. After `most` exchanges it gives up, and only `jump_to` may follow.
  template <class Visit>
  bool slide_to(double slope, Visit passed, Index most = INT64_MAX);

  std::vector<T> values_;
  std::vector<double> years_;
  double absolute_ = 0;
  double relative_ = 0;

  double slope_ = 0;
  /// The samples, sorted by height. A pair's slope is below the current slope if its later sample
  /// comes first here.
  std::vector<Entry> order_;
  /// The number of pairs whose slope is below the current slope.
  Index below_ = 0;

  std::vector<Entry> spare_;
  std::vector<T> slopes_;
};

extern template class TheilSen<float>;
extern template class TheilSen<double>;

}  // namespace sounder::cpu
