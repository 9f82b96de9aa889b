#pragma once

#include "core/analysis/correlation/line_sums.h"

namespace sounder {

struct LagScore {
  /// Fisher's z of `r`, in standard deviations. Missing, like `r`, if nothing could be compared.
  double score = kernel::missing<double>();
  double r = kernel::missing<double>();
  /// In samples. Positive: b's pattern lies at a higher index.
  int lag = 0;
  /// In cycles per sample. None for lagged Pearson correlation.
  std::optional<Interval> band;
};

struct LagScores {
  /// From the most negative lag on.
  std::vector<LagScore> by_lag;
  LagScore best;
  /// How many lines were pooled.
  double lines = 0;

  int reach() const { return static_cast<int>(by_lag.size() / 2); }
};

/// Whether a line is long enough for a band of frequencies to be scored. Shorter ones are compared
/// by lagged Pearson correlation.
bool has_bands(int length);
inline bool has_bands(const PairedLines& lines) {
  return !lines.broken && has_bands(lines.length());
}

/// At each lag from −`reach` to `reach`, which is less than the lines' length.
Task<LagScores> score_lags(Session& session, PairedLines lines, int reach);

/// Pearson's r from the sums of lines that are not transformed, in the order of LineSum.
double plain_correlation(const std::array<double, kernel::kPlainSums>& sums);

}  // namespace sounder
