#include <functional>

#include "tests/compute/backend_test.h"

namespace sounder::test {
namespace {

constexpr double kGap = NAN;

struct Case {
  const char* text;
  std::function<double(double, double)> expected;
  double tolerance = 0;
};

/// Each case is written for present operands and finite results; the rules for the rest are here.
template <class T>
std::vector<double> expected_values(const Case& c, const std::vector<T>& a,
                                    const std::vector<T>& b) {
  std::vector<double> values;
  for (std::size_t i = 0; i < a.size(); ++i) {
    const T value = std::isnan(a[i]) || std::isnan(b[i]) ? kGap : c.expected(a[i], b[i]);
    values.push_back(std::isfinite(value) ? value : kGap);
  }
  return values;
}

TEST_P(BackendTest, EveryOperationMatchesTheStandardLibrary) {
  const std::vector<Case> cases{
      {"a + b", [](double a, double b) { return a + b; }},
      {"a - -b", [](double a, double b) { return a + b; }},
      {"a * b", [](double a, double b) { return a * b; }},
      {"a / floor(b)", [](double a, double b) { return a / std::floor(b); }},
      {"a % ceil(b)", [](double a, double b) { return std::fmod(a, std::ceil(b)); }},
      {"min(abs(a), round(b))",
       [](double a, double b) { return std::min(std::abs(a), std::round(b)); }},
      {"sqrt(max(a, b))", [](double a, double b) { return std::sqrt(std::max(a, b)); }},
      {"(a < b) + 2 * (a >= 1) + 4 * (floor(a) == floor(b)) + 8 * (floor(a) != 2) + 16 * !(b > 0)",
       [](double a, double b) {
         return (a < b) + 2 * (a >= 1) + 4 * (std::floor(a) == std::floor(b)) +
                8 * (std::floor(a) != 2) + 16 * (b <= 0);
       }},
      {"((a & b) + (a | 8) + (~a ^ (b | 0)) + (a << 40) + (b >> 1))",
       [](double a, double b) {
         const auto x = static_cast<Index>(a);
         const auto y = static_cast<Index>(b);
         return (x & y) + (x | 8) + (~x ^ y) + x * (Index{1} << 40) + (y >> 1);
       },
       1e-7},
      {"exp(a) + log(b) + log10(b)",
       [](double a, double b) { return std::exp(a) + std::log(b) + std::log10(b); }, 1e-5},
      {"pow(a, round(b))", [](double a, double b) { return std::pow(a, std::round(b)); }, 1e-5},
      {"sin(a) + cos(b) + atan2(a, b) + tan(a / 4)",
       [](double a, double b) {
         return std::sin(a) + std::cos(b) + std::atan2(a, b) + std::tan(a / 4);
       },
       1e-5},
      {"clamp(a, -1, 2) + mix(a, b, 0.25)",
       [](double a, double b) { return std::clamp(a, -1.0, 2.0) + std::lerp(a, b, 0.25); }, 1e-6},
  };
  const auto check = [&]<class T>(T) {
    const auto a = random_values<T>(3001, 1, -5, 5);
    const auto b = random_values<T>(3001, 2, -5, 5);
    const Dataset data = make_dataset({line_field("a", a), line_field("b", b)});
    for (const Case& c : cases) {
      EXPECT_TRUE(same_values(evaluate(c.text, data), expected_values(c, a, b), c.tolerance))
          << c.text << " in " << sizeof(T) << " bytes";
    }
  };
  check(float{});
  check(double{});
}

TEST_P(BackendTest, MultiplyAndAddRoundSeparately) {
  const auto a = random_values<float>(5000, 3, 0, 1, 0);
  const auto b = random_values<float>(5000, 4, 0, 1, 0);
  std::vector<double> expected;
  for (std::size_t i = 0; i < a.size(); ++i) {
    const volatile float product = a[i] * b[i];
    expected.push_back(product + a[i]);
  }
  EXPECT_TRUE(same_values(
      evaluate("a * b + a", make_dataset({line_field("a", a), line_field("b", b)})), expected));
}

TEST_P(BackendTest, MissingFollowsTheLanguagesRules) {
  const Dataset data = make_dataset({line_field<float>("a", {NAN, NAN, NAN, 0, 3}),
                                     line_field<float>("b", {0, 2, NAN, NAN, NAN})});
  EXPECT_TRUE(same_values(evaluate("a && b", data), {0, kGap, kGap, 0, kGap}));
  EXPECT_TRUE(same_values(evaluate("a || b", data), {kGap, 1, kGap, kGap, 1}));
  EXPECT_TRUE(same_values(evaluate("a ? 7 : b", data), {kGap, kGap, kGap, kGap, 7}));
  EXPECT_TRUE(same_values(evaluate("missing(a) ? b : a", data), {0, 2, kGap, 0, 3}));
  EXPECT_TRUE(same_values(evaluate("pow(a, 0)", data), {kGap, kGap, kGap, 1, 1}));
  // 1/0 is missing at once, and doesn't come back as 1/inf = 0.
  EXPECT_TRUE(same_values(evaluate("1 / (1 / a)", data), {kGap, kGap, kGap, kGap, 3}, 1e-7));
}

TEST_P(BackendTest, NumbersTakeThePrecisionOfTheFieldTheyMeet) {
  const Dataset data = make_dataset(
      {line_field<float>("f", {34.7F, 34.8F}), line_field<double>("d", {34.7F, 1e-60})});
  EXPECT_TRUE(same_values(evaluate("f > 34.7", data), {0, 1}));
  EXPECT_TRUE(same_values(evaluate("d > 34.7", data), {1, 0}));
  EXPECT_TRUE(same_values(evaluate("f + d * 0 > 34.7", data), {1, 1}));
  EXPECT_TRUE(same_values(evaluate("(d ? f : 0) > 34.7", data), {0, 1}));
  EXPECT_TRUE(same_values(evaluate("f < 1e300", data), {1, 1}));
  EXPECT_TRUE(same_values(evaluate("f > 0 ? 1e300 : f", data), {kGap, kGap}));
}

TEST_P(BackendTest, Sigma0MatchesTheUnescoCheckValues) {
  const Dataset data =
      make_dataset({line_field<double>("s", {0, 35, 35}), line_field<double>("t", {5, 5, 25})});
  EXPECT_TRUE(same_values(evaluate("sigma0(s, t)", data), {-0.03325, 27.67547, 23.34306}, 5e-6));
}

TEST_P(BackendTest, ReductionsSeeOnlyActiveCells) {
  const Dataset data = make_dataset({line_field<float>("a", {1, 3, NAN, 5, 100})});
  const auto where_small = [&](const char* text) {
    return evaluate(parse_expression(text, data), parse_expression("a < 50", data));
  };
  EXPECT_TRUE(same_values(where_small("norm(a)"), {0, 0.5, kGap, 1, kGap}));
  EXPECT_TRUE(same_values(where_small("a - mean(a)"), {-2, 0, kGap, 2, kGap}));
  EXPECT_TRUE(same_values(evaluate("sum(a - min(a)) + count(a)", data), {109}));
  EXPECT_TRUE(same_values(evaluate("norm(a * 0)", data), {0, 0, kGap, 0, 0}));
}

TEST_P(BackendTest, FieldsRepeatAlongAxesTheyLackInAnyStoredOrder) {
  const AxisPtr z = make_axis("depth", 5, Role::z, {0, 10, 20, 50, 100});
  const AxisPtr y = make_axis("lat", 37, Role::y);
  const AxisPtr x = make_axis("lon", 29, Role::x);
  const auto volume = random_values<double>(5 * 37 * 29, 5, 0, 1);
  const auto turned = random_values<float>(29 * 37, 6, 0, 1);
  const auto section = random_values<float>(5 * 29, 7, 0, 1);
  const Dataset data =
      make_dataset({memory_field({"v", {{z, y, x}}}, volume), memory_field({"t", {{x, y}}}, turned),
                    memory_field({"s", {{z, x}}}, section)});
  const Expr expr = parse_expression("v + t + s + z + j + v[:, :, 1]", data);
  // The whole first, so that the cuts find their values inside larger boxes.
  for (const Box& box : {Box{{0, 5}, {0, 37}, {0, 29}}, Box{{1, 3}, {3, 30}, {5, 21}},
                         Box{{3, 1}, {0, 37}, {0, 29}}, Box{{0, 5}, {7, 1}, {28, 1}}}) {
    std::vector<double> expected;
    for (Index k = box[0].begin; k < box[0].end(); ++k) {
      for (Index j = box[1].begin; j < box[1].end(); ++j) {
        for (Index i = box[2].begin; i < box[2].end(); ++i) {
          expected.push_back(volume[(k * 37 + j) * 29 + i] + turned[i * 37 + j] +
                             section[k * 29 + i] + z->value(k) + static_cast<double>(j) +
                             volume[(37 + j) * 29 + i]);
        }
      }
    }
    const Scope scope{{"depth", box[0]}, {"lat", box[1]}, {"lon", box[2]}};
    EXPECT_TRUE(same_values(evaluate(expr, nullptr, scope), expected));
  }
}

/// A random expression beside its values, worked out cell by cell.
struct Term {
  std::string text;
  std::vector<float> values;
};

Term random_term(std::mt19937& random, const std::vector<Term>& leaves, int depth) {
  if (depth == 0) return leaves[random() % leaves.size()];
  const Term a = random_term(random, leaves, depth - 1);
  const Term b = random_term(random, leaves, static_cast<int>(random() % depth));
  const Term& c = leaves[random() % leaves.size()];
  const std::size_t op = random() % 5;
  Term term{op < 4 ? "(" + a.text + "+-*/"[op] + b.text + ")"
                   : "(" + a.text + "<" + b.text + "?" + c.text + ":" + b.text + ")"};
  for (std::size_t i = 0; i < a.values.size(); ++i) {
    const float p = a.values[i];
    const float q = b.values[i];
    const float chosen = std::isnan(p) || std::isnan(q) ? NAN : (p < q ? c.values[i] : q);
    const float value = std::array{p + q, p - q, p * q, p / q, chosen}[op];
    term.values.push_back(std::isfinite(value) ? value : NAN);
  }
  return term;
}

TEST_P(BackendTest, RandomExpressionsEqualANaiveEvaluation) {
  std::vector<Term> leaves;
  std::vector<FieldPtr> fields;
  for (const char* name : {"a", "b", "c"}) {
    leaves.push_back({name, random_values<float>(1500, name[0], -3, 3, 0.03)});
    fields.push_back(line_field(name, leaves.back().values));
  }
  const Dataset data = make_dataset(fields);
  std::mt19937 random(11);
  for (int trial = 0; trial < 12; ++trial) {
    const Term term = random_term(random, leaves, 5);
    EXPECT_TRUE(same_values(evaluate(term.text, data), {term.values.begin(), term.values.end()}))
        << term.text;
  }
}

}  // namespace
}  // namespace sounder::test
