// Sorting the samples by their height above a line counts the pairs whose slope is below the
// line's. A few such counts lead to a narrow range of slopes round the median, and only the pairs
// in that range are listed.

#include "core/cpu/change/theil_sen.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/change/trend_math.h"

namespace sounder::cpu {
namespace {

/// Below this many samples it is quicker to list all pairs.
constexpr Index kLeastSearched = 20;
/// A step of this many margins takes no pair back across the slope, and leaves none in doubt.
constexpr double kSafeStep = 4;

/// The slopes at two ranks, which are equal or neighbours.
template <class T>
std::pair<T, T> at_ranks(std::vector<T>& slopes, Index first, Index last) {
  const auto upper = slopes.begin() + last;
  std::nth_element(slopes.begin(), upper, slopes.end());
  return {first < last ? *std::max_element(slopes.begin(), upper) : *upper, *upper};
}

template <class T>
double mean_of(std::pair<T, T> middle) {
  return kernel::finite_or_missing((static_cast<double>(middle.first) + middle.second) / 2);
}

}  // namespace

template <class T>
void TheilSen<T>::clear() {
  values_.clear();
  years_.clear();
}

template <class T>
void TheilSen<T>::add(T value, double year) {
  values_.push_back(value);
  years_.push_back(year);
}

template <class T>
T TheilSen<T>::slope_of(Index i, Index j) const {
  return change::pair_slope(values_[i], values_[j], years_[i], years_[j]);
}

template <class T>
double TheilSen<T>::height_of(Index sample, double slope) const {
  return values_[sample] - slope * (years_[sample] - years_[0]);
}

template <class T>
auto TheilSen<T>::fit() -> Fit {
  if (size() < 2) return {NAN, NAN};
  if (years_[0] > years_[1]) {
    std::ranges::reverse(values_);
    std::ranges::reverse(years_);
  }
  if (size() < kLeastSearched || !find_margins()) return fit_all_pairs();

  // At a slope of 0 the heights are the values themselves, so these counts are exact.
  jump_to(0);
  const Index falling = below_;
  Index level = 0;
  Index variance = 0;
  for (Index j = 1, equal = 0; j < size(); ++j) {
    equal = order_[j].height == order_[j - 1].height ? equal + 1 : 0;
    level += equal;
    variance += change::variance_term(j) - change::variance_term(equal);
  }
  const auto slopes_at = [&](Index first, Index last) -> std::optional<Middle> {
    if (last < falling) return negative_slopes(first, last);
    return first < falling + level ? Middle{0, 0} : positive_slopes(first, last);
  };
  const Index first = (pairs() - 1) / 2;
  const Index last = pairs() / 2;
  const bool signs_differ = first < last && (last == falling || last == falling + level);
  const std::optional<Middle> lower = slopes_at(first, signs_differ ? first : last);
  const std::optional<Middle> upper = signs_differ ? slopes_at(last, last) : lower;
  if (!lower || !upper) return fit_all_pairs();
  return {mean_of(Middle{lower->first, upper->second}),
          change::kendall_p(pairs() - level - 2 * falling, variance)};
}

template <class T>
auto TheilSen<T>::fit_all_pairs() -> Fit {
  slopes_.resize(pairs());
  Index s = 0;
  Index variance = 0;
  for (Index j = 1; j < size(); ++j) {
    T* row = &slopes_[j * (j - 1) / 2];
    Index lower = 0;
    Index equal = 0;
    for (Index i = 0; i < j; ++i) {
      row[i] = slope_of(i, j);
      lower += values_[i] < values_[j] ? 1 : 0;
      equal += values_[i] == values_[j] ? 1 : 0;
    }
    s += 2 * lower + equal - j;
    variance += change::variance_term(j) - change::variance_term(equal);
  }
  return {mean_of(at_ranks(slopes_, (pairs() - 1) / 2, pairs() / 2)),
          change::kendall_p(s, variance)};
}

template <class T>
bool TheilSen<T>::find_margins() {
  // Within these sizes no difference and no slope leaves the range of a float.
  constexpr double kLargest = 1e18;
  constexpr double kRounding = 4 * std::numeric_limits<double>::epsilon();
  double largest = std::abs(values_[0]);
  double least_step = kLargest;
  for (Index i = 1; i < size(); ++i) {
    largest = std::max<double>(largest, std::abs(values_[i]));
    least_step = std::min(least_step, years_[i] - years_[i - 1]);
  }
  const double span = years_.back() - years_[0];
  if (!(least_step > 1 / kLargest && span < kLargest && largest < kLargest)) return false;
  absolute_ = kRounding * largest / least_step + std::numeric_limits<float>::min();
  relative_ = kRounding * span / least_step + 4 * std::numeric_limits<T>::epsilon();
  return relative_ < 1e-3;
}

template <class T>
auto TheilSen<T>::negative_slopes(Index first, Index last) -> std::optional<Middle> {
  for (T& value : values_) value = -value;
  const std::optional<Middle> mirrored = positive_slopes(pairs() - 1 - last, pairs() - 1 - first);
  for (T& value : values_) value = -value;
  if (!mirrored) return std::nullopt;
  return Middle{T(0) - mirrored->second, T(0) - mirrored->first};
}

template <class T>
auto TheilSen<T>::positive_slopes(Index first, Index last) -> std::optional<Middle> {
  const std::optional<Stride> stride = approach(first);
  if (!stride) return std::nullopt;
  move_to(slope_ - kSafeStep * margin(slope_));
  const Index skipped = below_;
  slopes_.clear();
  const auto list = [&](Index i, Index j) { slopes_.push_back(slope_of(i, j)); };
  for (double stretch = 1.25; below_ <= last; stretch *= 3) {
    double step = stretch * std::max(stride->spacing * static_cast<double>(last - below_ + 8),
                                     margin(slope_));
    if (slope_ < stride->beyond) step = std::min(step, stride->beyond - slope_);
    if (!std::isfinite(step)) return std::nullopt;
    slide_to(slope_ + std::max(step, kSafeStep * margin(slope_)), list);
  }
  slide_to(slope_ + kSafeStep * margin(slope_), list);
  return at_ranks(slopes_, first - skipped, last - skipped);
}

template <class T>
auto TheilSen<T>::approach(Index rank) -> std::optional<Stride> {
  // The median and the spread of some pairs give the first guess.
  slopes_.resize(12 + size() / 8);
  std::uint64_t random = 0;
  for (T& slope : slopes_) {
    random = random * 6364136223846793005U + 1442695040888963407U;
    const auto i = static_cast<Index>((random >> 44) * size() >> 20);
    const Index j = i + 1 + static_cast<Index>((random >> 24 & 0xfffff) * (size() - 1) >> 20);
    slope = slope_of(i, j < size() ? j : j - size());
  }
  std::ranges::sort(slopes_);
  const auto quartile = [&](std::size_t n) -> double { return slopes_[slopes_.size() * n / 4]; };
  const double spread =
      quartile(3) > quartile(1) ? quartile(3) - quartile(1) : slopes_.back() - slopes_.front();
  double spacing = 1.5 * spread / static_cast<double>(pairs());
  // Many pairs may have a slope of 0, and the search stays clear of them.
  double low = kSafeStep * kSafeStep * absolute_;
  double high = INFINITY;
  spacing = std::max(spacing, margin(std::abs(quartile(2))));

  jump_to(std::max(low, quartile(2)));
  constexpr int kMostGuesses = 8;
  for (int guess = 0; guess < kMostGuesses; ++guess) {
    if (below_ <= rank && rank - below_ <= size()) return Stride{spacing, high};
    (below_ <= rank ? low : high) = slope_;
    const double from = slope_;
    const Index before = below_;
    const Index aim = rank - size() / 3;
    const double next = from + spacing * static_cast<double>(aim - below_);
    move_to(low < next && next < high ? next : std::isinf(high) ? low : (low + high) / 2);
    const auto passed = static_cast<double>(std::abs(below_ - before));
    // A few pairs say little of their spacing.
    spacing = std::min(std::abs(slope_ - from) / (passed + 1), spacing * 8);
  }
  if (below_ > rank) {
    high = slope_;
    move_to(low);
  }
  return below_ <= rank ? std::optional(Stride{spacing, high}) : std::nullopt;
}

template <class T>
void TheilSen<T>::move_to(double slope) {
  // Beyond this many exchanges a sample, sorting anew is quicker.
  constexpr Index kMostSlides = 24;
  if (!slide_to(
          slope, [](Index, Index) {}, kMostSlides * size()))
    jump_to(slope);
}

template <class T>
void TheilSen<T>::jump_to(double slope) {
  const Index count = size();
  order_.resize(count);
  spare_.resize(count);
  for (Index i = 0; i < count; ++i) order_[i] = {height_of(i, slope), i};
  Index below = 0;
  for (Index width = 1; width < count; width *= 2, order_.swap(spare_)) {
    const Entry* in = order_.data();
    Entry* out = spare_.data();
    for (Index begin = 0; begin < count; begin += 2 * width) {
      const Index middle = std::min(begin + width, count);
      const Index end = std::min(middle + width, count);
      Index left = begin;
      Index right = middle;
      // Without branches, which would be mispredicted half of the time.
      while (left < middle && right < end) {
        const Index overtakes = in[right].height < in[left].height ? 1 : 0;
        *out++ = in[left + ((right - left) & -overtakes)];
        below += (middle - left) & -overtakes;
        right += overtakes;
        left += 1 - overtakes;
      }
      const Index rest = left < middle ? left : right;
      for (Index n = 0; n < middle - left + end - right; ++n) *out++ = in[rest + n];
    }
  }
  slope_ = slope;
  below_ = below;
}

template <class T>
template <class Visit>
bool TheilSen<T>::slide_to(double slope, Visit passed, Index most) {
  Index below = below_;
  Entry* order = order_.data();
  for (Index n = 0, count = size(); n < count; ++n) {
    const Entry own{height_of(order[n].sample, slope), order[n].sample};
    Index at = n;
    for (; at > 0 && own.height < order[at - 1].height; --at) {
      order[at] = order[at - 1];
      below += order[at].sample < own.sample ? 1 : -1;
      passed(order[at].sample, own.sample);
    }
    order[at] = own;
    most -= n - at;
    if (most < 0) return false;
  }
  slope_ = slope;
  below_ = below;
  return true;
}

template class TheilSen<float>;
template class TheilSen<double>;

}  // namespace sounder::cpu
