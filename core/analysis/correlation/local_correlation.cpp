#include "core/analysis/correlation/local_correlation.h"

#include <algorithm>
#include <cmath>

#include "core/analysis/correlation/lag_scores.h"

namespace sounder {
namespace {

/// σ of the local sums: in periods, or in samples where there are no frequencies.
constexpr double kPeriods = 3;
constexpr double kSamples = 1.5;

using Sums = std::array<double, kernel::kPlainSums>;

/// Gaussian sums round each position of one row. A wide one is taken over short runs of positions,
/// which bounds the work for each.
std::vector<Sums> local_sums(const LineSums& sums, int row, int length, double sigma) {
  const int run = std::max(1, static_cast<int>(sigma / 32));
  std::vector<Sums> runs((length + run - 1) / run);
  for (int s = 0; s < sums.sums; ++s) {
    const double* values = sums.of(row, static_cast<LineSum>(s));
    for (int x = 0; x < length; ++x) runs[x / run].at(s) += values[x];
  }
  const int reach = static_cast<int>(std::ceil(4 * sigma)) + run;
  std::vector<double> weights(2 * reach + 1);
  for (int i = 0; i <= 2 * reach; ++i) {
    weights[i] = std::exp(-std::pow((i - reach + (run - 1) / 2.0) / sigma, 2) / 2);
  }
  std::vector<Sums> local(length);
  for (int x = 0; x < length; ++x) {
    const int end = std::min<int>(std::ssize(runs), (x + reach) / run + 1);
    for (int n = (std::max(0, x - reach) + run - 1) / run; n < end; ++n) {
      const double weight = weights[n * run - x + reach];
      for (int s = 0; s < kernel::kPlainSums; ++s) local[x][s] += weight * runs[n][s];
    }
  }
  return local;
}

double band_correlation(const Sums& sums) {
  return kernel::finite_or_missing(sums[0] / std::sqrt(sums[1]) / std::sqrt(sums[2]));
}

}  // namespace

Task<LocalCorrelation> local_correlation(Session& session, PairedLines lines, int lag, int reach) {
  const int length = lines.length();
  LocalCorrelation picture{.by_frequency = has_bands(lines)};
  LineSums sums;
  if (picture.by_frequency) {
    sums = co_await band_sums(session, lines, lag);
    picture.rows = frequencies_for(length);
  } else {
    sums = co_await plain_sums(session, lines, reach);
    for (int own = -reach; own <= reach; ++own) picture.rows.push_back(own);
  }
  picture.r.resize(Index{sums.rows} * length, kernel::missing<float>());
  for (int row = 0; row < sums.rows; ++row) {
    const double sigma = picture.by_frequency ? kPeriods / picture.rows[row] : kSamples;
    const std::vector<Sums> local = local_sums(sums, row, length, sigma);
    for (int x = 0; x < length; ++x) {
      if (sums.of(row, LineSum::count)[x] == 0) continue;
      picture.r[Index{row} * length + x] = static_cast<float>(
          picture.by_frequency ? band_correlation(local[x]) : plain_correlation(local[x]));
    }
    co_await session.pause();
  }
  co_return picture;
}

}  // namespace sounder
