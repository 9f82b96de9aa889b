#pragma once

// Tests of a cleaned history against autocorrelated noise, in which each value keeps a share rho of
// the value one usual step before. A short series says little about rho, so the tests weigh all
// values of rho by their restricted likelihood. The constants of `trend_error` and `largest_break`
// were set on simulated noise; tests/calls/test_trends.py checks the rates that they give.

#include "core/change/history.h"

namespace sounder::change {

/// A whitened sample: the sample less what the previous one predicts, divided by the standard
/// deviation of the remaining noise.
struct Whitened {
  int frame;
  /// `kept` is the share of the previous sample that is subtracted, and `gain` scales the
  /// difference.
  double kept;
  double gain;
  double log_gain;
  /// The constant 1, the time and the value, each whitened in this way.
  double one;
  double time;
  double value;
};

template <class Visit>
SOUNDER_SHARED void for_each_whitened(const History& history, double centre, double rho,
                                      Visit visit) {
  const Frames& frames = history.frames;
  const double quarters_a_year = 4 / frames.step;
  Whitened own{0, 0, 1, 0, 0, 0, 0};
  std::int64_t known_gap = 0;
  for (int i = history.next(0), before = i; i < frames.count; before = i, i = history.next(i + 1)) {
    // Gaps are rounded to quarters of a step, so that all months are equally long. The least gap is
    // one quarter, so that no two samples coincide.
    const double quarters = fabs(frames.years[i] - frames.years[before]) * quarters_a_year;
    const auto gap = static_cast<std::int64_t>(quarters < 1 ? 1 : quarters + 0.5);
    if (i != before && gap != known_gap) {
      known_gap = gap;
      own.kept = pow(fabs(rho), static_cast<double>(gap) / 4);
      if (rho < 0 && (gap + 1) / 4 % 2 == 1) own.kept = -own.kept;
      own.gain = 1 / sqrt(1 - own.kept * own.kept);
      own.log_gain = log(own.gain);
    }
    own.frame = i;
    own.one = own.gain * (1 - own.kept);
    own.time = own.gain * (frames.years[i] - centre - own.kept * (frames.years[before] - centre));
    own.value = own.gain * (history[i] - own.kept * history[before]);
    visit(own);
  }
}

/// The products of a whitened series with the constant, the time and the value.
struct Products {
  double one = 0;
  double time = 0;
  double value = 0;

  SOUNDER_SHARED void add(double factor, const Whitened& own) {
    one += factor * own.one;
    time += factor * own.time;
    value += factor * own.value;
  }
};

/// The line that fits a history best for one rho.
struct NoiseFit {
  Products of_one;
  Products of_time;
  double determinant = 0;
  /// The sum of the squared residuals.
  double squares = 0;
  double log_likelihood = 0;
  /// The variance of the least-squares slope, for noise of variance 1.
  double slope_variance = 0;

  SOUNDER_SHARED NoiseFit(const History& history, const HistoryLine& line, double rho) {
    double earlier = 0;
    for_each_whitened(history, line.centre, rho, [&](const Whitened& own) {
      of_one.add(own.one, own);
      of_time.add(own.time, own);
      squares += own.value * own.value;
      log_likelihood += own.log_gain;
      const double time = history.frames.years[own.frame] - line.centre;
      slope_variance += time * (time + 2 * own.kept * earlier);
      earlier = own.kept * earlier + time;
    });
    slope_variance /= line.spread * line.spread;
    determinant = of_one.one * of_time.time - of_one.time * of_one.time;
    squares -= explained(values(), values());
    log_likelihood -= (log(determinant) + (line.samples - 2) * log(squares)) / 2;
  }

  SOUNDER_SHARED Products values() const { return {of_one.value, of_time.value}; }
  /// The level and the slope that fit a series with these products.
  SOUNDER_SHARED Products line_for(const Products& own) const {
    return {(of_time.time * own.one - of_one.time * own.time) / determinant,
            (of_one.one * own.time - of_one.time * own.one) / determinant};
  }
  /// The part of the product of two series that is due to their lines.
  SOUNDER_SHARED double explained(const Products& a, const Products& b) const {
    const Products line = line_for(a);
    return line.one * b.one + line.time * b.time;
  }
};

/// A sum of weights that are given by their logarithms, with the moments of a number under them.
struct LogWeights {
  double highest = -INFINITY;
  double total = 0;
  double sum = 0;
  double squares = 0;

  /// Adds a weight, and returns whether it is still large enough to matter beside the highest.
  SOUNDER_SHARED bool add(double log_weight, double number = 0) {
    constexpr double kNegligible = 6;
    const double factor = exp(-fabs(log_weight - highest));
    const double earlier = log_weight > highest ? factor : 1;
    const double own = log_weight > highest ? 1 : factor;
    total = earlier * total + own;
    sum = earlier * sum + own * number;
    squares = earlier * squares + own * number * number;
    highest = log_weight > highest ? log_weight : highest;
    return log_weight > highest - kNegligible;
  }
  SOUNDER_SHARED double log_total() const { return highest + log(total); }
};

/// Calls `weigh` with values of rho that are evenly spaced in atanh(rho). It goes outwards from a
/// likely value in both directions, until `weigh` returns false.
template <class Weigh>
SOUNDER_SHARED void for_each_rho(const History& history, int samples, Weigh weigh) {
  constexpr double kLeast = -1.5;
  constexpr double kMost = 3.5;
  double products = 0;
  double squares = 0;
  for (int i = history.next(0), before = i; i < history.frames.count; i = history.next(i + 1)) {
    products += i != before ? history[i] * history[before] : 0;
    squares += history[i] * history[i];
    before = i;
  }
  const double likely = fmin(fmax(products / squares, -0.8), 0.99);
  const double spacing = fmin(0.35, 1.3 / sqrt(samples * (1 - likely * likely)));
  const double start = atanh(likely);
  for (int n = 0; start + n * spacing < kMost && weigh(tanh(start + n * spacing));) ++n;
  for (int n = 1; start - n * spacing > kLeast && weigh(tanh(start - n * spacing));) ++n;
}

/// Student's distribution of a slope's error.
struct SlopeError {
  double scale;
  double freedom;

  /// Two-sided. This and its inverse go by Wallace's (1959) normal approximation.
  SOUNDER_SHARED double p(double slope) const {
    const double t = slope == 0 ? 0 : slope / scale;
    return erfc(shrinkage() * sqrt(freedom * log1p(t * t / freedom) / 2));
  }
  /// Half of the 95% interval.
  SOUNDER_SHARED double margin() const {
    const double z = 1.959963984540054 / shrinkage();
    return scale * sqrt(freedom * expm1(z * z / freedom));
  }
  SOUNDER_SHARED double shrinkage() const { return (8 * freedom + 1) / (8 * freedom + 3); }
};

/// The error of the Theil-Sen slope. For each rho the error has a Student's distribution. Their
/// mixture is approximated by the single one whose log variance has the same mean and a similar
/// spread.
SOUNDER_SHARED SlopeError trend_error(const History& history, const Cleaned& cleaned) {
  /// The variance of the Theil-Sen slope over that of the least-squares slope, in normal noise.
  constexpr double kTheilSen = 1.05;
  constexpr double kPriorPower = 1.1;
  /// The share of the uncertainty about rho that is counted. Counting all of it would call too few
  /// cells significant.
  constexpr double kDoubt = 0.45;
  const double freedom = cleaned.freedom();
  if (cleaned.is_exact) return {0, freedom};
  LogWeights weights;
  for_each_rho(history, cleaned.line.samples, [&](double rho) {
    const NoiseFit fit(history, cleaned.line, rho);
    return weights.add(fit.log_likelihood + kPriorPower * log(1 - rho * rho),
                       log(fit.squares / freedom * fit.slope_variance));
  });
  const double mean = weights.sum / weights.total;
  const double left =
      1 + 2 / (kDoubt * (weights.squares / weights.total - mean * mean) + 2 / (freedom - 1));
  return {sqrt(kTheilSen * exp(mean + 1 / freedom - 1 / left)), left};
}

/// A step up by 1 from a sample on, whitened.
struct TrialStep {
  int frame = 0;
  Products products;
  /// Its products with itself and with the values, beyond what a line explains.
  double square = 0;
  double with_values = 0;
  /// Its size by plain least squares, which goes by the levels on either side.
  double shift = 0;

  SOUNDER_SHARED double size() const { return with_values / square; }
  /// Whether the change of level persists. With strong autocorrelation `size` measures little more
  /// than one jump, which may be brief, as at a harvest.
  SOUNDER_SHARED bool lasts() const { return shift / size() > 0.5; }
};

/// Visits the trial steps that have a twentieth of the samples on each side, and at least two.
template <class Visit>
SOUNDER_SHARED void for_each_step(const History& history, const HistoryLine& line, double rho,
                                  const NoiseFit& fit, Visit visit) {
  const int margin = line.samples < 40 ? 2 : line.samples / 20;
  Products later = fit.of_one;
  int before = 0;
  // Sums over the samples before the step. Over all samples, both sums are 0.
  double times = 0;
  double values = 0;
  for_each_whitened(history, line.centre, rho, [&](const Whitened& own) {
    later.add(-own.one, own);
    if (before >= margin && before <= line.samples - margin) {
      TrialStep step{own.frame, later};
      step.products.add(own.gain, own);
      step.square = own.gain * own.gain + later.one - fit.explained(step.products, step.products);
      step.with_values = step.products.value - fit.explained(step.products, fit.values());
      const double share = static_cast<double>(before) / line.samples;
      step.shift = -values / (before * (1 - share) - times * times / line.spread);
      visit(step);
    }
    ++before;
    times += history.frames.years[own.frame] - line.centre;
    values += history[own.frame];
  });
}

/// The chance that noise passes `score` deviations at any of the steps, from how far each differs
/// from the last (Siegmund, 1985).
SOUNDER_SHARED double chance_of_break(const History& history, const HistoryLine& line, double rho,
                                      const NoiseFit& fit, double score) {
  if (!(score > 1)) return 1;
  const auto density = [](double z) { return 0.3989422804014327 * exp(-z * z / 2); };
  const auto tail = [](double z) { return erfc(z / sqrt(2.0)) / 2; };
  double turns = 0;
  TrialStep last;
  for_each_step(history, line, rho, fit, [&](const TrialStep& step) {
    if (last.square > 0) {
      const double product = step.products.one - fit.explained(last.products, step.products);
      const double angle = acos(fmin(product / sqrt(last.square * step.square), 1 - 1e-12));
      const double half = score * angle / 2;
      const double beyond = tail(half);
      turns += angle * angle * (0.5 - beyond) / half / (half * (1 - beyond) + density(half));
    }
    last = step;
  });
  return -expm1(-2 * tail(score) - score * density(score) * turns);
}

struct Break {
  /// The first frame after the break.
  int frame;
  double size;
  double p;
  /// What the line of the cleaned history becomes, before the break.
  Products line;
};

/// The score is that of the ratio of the likelihoods with the best step and with none.
SOUNDER_SHARED Break largest_break(const History& history, const Cleaned& cleaned) {
  const HistoryLine& line = cleaned.line;
  LogWeights without;
  LogWeights with;
  TrialStep best;
  double best_rho = 0;
  double highest = -INFINITY;
  for_each_rho(history, line.samples, [&](double rho) {
    const NoiseFit fit(history, line, rho);
    TrialStep own;
    double gain = 0;
    for_each_step(history, line, rho, fit, [&](const TrialStep& step) {
      if (!(step.with_values * step.with_values > gain * step.square) || !step.lasts()) return;
      gain = step.with_values * step.size();
      own = step;
    });
    const double freedom = fmax(1.0, line.samples - 5 - 0.4 * cleaned.seasons.fitted - 1.5 * rho);
    const double plain = fit.log_likelihood + log(1 - rho * rho) / 2;
    const double stepped = plain - freedom / 2 * log(fmax(1 - gain / fit.squares, 1e-12));
    if (gain > 0 && stepped > highest) {
      highest = stepped;
      best = own;
      best_rho = rho;
    }
    const bool matters = without.add(plain);
    return with.add(stepped) || matters;
  });
  const NoiseFit fit(history, line, best_rho);
  const double score = sqrt(2 * (with.log_total() - without.log_total()));
  const Products rest{fit.of_one.value - best.size() * best.products.one,
                      fit.of_time.value - best.size() * best.products.time};
  return {best.frame, best.size(), chance_of_break(history, line, best_rho, fit, score),
          fit.line_for(rest)};
}

}  // namespace sounder::change
