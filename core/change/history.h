#pragma once

// One cell's history, and what is taken out of it before it is tested: its seasons, its spikes and
// its line.

#include <cstdint>

#include "core/kernel/shared.h"

namespace sounder::change {

/// The cosines and sines of the first six harmonics of the year, which fit any monthly climatology.
constexpr int kWaves = 12;

/// What all cells of a series share.
struct Frames {
  int count;
  /// Each frame's time in years since the first frame. The times may run backwards.
  const double* years;
  /// The usual time from one to the next.
  double step;
  /// As [frame][kWaves]; null if the series has no seasons.
  const double* waves;
};

/// Values that may be changed, `stride` apart.
struct History {
  Frames frames;
  double* values;
  std::int64_t stride;

  SOUNDER_SHARED double& operator[](int frame) const { return values[frame * stride]; }
  SOUNDER_SHARED bool has(int frame) const { return kernel::present((*this)[frame]); }
  /// The first frame from `frame` on that has a value, or the count of frames.
  SOUNDER_SHARED int next(int frame) const {
    while (frame < frames.count && !has(frame)) ++frame;
    return frame;
  }
};

/// A history's least-squares line.
struct HistoryLine {
  int samples = 0;
  /// The mean time, and the mean value.
  double centre = 0;
  double level = 0;
  double slope = 0;
  /// The sum of the squared times from the centre.
  double spread = 0;
  /// From the first sample to the last.
  double span = 0;

  SOUNDER_SHARED double at(double year) const { return level + slope * (year - centre); }
};

SOUNDER_SHARED HistoryLine line_of(const History& history) {
  HistoryLine line;
  const double* years = history.frames.years;
  const int first = history.next(0);
  for (int i = first; i < history.frames.count; i = history.next(i + 1)) {
    ++line.samples;
    line.centre += years[i];
    line.level += history[i];
    line.span = fabs(years[i] - years[first]);
  }
  line.centre /= line.samples;
  line.level /= line.samples;
  for (int i = first; i < history.frames.count; i = history.next(i + 1)) {
    line.spread += (years[i] - line.centre) * (years[i] - line.centre);
    line.slope += (years[i] - line.centre) * (history[i] - line.level);
  }
  line.slope /= line.spread;
  return line;
}

struct Seasons {
  double weights[kWaves] = {};
  /// How many of the waves the cell's dates can tell apart.
  int fitted = 0;

  SOUNDER_SHARED double at(const Frames& frames, int frame) const {
    double sum = 0;
    for (int k = 0; fitted > 0 && k < kWaves; ++k)
      sum += weights[k] * frames.waves[frame * kWaves + k];
    return sum;
  }
};

/// Fits the waves together with a line, so that they take up none of a trend; takes them from the
/// history, and adds them to `seasons`.
SOUNDER_SHARED void remove_seasons(const History& history, const HistoryLine& line,
                                   Seasons& seasons) {
  constexpr int kSamplesAHarmonic = 6;
  /// A wave is left out if less than this share of it is new.
  constexpr double kLeastNew = 0.01;
  const Frames& frames = history.frames;
  const int waves = 2 * (line.samples / kSamplesAHarmonic);
  const int terms = 2 + (waves < kWaves ? waves : kWaves);
  // The lower half of the normal equations. The values are their last row.
  double sums[kWaves + 3][kWaves + 3] = {};
  for (int i = history.next(0); i < frames.count; i = history.next(i + 1)) {
    double row[kWaves + 3] = {1, (frames.years[i] - line.centre) / line.span};
    for (int k = 2; k < terms; ++k) row[k] = frames.waves[i * kWaves + k - 2];
    row[terms] = history[i];
    for (int j = 0; j <= terms; ++j) {
      for (int k = 0; k <= j; ++k) sums[j][k] += row[j] * row[k];
    }
  }
  for (int k = 0; k < terms; ++k) {
    if (k >= 2 && sums[k][k] < kLeastNew * line.samples / 2) sums[k][k] = 0;
    for (int j = k + 1; sums[k][k] > 0 && j <= terms; ++j) {
      const double share = sums[j][k] / sums[k][k];
      for (int m = k + 1; m <= j; ++m) sums[j][m] -= share * sums[m][k];
    }
  }
  Seasons found;
  for (int k = terms - 1; k >= 2; --k) {
    if (sums[k][k] == 0) continue;
    double rest = sums[terms][k];
    for (int j = k + 1; j < terms; ++j) rest -= sums[j][k] * found.weights[j - 2];
    found.weights[k - 2] = rest / sums[k][k];
    seasons.weights[k - 2] += found.weights[k - 2];
    ++found.fitted;
  }
  if (found.fitted > seasons.fitted) seasons.fitted = found.fitted;
  for (int i = 0; i < frames.count; ++i) history[i] -= found.at(frames, i);
}

/// The deviation of the steps from one value to the next, of which a quarter may be wild (Huber).
SOUNDER_SHARED double usual_step(const History& history, int samples) {
  constexpr double kClip = 1.5 * 1.5;
  constexpr double kClippedVariance = 0.7785;
  constexpr int kRounds = 8;
  double variance = INFINITY;
  for (int round = 0; round < kRounds; ++round) {
    const double most = kClip * variance;
    double sum = 0;
    int before = history.next(0);
    for (int i = history.next(before + 1); i < history.frames.count; i = history.next(i + 1)) {
      const double square = (history[i] - history[before]) * (history[i] - history[before]);
      sum += square < most ? square : most;
      before = i;
    }
    variance = sum / (samples - 1) / kClippedVariance;
  }
  return sqrt(variance);
}

/// Makes those values missing that lie far from the median of the five round them, as clouds do. A
/// step stays. Says whether there were any.
SOUNDER_SHARED bool drop_spikes(const History& history, int samples) {
  constexpr int kLeastSamples = 12;
  constexpr double kFar = 3;
  if (samples < kLeastSamples) return false;
  const double reach = kFar * usual_step(history, samples);
  double window[5];
  int ahead = history.next(0);
  for (double& value : window) {
    value = history[ahead];
    ahead = history.next(ahead + 1);
  }
  bool found = false;
  for (int i = history.next(0), n = 0; i < history.frames.count; i = history.next(i + 1), ++n) {
    if (n > 2 && ahead < history.frames.count) {
      for (int k = 0; k < 4; ++k) window[k] = window[k + 1];
      window[4] = history[ahead];
      ahead = history.next(ahead + 1);
    }
    int above = 0;
    int below = 0;
    for (const double value : window) {
      above += value > history[i] + reach ? 1 : 0;
      below += value < history[i] - reach ? 1 : 0;
    }
    if (above < 3 && below < 3) continue;
    history[i] = kernel::missing<double>();
    found = true;
  }
  return found;
}

/// What `clean` has taken out.
struct Cleaned {
  Seasons seasons;
  HistoryLine line;
  /// Whether the values suffice to tell a trend from the seasons and from chance.
  bool can_be_tested = false;
  /// Whether nothing is left but rounding; and whether the line is level too.
  bool is_exact = false;
  bool is_constant = false;

  /// The degrees of freedom of what is left.
  SOUNDER_SHARED int freedom() const { return line.samples - 2 - seasons.fitted; }
};

/// Leaves what is neither seasons, spike nor line. `rounding` is that of the values' type.
SOUNDER_SHARED Cleaned clean(const History& history, double rounding) {
  constexpr double kLeastSeasonalYears = 1.5;
  constexpr int kLeastFreedom = 3;
  const Frames& frames = history.frames;
  Cleaned cleaned;
  const int first = history.next(0);
  if (history.next(first + 1) >= frames.count) return cleaned;
  // Subtract the first value, so that a constant history gives seasons of exactly 0.
  const double origin = history[first];
  double largest = 0;
  for (int i = first; i < frames.count; i = history.next(i + 1)) {
    largest = fabs(history[i]) > largest ? fabs(history[i]) : largest;
    history[i] -= origin;
  }
  HistoryLine& line = cleaned.line;
  line = line_of(history);
  const bool has_seasons = frames.waves != nullptr && line.span >= kLeastSeasonalYears;
  if (has_seasons) remove_seasons(history, line, cleaned.seasons);
  const bool had_spikes = drop_spikes(history, line.samples);
  if (had_spikes && has_seasons) remove_seasons(history, line_of(history), cleaned.seasons);
  if (had_spikes || has_seasons) line = line_of(history);
  double squares = 0;
  for (int i = history.next(0); i < frames.count; i = history.next(i + 1)) {
    history[i] -= line.at(frames.years[i]);
    squares += history[i] * history[i];
  }
  line.level += origin;
  cleaned.is_exact = sqrt(squares / line.samples) <= rounding * largest;
  cleaned.is_constant = cleaned.is_exact && fabs(line.slope) * line.span <= 4 * rounding * largest;
  cleaned.can_be_tested = cleaned.freedom() >= kLeastFreedom && !cleaned.is_constant &&
                          (has_seasons || frames.waves == nullptr);
  return cleaned;
}

}  // namespace sounder::change
