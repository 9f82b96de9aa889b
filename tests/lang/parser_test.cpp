#include "core/lang/parser.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "core/lang/lexer.h"
#include "tests/support/fields.h"

namespace sounder::test {
namespace {

using testing::HasSubstr;

const Dataset& ocean() {
  static const Dataset data = [] {
    const AxisPtr depth = make_axis("depth", 2, Role::z);
    const AxisPtr rho = make_axis("xi_rho", 3, Role::x);
    const AxisPtr u = make_axis("xi_u", 2, Role::x);
    return make_dataset({memory_field({"TEMP", {{depth, rho}}}, std::vector<float>(6)),
                         memory_field({"sea/u-1", {{depth, u}}}, std::vector<float>(4))});
  }();
  return data;
}

double value_of(const std::string& text) { return parse_expression(text, ocean())->number; }

std::string error_of(const std::string& text) {
  try {
    parse_expression(text, ocean());
  } catch (const UsageError& error) {
    return error.what();
  }
  return "no error";
}

TEST(Parser, HasTheOperatorsAndPrecedenceOfC) {
  EXPECT_EQ(value_of("1 + 2 * 3 - 8 / 4 / 2"), 6);
  EXPECT_EQ(value_of("1/2"), 0.5);
  EXPECT_EQ(value_of("-7 % 4"), -3);
  EXPECT_EQ(value_of("1 << 2 + 1"), 8);
  EXPECT_EQ(value_of("6 & (3 == 3)"), 0);
  EXPECT_EQ(value_of("1 | 0x2 ^ 3 & 5"), 3);
  EXPECT_EQ(value_of("1 || 0 && 0"), 1);

  EXPECT_EQ(value_of("0 ? 1 : false ? 2 : 3"), 3);
  EXPECT_EQ(value_of("-~0x0f + .5e1 + 2.f /* and */ + !0 // the end"), 24);
}

TEST(Parser, ReadsComparisonsPowersAndWordsAsPythonDoes) {
  for (const auto& [text, value] :
       std::vector<std::pair<const char*, double>>{{"3 > 2 > 1", 1},
                                                   {"1 < 5 < 3", 0},
                                                   {"1 < 2 <= 2 < 3", 1},
                                                   {"2 == 2 == 2", 1},
                                                   {"0 < 1 + 1 != 1", 1},
                                                   {"(3 > 2) > 1", 0},
                                                   {"-2 ** 2", -4},
                                                   {"2 ** 3 ** 2", 512},
                                                   {"2 ** -1 * 4", 2},
                                                   {"3 * 2 ** 2", 12},
                                                   {"1 or 0 and 0", 1},
                                                   {"not 1 > 2", 1},
                                                   {"not 0 and 0", 0},
                                                   {"0 or not not (5)", 1},
                                                   {"1 and -1", 1},
                                                   {"~(3 > 2)", 0},
                                                   {"3 > 2 & 2 > 1", 1},
                                                   {"5 ^ 4", 1},
                                                   {"2000 - 1 - 1", 1998}}) {
    EXPECT_EQ(value_of(text), value) << text;
  }
}

TEST(Parser, RefusesSlipsThatWouldGiveANumber) {
  for (const auto& [text, cause] : std::vector<std::pair<const char*, const char*>>{
           {"TEMP ^ 2", "write **"},
           {"2 ^ TEMP", "write **"},
           {"TEMP ^ 2 + TEMP ^ 2", "write **"},
           {"(i - 1) ^ 2", "write **"},
           {"10 ^ 3", "write **"},
           {"i > 10 ^ 3", "** for a power"},
           {"4 ^ 0.5", "write **"},
           {"TEMP & 3 == 0", "(flags & 3) == 0"},
           {"0 == TEMP & 3", "(flags & 3) == 0"},
           {"TEMP != null", "missing(f)"},
           {"TEMP > 0 == i > 0", "write brackets"},
           {"!TEMP > 5", "write not"},
           {"k == 1 or 2", "each comparison"},
           {"i // 2", "floor(a / b)"},
           {"clamp(TEMP, 5, 1)", "lower limit first"},
           {"1 + not 0", "brackets"},
           {"TEMP > 2000-01-01", "holds no dates"},
           {"2000-1-1", "no time axis"},
           {"mean(TEMP, along: x, along: xi_rho)", "named twice"},
           {"scan(TEMP, along: x, along: z)", "takes one axis"}}) {
    EXPECT_THAT(error_of(text), HasSubstr(cause)) << text;
  }
  for (const char* text :
       {"i ^ k", "round(TEMP) ^ 5", "(TEMP & 7) ^ 2", "(TEMP > 1) ^ (k == 0)", "TEMP // at 2 m"})
    EXPECT_EQ(error_of(text), "no error") << text;
}

TEST(Parser, CountsLinesHoweverTheyEnd) {
  for (const std::string end : {"\n", "\r", "\r\n"})
    EXPECT_THAT(error_of(std::string("1 // one").append(end).append(end).append("+ w")),
                HasSubstr("line 3, column 3:"));
}

TEST(Parser, TakesAnExactNameBeforeAnExpression) {
  EXPECT_EQ(parse_expression("sea/u-1", ocean())->field, ocean().variables[1]);
  EXPECT_EQ(parse_expression(" " + quote_name("sea/u-1"), ocean())->field, ocean().variables[1]);
}

TEST(Parser, FindsCoordinatesOnTheGridInUse) {
  const Grid& staggered = ocean().variables[1]->grid();
  EXPECT_EQ(parse_expression("x + `sea/u-1`", ocean())->grid.describe(), staggered.describe());
  EXPECT_EQ(parse_expression("i", ocean(), staggered)->grid.describe(), "xi_u 2");
  EXPECT_EQ(parse_expression("i", ocean())->grid.describe(), "xi_rho 3");
}

TEST(Parser, ShowsWhereAFaultIsAndWhatWasMeant) {
  EXPECT_EQ(error_of("1 +\n  2 * tmep"),
            "line 2, column 7: there is no variable 'tmep'. Did you mean TEMP?\n"
            "    2 * tmep\n"
            "        ^");
  for (const auto& [text, cause] : std::vector<std::pair<const char*, const char*>>{
           {"", "expected a value"},
           {"(TEMP", "expected ')'"},
           {"TEMP 2", "expected an operator"},
           {"TEMP = 2", "write =="},
           {"sqr(TEMP)", "Did you mean sqrt"},
           {"min(1, 2, 3)", "takes 1 or 2 arguments, not 3"},
           {"TEMP + `sea/u-1`", "different grids"},
           {"TEMP[3]", "from 0 to 2"},
           {"TEMP[:, 0]", "no y axis"},
           {"y", "no y axis"},
           {"band(500)", "wavelengths"},
           {"band(null)", "takes a wavelength in nm"},
           {"`TEMP", "never closed"},
           {"1e999", "out of range"},
           {"TEMP ≥ 2", "'≥'"}}) {
    EXPECT_THAT(error_of(text), HasSubstr(cause)) << text;
  }
}

TEST(Parser, RefusesSourceBeyondItsLimits) {
  const auto nested = [](int depth) {
    return std::string(depth, '(') + "1" + std::string(depth, ')');
  };
  const auto sum = [](int terms) {
    std::string text = "TEMP";
    while (--terms > 0) text += "+TEMP";
    return text;
  };
  EXPECT_EQ(value_of(nested(256)), 1);
  EXPECT_THAT(error_of(nested(257)), HasSubstr("limit of 256"));
  EXPECT_THAT(error_of(std::string(100'000, '-') + "1"), HasSubstr("limit of 256"));
  EXPECT_THAT(error_of(std::string(1 << 20, ' ') + "1"), HasSubstr("1 MB"));
  EXPECT_EQ(error_of(sum(1000)), "no error");
  EXPECT_THAT(error_of(sum(100'000)), HasSubstr("4096"));
}

RC_GTEST_PROP(Parser, ParsesAnyTextOrPointsIntoIt, ()) {
  const auto words = *rc::gen::container<std::vector<std::string>>(
      rc::gen::element<std::string>("TEMP", "x", "1", "(", ")", "[", "]", ":", ",", "?", "-", "&&",
                                    "min", "`", "/*", "\xc3", " "));
  std::string text;
  for (const std::string& word : words) text += word;
  try {
    RC_ASSERT(parse_expression(text, ocean()) != nullptr);
  } catch (const SourceError& error) {
    RC_ASSERT(error.offset() <= text.size());
  }
}

}  // namespace
}  // namespace sounder::test
