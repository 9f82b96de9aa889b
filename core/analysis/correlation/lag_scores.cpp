// Scores one pair of fields at each lag and band; docs/correlation.md has the definitions.

#include "core/analysis/correlation/lag_scores.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/analysis/correlation/cross_products.h"

namespace sounder {
namespace {

constexpr int kNarrowestBand = 3;
constexpr double kLeastCycles = 4;
constexpr double kLeastFreedom = 20;
/// Shifts within this many of a band's longest periods of a lag still show that lag's peak.
constexpr double kPeakPeriods = 3;

double fisher_z(double r, double freedom) {
  return std::atanh(std::min(std::abs(r), 0.999)) * std::sqrt(freedom);
}

/// The independent samples that a band holds for each sample of a line.
double freedom_per_sample(const Interval& band) { return 2 * (1.2 * band.high - 0.8 * band.low); }

/// ρ(f) of one frequency at some shifts, and its weight f · n, which is 0 where it is dropped.
struct Coherence {
  std::vector<double> rho;
  std::vector<double> weight;
};

/// `sum_at(values, s)` picks the sum for shift s from one row of sums by lag.
template <class SumAt>
Coherence coherence(const LineSums& sums, int row, double frequency, int shifts, SumAt sum_at) {
  // What is this far below the largest sum is the transforms' rounding.
  const auto noise = [&](LineSum sum) {
    return 1e-11 * *std::max_element(sums.of(row, sum), sums.of(row, sum) + sums.columns);
  };
  const double a_noise = noise(LineSum::a_squared);
  const double b_noise = noise(LineSum::b_squared);
  Coherence own{std::vector<double>(shifts), std::vector<double>(shifts)};
  for (int s = 0; s < shifts; ++s) {
    const auto sum = [&](LineSum which) { return sum_at(sums.of(row, which), s); };
    const double weight = frequency * std::round(sum(LineSum::count));
    const double a = sum(LineSum::a_squared);
    const double b = sum(LineSum::b_squared);
    if (weight < kLeastCycles || !(a > a_noise && b > b_noise)) continue;
    own.rho[s] = sum(LineSum::cross) / std::sqrt(a) / std::sqrt(b);
    own.weight[s] = weight;
  }
  return own;
}

/// A band at some shifts, as it widens by one frequency after another.
class Band {
 public:
  Band(int shifts, double lowest) : weighted_(shifts), weight_(shifts), range_{lowest, lowest} {}

  void widen(const Coherence& next, double frequency) {
    for (std::size_t s = 0; s < weight_.size(); ++s) {
      weighted_[s] += next.weight[s] * next.rho[s];
      weight_[s] += next.weight[s] > 0 ? next.weight[s] : kernel::missing<double>();
    }
    frequencies_ += frequency;
    range_.high = frequency;
  }

  const Interval& range() const { return range_; }
  double r(int shift) const { return weighted_[shift] / weight_[shift]; }
  /// As if all lines were independent. Missing where the band is dropped.
  double z(int shift) const {
    const double freedom = weight_[shift] / frequencies_ * freedom_per_sample(range_);
    return freedom >= kLeastFreedom ? fisher_z(r(shift), freedom) : kernel::missing<double>();
  }

 private:
  std::vector<double> weighted_;
  std::vector<double> weight_;
  double frequencies_ = 0;
  Interval range_;
};

/// The distribution of a band's z by chance, found by shifting all lines of b together cyclically.
class Chance {
 public:
  Chance(const Band& shifted, int length)
      : band_(shifted.range()), length_(length), squares_(length + 1), counts_(length + 1) {
    for (int s = 0; s < length; ++s) {
      const double z = shifted.z(s);
      squares_[s + 1] = squares_[s] + (std::isnan(z) ? 0 : z * z);
      counts_[s + 1] = counts_[s] + (std::isnan(z) ? 0 : 1);
    }
  }

  /// Returns `z` divided by its spread at the shifts away from `lag`, and the normal deviate that
  /// is as rare as that ratio, given how few independent shifts there are.
  std::pair<double, double> judge(double z, int lag) const {
    const int peak = static_cast<int>(std::ceil(kPeakPeriods / band_.low));
    const int away = length_ - 2 * peak - 1;
    if (away <= 0) return {0, 0};
    const int first = (lag + peak + 1 + length_) % length_;
    const auto sum = [&](const std::vector<double>& before) {
      const int end = first + away;
      return before[std::min(end, length_)] - before[first] + before[std::max(end - length_, 0)];
    };
    const double freedom = sum(counts_) * freedom_per_sample(band_);
    if (freedom < 2) return {0, 0};
    const double t = z / std::sqrt(std::max(sum(squares_) / sum(counts_), 1.0));
    return {t, std::sqrt((freedom - 0.5) * std::log1p(t * t / freedom))};
  }

 private:
  Interval band_;
  int length_;
  // Sums over the shifts before each.
  std::vector<double> squares_;
  std::vector<double> counts_;
};

/// The best score at each lag over the bands seen so far.
class Search {
 public:
  Search(int reach, double lines)
      : scores_{std::vector<LagScore>(2 * reach + 1), {}, lines},
        evidence_(scores_.by_lag.size(), -1) {}

  void consider(const Band& band, const std::optional<Chance>& chance) {
    for (int s = 0; s < std::ssize(evidence_); ++s) {
      const double pooled = band.z(s);
      if (std::isnan(pooled)) continue;
      // Lines that all repeat one another are still worth one line.
      double evidence = pooled / std::sqrt(scores_.lines);
      double score = evidence;
      if (chance) {
        const auto [t, deviate] = chance->judge(pooled, s - scores_.reach());
        evidence = std::max(evidence, t);
        score = std::max(score, deviate);
      }
      LagScore& own = scores_.by_lag[s];
      own.score = std::fmax(own.score, score);
      // The deviate would favour wide bands, merely for having more shifts to be judged by.
      if (evidence <= evidence_[s]) continue;
      evidence_[s] = evidence;
      own.r = std::clamp(band.r(s), -1.0, 1.0);
      own.band = band.range();
    }
  }

  const LagScores& scores() const { return scores_; }

 private:
  LagScores scores_;
  std::vector<double> evidence_;
};

Task<LagScores> score_bands(Session& session, PairedLines lines, int reach) {
  const LineSums sums = co_await band_sums(session, lines, std::nullopt);
  const int length = lines.length();
  const int lags = 2 * reach + 1;
  const int shifts = sums.lines > 1 ? length : 0;
  const std::vector<double> frequencies = frequencies_for(length);
  std::vector<Coherence> lagged(sums.rows);
  std::vector<Coherence> shifted(sums.rows);
  for (int f = 0; f < sums.rows; ++f) {
    lagged[f] = coherence(sums, f, frequencies[f], lags, [&](const double* by_lag, int s) {
      return by_lag[(s - reach + sums.columns) % sums.columns];
    });
    shifted[f] = coherence(sums, f, frequencies[f], shifts, [&](const double* by_lag, int s) {
      return by_lag[s] + by_lag[s + length];
    });
  }
  Search search(reach, sums.lines);
  for (int low = 0; low + kNarrowestBand <= sums.rows; ++low) {
    Band band(lags, frequencies[low]);
    Band control(shifts, frequencies[low]);
    for (int high = low; high < sums.rows; ++high) {
      band.widen(lagged[high], frequencies[high]);
      control.widen(shifted[high], frequencies[high]);
      if (high - low + 1 < kNarrowestBand) continue;
      search.consider(band, shifts > 0 ? std::optional(Chance(control, length)) : std::nullopt);
    }
    co_await session.pause();
  }
  co_return search.scores();
}

Task<LagScores> score_plainly(Session& session, PairedLines lines, int reach) {
  const LineSums sums = co_await plain_sums(session, lines, reach);
  LagScores scores{std::vector<LagScore>(sums.rows), {}, sums.lines};
  for (int row = 0; row < sums.rows; ++row) {
    std::array<double, kernel::kPlainSums> totals{};
    for (int s = 0; s < kernel::kPlainSums; ++s) {
      const double* by_position = sums.of(row, static_cast<LineSum>(s));
      totals.at(s) = std::reduce(by_position, by_position + sums.columns);
    }
    const double r = plain_correlation(totals);
    const double in_a_line = totals[static_cast<int>(LineSum::count)] / sums.lines;
    if (!std::isnan(r)) scores.by_lag[row] = {fisher_z(r, std::max(in_a_line - 3, 1.0)), r};
  }
  co_return scores;
}

}  // namespace

bool has_bands(int length) {
  const std::vector<double> frequencies = frequencies_for(length);
  if (frequencies.size() < kNarrowestBand) return false;
  // A whole line loses 1.28 σ at each end, where less than 90% of the Gaussian lies on it.
  double valid = 0;
  for (const double f : frequencies) valid += f * (length - 1 - 2 * 1.28 / f);
  valid /= std::reduce(frequencies.begin(), frequencies.end());
  return valid * freedom_per_sample({frequencies.front(), frequencies.back()}) >= kLeastFreedom;
}

double plain_correlation(const std::array<double, kernel::kPlainSums>& sums) {
  const auto [cross, a_squared, b_squared, count, a, b] = sums;
  const PairSums pair{
      static_cast<std::uint64_t>(count), count, {0, a, a_squared}, {0, b, b_squared}, cross};
  return count < 3 || pair.is_blurred() ? kernel::missing<double>() : pair.correlation();
}

Task<LagScores> score_lags(Session& session, PairedLines lines, int reach) {
  Task<LagScores> task = (has_bands(lines) ? score_bands : score_plainly)(session, lines, reach);
  LagScores scores = co_await task;
  for (int s = 0; s < std::ssize(scores.by_lag); ++s) scores.by_lag[s].lag = s - reach;
  // From lag 0 outwards, so that of those which are equal but for rounding, the smallest wins.
  for (int n = 0; n <= 2 * reach; ++n) {
    const LagScore& own = scores.by_lag[reach + (n % 2 == 0 ? -n / 2 : n / 2 + 1)];
    if (own.score > std::fmax(scores.best.score * (1 + 1e-9), -1)) scores.best = own;
  }
  co_return scores;
}

}  // namespace sounder
