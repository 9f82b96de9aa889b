#pragma once

#include <cstring>

#include "core/change/finding.h"

namespace sounder::change {

/// Steps are ranked by their bits, this many at a time.
constexpr int kStepBits = 11;
constexpr int kStepBins = 1 << kStepBits;

/// Whole lines, as values[outer][sample][inner]. They follow one another among all that are
/// searched, which are laid out likewise.
struct PathTile {
  int lines;
  int samples;
  int inner;
  std::int64_t first_line;
  std::int64_t whole_inner;
  /// -1 for a decrease.
  int sign;
  double abrupt;
  /// The least sameness is p / q.
  double p;
  double q;

  SOUNDER_SHARED std::int64_t start_of(int line) const {
    return static_cast<std::int64_t>(line / inner) * samples * inner + line % inner;
  }
};

/// Working room for one sample. Once the search has passed, the first tails hold the paths: `peak`
/// is then the sameness, `sum` the change, `count` the start and `sample` the end.
struct Tail {
  /// The highest lead over the least slope that a path can have, from here to the next gap.
  double peak;
  /// The sum and the count of abrupt steps: up to that gap, or those of a block that starts here.
  double sum;
  int count;
  /// The highest that the block's steps lead to; -1 if it meets a gap or the end of the line.
  int sample;
};

/// A little less than the least sameness, so that rounding never hides a path.
SOUNDER_SHARED double sameness_bound(const PathTile& tile) { return tile.p / tile.q * (1 - 1e-6); }

/// Above this, a sum's products with counts may overflow.
constexpr double kLargestStepSum = 1e280;

/// The quick search of one line, on differences of running sums. It gives up with -1 where far
/// larger steps would cancel their digits, or make it try too many ends.
template <class T>
SOUNDER_SHARED int search_by_sums(const T* own, const PathTile& tile, Tail* tails,
                                  std::int64_t pitch) {
  constexpr int kMostEndsPerSample = 64;
  constexpr double kMostCancellation = 1 << 20;
  const int n = tile.samples;
  const std::int64_t stride = tile.inner;
  const auto sign = static_cast<T>(tile.sign);
  const auto abrupt = static_cast<T>(tile.abrupt);
  const double slope = tile.abrupt * sameness_bound(tile);
  const Tail gap{-HUGE_VAL, 0, 0, 0};

  Tail tail = gap;
  T next = kernel::missing<T>();
  for (int i = n; i-- > 0;) {
    const T value = sign * own[i * stride];
    if (next - value >= abrupt) {
      tail.sum += static_cast<double>(next) - value;
      ++tail.count;
    }
    const double lead = value - slope * i;
    if (lead > tail.peak) tail.peak = lead;
    if (!kernel::present(value)) tail = gap;
    tails[i * pitch] = tail;
    next = value;
  }

  int found = 0;
  int ends_left = kMostEndsPerSample * n;
  int reached = 0;  // a later start must end beyond this, or it lies inside an earlier path
  for (int start = 0; start + 1 < n && reached + 1 < n; ++start) {
    const Tail from = tails[start * pitch];
    if (from.count == 0) continue;
    const double first = sign * own[start * stride];
    const double lead = first - slope * start;
    const int least = reached > start ? reached : start;
    int end = least;
    while (end + 1 < n && tails[(end + 1) * pitch].peak >= lead) ++end;
    ends_left -= end - least;
    if (ends_left < 0 || from.sum > kLargestStepSum) return -1;
    for (; end > least; --end) {
      const Tail to = tails[end * pitch];
      const int count = from.count - to.count;
      if (count == 0) break;
      const double sum = from.sum - to.sum;
      if (sum * kMostCancellation < from.sum) return -1;
      const double rise = sign * own[end * stride] - first;
      const double all = rise * count;
      const double of_abrupt = count == end - start ? all : sum * (end - start);
      if (all * tile.q < of_abrupt * tile.p) continue;
      tails[found++ * pitch] = {all / of_abrupt, rise * sign, start, end};
      reached = end;
      break;
    }
  }
  return found;
}

/// The search for a line with outliers. On other lines it takes two or three times as long as
/// `search_by_sums`. It adds up a path's abrupt steps from its start, so nothing cancels, and skips
/// in one move each block in which the path can't end.
template <class T>
class BlockSearch {
 public:
  SOUNDER_SHARED BlockSearch(const T* values, const PathTile& tile, Tail* tails, std::int64_t pitch)
      : values_(values),
        tails_(tails),
        pitch_(pitch),
        stride_(tile.inner),
        samples_(tile.samples),
        sign_(static_cast<T>(tile.sign)),
        abrupt_(static_cast<T>(tile.abrupt)),
        p_(tile.p),
        q_(tile.q),
        least_sameness_(sameness_bound(tile)),
        slope_(tile.abrupt * least_sameness_) {}

  SOUNDER_SHARED int find() const {
    fill_tails();
    int found = 0;
    int reached = 0;
    for (int start = 0; start + 1 < samples_ && reached + 1 < samples_; ++start) {
      const Tail path = longest_path(start, reached > start ? reached : start);
      if (path.sample < 0) continue;
      tail(found++) = path;
      reached = path.sample;
    }
    return found;
  }

 private:
  static constexpr int kLeastBlock = 8;

  /// A block of that many steps starts at sample `i`, if they are `kLeastBlock` or more.
  static SOUNDER_SHARED int block_steps(int i) { return i & -i; }
  /// An infinity has no sameness with anything, so it is a gap too.
  static SOUNDER_SHARED bool is_gap(T value) { return !(fabs(double{value}) < HUGE_VAL); }

  SOUNDER_SHARED T at(int i) const { return sign_ * values_[i * stride_]; }
  SOUNDER_SHARED Tail& tail(int i) const { return tails_[i * pitch_]; }

  SOUNDER_SHARED void add_step(Tail& steps, T from, T to) const {
    const bool abrupt = to - from >= abrupt_;
    steps.sum += abrupt ? static_cast<double>(to) - from : 0;
    steps.count += abrupt ? 1 : 0;
  }

  SOUNDER_SHARED void fill_tails() const {
    Tail own{-HUGE_VAL, 0, 0, -1};
    T next = kernel::missing<T>();
    T highest = next;  // missing while `own.sample` is -1, so that nothing is higher
    for (int i = samples_; i-- > 0;) {
      const T value = at(i);
      const bool gap = is_gap(value);
      const double lead = value - slope_ * i;
      if (lead > own.peak) own.peak = lead;
      if (gap) own.peak = -HUGE_VAL;
      add_step(own, value, next);
      for (int steps = kLeastBlock; steps < block_steps(i) && own.sample >= 0; steps *= 2) {
        const Tail half = tail(i + steps);
        own.sum += half.sum;
        own.count += half.count;
        if (half.sample < 0 || at(half.sample) > at(own.sample)) own.sample = half.sample;
      }
      tail(i) = own;
      if (i % kLeastBlock == 0) own = {own.peak, 0, 0, i};
      if (i % kLeastBlock == 0 || value > highest) {
        own.sample = i;
        highest = value;
      }
      if (gap) {
        own.sample = -1;
        highest = kernel::missing<T>();
      }
      next = value;
    }
  }

  /// Whether a path that has come `length` steps from the value `first` may end within `block`.
  SOUNDER_SHARED bool may_end_in(const Tail& block, const Tail& steps, int length,
                                 double first) const {
    const int most = steps.count + block.count;
    const double rise = at(block.sample) - first;
    return most > 0 && rise >= slope_ * length &&
           rise * most >= least_sameness_ * steps.sum * length;
  }

  /// The longest path from `start` that ends beyond `least`. Its `sample` is -1 if there is none.
  SOUNDER_SHARED Tail longest_path(int start, int least) const {
    Tail path{0, 0, start, -1};
    T value = at(start);
    const double first = value;
    const double lead = first - slope_ * start;
    if (!(tail(least + 1).peak >= lead) || is_gap(value)) return path;
    Tail steps{};
    double divisor = 1;
    for (int end = start; end + 1 < samples_ && (end < least || tail(end + 1).peak >= lead);) {
      if (block_steps(end) >= kLeastBlock) {
        const Tail block = tail(end);
        const int beyond = end + block_steps(end);
        if (block.sample >= 0 &&
            (beyond <= least || !may_end_in(block, steps, end - start, first))) {
          steps.sum += block.sum;
          steps.count += block.count;
          end = beyond;
          value = at(end);
          continue;
        }
      }
      const T next = at(++end);
      add_step(steps, value, next);
      value = next;
      if (end <= least || steps.count == 0) continue;
      // Keeps the products finite beside the largest doubles, and changes no digit.
      const double scale = steps.sum > kLargestStepSum ? 0x1p-64 : 1;
      const double rise = value - first;
      const double all = rise * scale * steps.count;
      const double of_abrupt = steps.count == end - start ? all : steps.sum * scale * (end - start);
      if (!(all * q_ >= of_abrupt * p_)) continue;
      path = {all, rise * sign_, start, end};
      divisor = of_abrupt;
    }
    if (path.sample >= 0) path.peak /= divisor;
    return path;
  }

  const T* values_;
  Tail* tails_;
  std::int64_t pitch_;
  std::int64_t stride_;
  int samples_;
  T sign_;
  T abrupt_;
  double p_;
  double q_;
  double least_sameness_;
  double slope_;
};

/// Finds the paths of one line that lie inside no other, and gives their number. Its tails lie
/// `pitch` apart.
template <class T>
SOUNDER_SHARED int find_line_paths(const T* values, const PathTile& tile, int line, Tail* tails,
                                   std::int64_t pitch) {
  const T* own = values + tile.start_of(line);
  const int found = search_by_sums(own, tile, tails, pitch);
  return found >= 0 ? found : BlockSearch<T>(own, tile, tails, pitch).find();
}

/// A path that `find_line_paths` left in a tail.
SOUNDER_SHARED Finding path_finding(const PathTile& tile, int line, const Tail& path) {
  const std::int64_t whole_line = tile.first_line + line;
  const std::int64_t inner = tile.whole_inner;
  const std::int64_t origin = whole_line / inner * tile.samples * inner + whole_line % inner;
  return {origin + path.count * inner, origin + path.sample * inner, path.peak, path.sum};
}

/// The bits from `shift` up of the step after `cell`, if it goes in the tile's direction and its
/// higher bits are `prefix`; else -1.
template <class T>
SOUNDER_SHARED int step_bin(const T* values, const PathTile& tile, int cell, std::uint64_t prefix,
                            int shift) {
  if (cell / tile.inner % tile.samples == tile.samples - 1) return -1;
  const T step = static_cast<T>(tile.sign) * (values[cell + tile.inner] - values[cell]);
  std::uint64_t bits = 0;
  memcpy(&bits, &step, sizeof step);
  bits >>= shift;
  return step > 0 && bits >> kStepBits == prefix ? static_cast<int>(bits % kStepBins) : -1;
}

}  // namespace sounder::change
