#include "core/lang/script.h"

#include <gmock/gmock.h>

#include "core/lang/lexer.h"
#include "core/lang/program.h"
#include "tests/support/fields.h"

namespace sounder::test {
namespace {

using testing::HasSubstr;

const Dataset& basin() {
  static const Dataset data = [] {
    const AxisPtr x = make_axis("lon", 4, Role::x);
    const AxisPtr y = make_axis("lat", 2, Role::y);
    const AxisPtr z = make_axis("depth", 3, Role::z);
    return make_dataset({memory_field({"sst", {{z, y, x}}}, std::vector<float>(24)),
                         memory_field({"field", {{y, x}}}, std::vector<float>(8))});
  }();
  return data;
}

std::string program_error(const std::string& text) {
  try {
    check_program(text, basin());
  } catch (const UsageError& error) {
    return error.what();
  }
  return "no error";
}

TEST(Script, ListsParametersAndTakesTheirSettings) {
  const Script script = check_program(
      "param float level = 20 [0, 30]; param int n = 2.7; param bool on = true [0, 1];"
      "where (on) render isosurface with (sst, level + n);",
      basin(), {{"level", 4.5}, {"other", 1}});
  using Type = Script::Parameter::Type;
  EXPECT_THAT(script.parameters,
              testing::ElementsAre(Script::Parameter{"level", Type::real, 20, 4.5, 0, 30},
                                   Script::Parameter{"n", Type::whole, 2, 2},
                                   Script::Parameter{"on", Type::truth, 1, 1, 0, 1}));
  EXPECT_EQ(script.renders.at(0).arguments.at(1).value->number, 6.5);
}

TEST(Script, FusesElementWiseStatementsIntoOnePassOverTheFile) {
  const Script script = check_program(
      "float a = sst * 2; field r = a; for (int n = 0; n < 5; n++) where (a > n) r += sqrt(a);",
      basin());
  Program program;
  ProgramBuilder(program).add(load(script.fields.at(0)), Precision::f32);
  EXPECT_THAT(program.inputs, testing::ElementsAre(basin().variables[0]));
}

TEST(Script, TakesScoutsOwnSpellingsAndKeywordsAsNames) {
  EXPECT_EQ(
      program_error("float:shapeof(sst) e; e = pow(sst, 4.0f / 3); volren with (shapeof(e)) {"
                    "where (i > 1 && e > 0) image = hsva(240, 1, 1, 0.1); else image = null; }"
                    "render scatter with (merge(sst, e)); field = field--1; field range = field;"),
      "no error");
}

TEST(Script, ShowsWhereAFaultIsAndWhatWasMeant) {
  EXPECT_EQ(program_error("float warmth = 1;\nfield r = wramth;"),
            "line 2, column 11: there is no variable 'wramth'. Did you mean warmth?\n"
            "  field r = wramth;\n"
            "            ^");
  for (const auto& [text, cause] : std::vector<std::pair<const char*, const char*>>{
           {"float a = 1\nfloat b;", "line 1, column 12: expected ';'"},
           {"wehre (sst) {}", "Did you mean where"},
           {"flaot a;", "Did you mean float"},
           {"with (shapeof(sst)) {", "never closed"},
           {"else;", "follows no where"},
           {"a = 1;", "a isn't declared"},
           {"float a; int a;", "declared already"},
           {"image = 1;", "inside a render block"},
           {"render with (shapeof(sst)) {}", "never sets image"},
           {"render surface with (sst, 1);", "isosurface, volume or scatter"},
           {"render isosurface with (sst, sst);", "a level is one number"},
           {"render isosurface with (sst, 1) field f = 1;", "from a surface"},
           {"param float p = 1; p = 2;", "only the user sets"},
           {"param float p = mean(sst);", "doesn't depend on the data"},
           {"param float p = 1 [2, 0];", "[least, greatest]"},
           {"field c = rgb(1, 0, 0);", "expected a number, not a colour"},
           {"color c = colormap(\"virids\", 0);", "Did you mean viridis"},
           {"with (shapeof(field)) field f = sst;", "has an axis depth"},
           {"with (shapeof(sst)) field f = sst[1:2];", "has 1:2 of lon, and 0:3 is active"},
           {"field f = sst[0:1] - sst[2:3];", "the shapes differ"},
           {"field f = sst[2:1];", "from its lower index"},
           {"field f = mean(sst, along: time);", "no axis 'time'"},
           {"field f = sqrt(sst, along: x);", "takes no axis"},
           {"field f = ddz(field);", "needs a z axis"},
           {"field f = cshift(sst, sst);", "one number, not a field"},
           {"field f = quantile(sst, 50);", "from 0 to 1"},
           {"sst[1] = 0;", "in a with block"},
           {"for (int n = 0; n < max(sst); n++) {}", "a loop's condition"},
           {"for (int n = 0; n >= 0; n++) {}", "does a loop never end?"}}) {
    EXPECT_THAT(program_error(text), HasSubstr(cause)) << text;
  }
}

TEST(Script, RefusesNestingBeyondTheLimit) {
  const auto nested = [](int depth) { return std::string(depth, '{') + std::string(depth, '}'); };
  EXPECT_EQ(program_error(nested(256)), "no error");
  EXPECT_THAT(program_error(nested(257)), HasSubstr("limit of 256"));
}

TEST(Script, EndsALoopThatNamesALongAxis) {
  const AxisPtr axis = make_axis("distance", 100'000, Role::x, std::vector<double>(100'000));
  const Dataset data = make_dataset({memory_field({"v", {{axis}}}, std::vector<float>(100'000))});
  EXPECT_THAT(
      [&] {
        check_program("float a; for (int n = 0; n < 10; n = n) { a = distance; a = x; }", data);
      },
      testing::ThrowsMessage<UsageError>(HasSubstr("does a loop never end?")));
}

}  // namespace
}  // namespace sounder::test
