#include "core/change/composite.h"
#include "core/change/dates.h"
#include "core/change/trends.h"
#include "core/io/time/time_axis.h"
#include "tests/compute/backend_test.h"

namespace sounder::test {
namespace {

using change::Preparation;
using testing::ElementsAre;

AxisPtr days(const std::vector<double>& since_1970) {
  std::vector<double> instants = since_1970;
  for (double& instant : instants) instant *= kSecondsPerDay;
  return std::make_shared<Axis>(dated_axis(instants));
}

/// The slope and p, by the textbook's formulas.
std::pair<double, double> reference_trend(const std::vector<Point>& samples) {
  if (samples.size() < 2) return {NAN, NAN};
  std::vector<double> slopes;
  std::map<double, double> ties;
  double s = 0;
  for (std::size_t j = 0; j < samples.size(); ++j) {
    ++ties[samples[j].y];
    for (std::size_t i = 0; i < j; ++i) {
      slopes.push_back((samples[j].y - samples[i].y) / (samples[j].x - samples[i].x));
      s += slopes.back() > 0 ? 1 : slopes.back() < 0 ? -1 : 0;
    }
  }
  std::sort(slopes.begin(), slopes.end());
  const auto spread = [](double n) { return n * (n - 1) * (2 * n + 5) / 18; };
  double variance = spread(static_cast<double>(samples.size()));
  for (const auto& [value, count] : ties) variance -= spread(count);
  const double z = s == 0 ? 0 : (std::abs(s) - 1) / std::sqrt(variance);
  return {(slopes[(slopes.size() - 1) / 2] + slopes[slopes.size() / 2]) / 2,
          std::erfc(z / std::sqrt(2.0))};
}

TEST_P(BackendTest, TrendsOnUnevenDatesWithTiesAndGapsAreTheTextbooks) {
  constexpr int kCells = 40;
  for (const int frames : {2, 3, 4, 9, 32, 65, 150}) {
    SCOPED_TRACE(frames);
    std::vector<double> dates = random_values<double>(frames, frames, 5, 400, 0);
    for (int t = 1; t < frames; ++t) dates[t] += dates[t - 1];
    // Time is the last axis, and the cells have more and more ties.
    std::vector<double> values = random_values<double>(kCells * frames, frames, -20, 20, 0.2);
    std::vector<double> slopes, p;
    for (int cell = 0; cell < kCells; ++cell) {
      std::vector<Point> samples;
      for (int t = 0; t < frames; ++t) {
        double& value = values[cell * frames + t];
        value = std::round((value + (cell % 3 - 1) * t / 4.0) / (1 + cell * cell / 16.0));
        if (!std::isnan(value)) samples.push_back({dates[t] / 365.25, value});
      }
      std::tie(slopes.emplace_back(), p.emplace_back()) = reference_trend(samples);
    }
    const FieldInfo info{"v", {{make_axis("x", kCells, Role::x), days(dates)}}};
    for (const FieldPtr& field :
         {memory_field(info, values),
          memory_field(info, std::vector<float>(values.begin(), values.end()))}) {
      const change::TrendFields trend =
          change::trend_fields({"v", load(field)}, change::TrendTest::mann_kendall);
      EXPECT_TRUE(same_values(evaluate(load(trend.slope)), slopes,
                              field->precision() == Precision::f32 ? 1e-6 : 1e-12));
      EXPECT_TRUE(same_values(evaluate(load(trend.p)), p, 1e-14));
      EXPECT_EQ(trend.slope->info().units, "1/year");
    }
  }
}

/// The median of all slopes, each rounded as the field's type has it.
template <class T>
double listed_median(const T* history, const std::vector<double>& years) {
  std::vector<T> slopes;
  for (std::size_t j = 0; j < years.size(); ++j) {
    for (std::size_t i = 0; i < j; ++i) {
      if (std::isnan(history[i]) || std::isnan(history[j])) continue;
      slopes.push_back((history[j] - history[i]) / static_cast<T>(years[j] - years[i]));
    }
  }
  std::ranges::sort(slopes);
  return (double{slopes[(slopes.size() - 1) / 2]} + slopes[slopes.size() / 2]) / 2;
}

TEST_P(BackendTest, TrendsOfLongAwkwardHistoriesAreExactlyTheMedianOfAllSlopes) {
  using History = std::function<double(double, double)>;  // of time and noise
  const std::vector<History> kinds{
      [](double, double noise) { return noise; },
      [](double t, double noise) { return 290 - t / 500 + noise / 100; },
      [](double t, double) { return 0.1 * t; },
      [](double t, double noise) { return std::round(t / 3 + noise); },
      [](double t, double noise) { return noise < 0 ? 0 : noise * t; },
      [](double t, double noise) { return noise > 0.8 ? 1e9 * noise : 1e-9 * t * noise; },
      [](double t, double noise) { return 1e-38 * (noise + t / 100); },
      [](double t, double noise) { return 1e30 * (noise - t / 100); },
      [](double t, double noise) { return (t > 30 ? 1 : 0) + (noise > 0.9 ? NAN : 0); },
      [](double, double) { return 7; }};
  const Index cells = 3 * std::ssize(kinds);
  for (const int frames : {24, 61, 142}) {
    std::vector<double> years(frames);
    for (int t = 0; t < frames; ++t) years[t] = frames == 61 ? -t * (1 + t / 7.0) : t;
    const FieldInfo info{
        "v", {{make_axis("x", cells, Role::x), make_axis("t", frames, Role::time, years)}}};
    std::vector<double> values = random_values<double>(cells * frames, frames, -1, 1, 0);
    for (Index n = 0; n < cells * frames; ++n)
      values[n] = kinds[n / frames / 3](std::abs(years[n % frames]), values[n]);
    const auto check = [&]<class T>(const std::vector<T>& stored) {
      std::vector<double> right(cells);
      for (Index cell = 0; cell < cells; ++cell)
        right[cell] = listed_median(&stored[cell * frames], years);
      const auto trend = change::trend_fields({"v", load(memory_field(info, stored))},
                                              change::TrendTest::mann_kendall);
      EXPECT_TRUE(same_values(evaluate(load(trend.slope)), right)) << frames;
    };
    check(values);
    check(std::vector<float>(values.begin(), values.end()));
  }
}

TEST_P(BackendTest, TrendsAndBreaksAllowForSeasonsAndNoise) {
  constexpr int kFrames = 120;
  constexpr int kCells = 1500;
  std::vector<double> dates(kFrames);
  // Noise with a deviation of 0.058. Every other cell steps up after six years.
  std::vector<float> values = random_values<float>(kFrames * kCells, 1, -0.1, 0.1, 0.05);
  for (int t = 0; t < kFrames; ++t) {
    const double years = (t + 0.5) / 12;
    dates[t] = 365.25 * years;
    for (int cell = 0; cell < kCells; ++cell) {
      values[t * kCells + cell] += static_cast<float>(std::cos(2 * M_PI * years) + 0.03 * years +
                                                      (cell % 2 == 1 && years > 6 ? 1 : 0));
    }
  }
  const change::Series series{
      "v", load(memory_field({"v", {{days(dates), make_axis("x", kCells, Role::x)}}}, values))};
  const change::TrendFields trend = change::trend_fields(series, change::TrendTest::adjusted);
  const change::BreakFields breaks = change::break_fields(series);
  const auto of = [&](const FieldPtr& field) { return evaluate(load(field)); };
  const std::array results{of(trend.low),   of(trend.high),    of(trend.discovered),
                           of(breaks.year), of(breaks.change), of(breaks.p)};
  const auto& [low, high, discovered, year, size, p] = results;
  const std::vector<double> fit = of(breaks.fit);
  int covered = 0;
  int by_chance = 0;
  for (int cell = 0; cell < kCells; cell += 2) {
    covered += low[cell] < 0.03 && 0.03 < high[cell] ? 1 : 0;
    by_chance += p[cell] < 0.05 ? 1 : 0;
    ASSERT_EQ(discovered[cell], 1);
    ASSERT_NEAR(year[cell + 1], 1976, 0.15);
    ASSERT_NEAR(size[cell + 1], 1, 0.25);
    ASSERT_LT(p[cell + 1], 1e-6);
    ASSERT_NEAR(fit[89 * kCells + cell + 1], std::cos(2 * M_PI * 89.5 / 12) + 0.03 * 89.5 / 12 + 1,
                0.25);
  }
  EXPECT_NEAR(covered, 0.95 * kCells / 2, 20);
  EXPECT_NEAR(by_chance, 0.05 * kCells / 2, 20);
}

TEST_P(BackendTest, CompositesSkipMissingValuesAndKeepEmptyYears) {
  // 1970: January, July and December. 1971: January. 1973: December.
  const AxisPtr time = days({10, 190, 350, 375, 1440});
  const FieldPtr field = memory_field({"v", {{time, make_axis("x", 2, Role::x)}}},
                                      std::vector<float>{1, NAN, 8, 4, 3, 6, 5, NAN, 7, 2});
  const auto composite = [&](const Preparation& how, const std::vector<std::string>& labels) {
    const change::Periods periods = periods_of(*time, {0, 5}, how);
    EXPECT_EQ(periods.axis.labels, labels);
    return evaluate(load(change::composite_field(
        {"v", load(field)}, "c", std::make_shared<Axis>(periods.axis), periods, how.summary)));
  };
  const std::vector<std::string> years{"1970", "1971", "1972", "1973"};
  Preparation how{.period = Preparation::Period::year};
  EXPECT_TRUE(same_values(composite(how, years), {4, 5, 5, NAN, NAN, NAN, 7, 2}));
  how.summary = Preparation::Summary::maximum;
  EXPECT_TRUE(same_values(composite(how, years), {8, 6, 5, NAN, NAN, NAN, 7, 2}));
  how.first_month = 12;
  how.last_month = 2;
  EXPECT_TRUE(
      same_values(composite(how, {"1969/1970", "1970/1971", "1971/1972", "1972/1973", "1973/1974"}),
                  {1, NAN, 5, 6, NAN, NAN, NAN, NAN, 7, 2}));
}

TEST(Periods, DecemberBelongsToTheWinterThatFollows) {
  const change::Periods periods = periods_of(*days({160, 350, 375, 500}), {0, 4},
                                             Preparation{.period = Preparation::Period::season});
  EXPECT_THAT(periods.axis.labels, ElementsAre("1970 JJA", "1970 SON", "1971 DJF", "1971 MAM"));
  EXPECT_THAT(periods.frames, ElementsAre(Range{0, 1}, Range{}, Range{1, 2}, Range{3, 1}));
}

std::vector<Index> frames_in_each_year(const std::vector<double>& dates) {
  std::vector<Index> counts;
  const Preparation yearly{.period = Preparation::Period::year};
  for (const Range& range : periods_of(*days(dates), {0, std::ssize(dates)}, yearly).frames)
    counts.push_back(range.count);
  return counts;
}

std::vector<double> every(double step, double first, double last) {
  std::vector<double> dates;
  for (int n = 0; first + n * step <= last; ++n) dates.push_back(first + n * step);
  return dates;
}

TEST(Periods, AYearThatTheSeriesCutsShortHasNoFrames) {
  EXPECT_THAT(frames_in_each_year(every(30.4, 289, 1090)), ElementsAre(0, 12, 12));
  EXPECT_THAT(frames_in_each_year(every(1, 0, 729)), ElementsAre(365, 365));
  EXPECT_THAT(frames_in_each_year(every(1, 1, 1094)), ElementsAre(0, 365, 0));
  EXPECT_THAT(frames_in_each_year(every(16, 12, 725)), ElementsAre(23, 22));
  std::vector<double> backwards = every(30.4, 15, 800);
  std::ranges::reverse(backwards);
  EXPECT_THAT(frames_in_each_year(backwards), ElementsAre(12, 12, 0));
  // Summers alone, all alike.
  EXPECT_THAT(frames_in_each_year({160, 176, 192, 525, 541, 557, 890, 906, 922}),
              ElementsAre(3, 3, 3));
  EXPECT_THROW(frames_in_each_year(every(1, 100, 200)), UsageError);
}

TEST_P(BackendTest, CompositesWeighMonthsByLengthAndTakeDirectionsRoundTheCompass) {
  const AxisPtr time = days({14, 45, 73});
  const Preparation how{.period = Preparation::Period::year, .last_month = 2};
  const change::Periods periods = periods_of(*time, {0, 3}, how);
  const auto mean = [&](const char* standard_name) {
    const FieldPtr field = memory_field(
        {.name = "v", .grid = {{time}}, .attributes = {{"standard_name", standard_name}}},
        std::vector<double>{0, 270, 99});
    return evaluate(load(change::composite_field(
        {"v", load(field)}, "c", std::make_shared<Axis>(periods.axis), periods, how.summary)));
  };
  EXPECT_TRUE(same_values(mean("wind_speed"), {270.0 * 28 / 59}, 1e-12));
  EXPECT_TRUE(
      same_values(mean("wind_from_direction"), {360 - std::atan2(28, 31) * 180 / M_PI}, 1e-12));
}

}  // namespace
}  // namespace sounder::test
