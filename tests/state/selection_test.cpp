#include <gmock/gmock.h>

#include "core/analysis/selection_report.h"
#include "core/base/error.h"
#include "core/compute/computed_field.h"
#include "core/compute/engine.h"
#include "core/cpu/cpu_backend.h"
#include "core/state/commands.h"
#include "tests/support/fields.h"
#include "tests/support/reference.h"

namespace sounder::test {
namespace {

SelectionReport report(const Document& document) {
  return Engine({make_cpu_backend}).run<SelectionReport>([&](Session& session) {
    return report_selection(session, document);
  });
}

Store store_of(std::vector<FieldPtr> fields) {
  Store store;
  store.apply(
      commands::open({{"a.nc"}}, std::make_shared<Dataset>(make_dataset(std::move(fields)))));
  return store;
}

TEST(Selection, ItsReportStartsNoAnalysisUnasked) {
  const FieldPtr a = line_field("a", std::vector<double>{1, 2, 3});
  const FieldPtr result =
      computed_field(a->info(), Digest::of("result"), {},
                     [](Session&, const Box&) -> Task<BufferPtr> { throw UsageError("computed"); });
  Document document = store_of({a, published_field({"slope"}, load(result))}).document();
  document.views.clear();
  const SelectionReport found = report(document);
  EXPECT_EQ(found.fields.size(), 1);
  EXPECT_EQ(found.omitted, 1);
}

TEST(Selection, StepsCombineLikeSets) {
  const auto a = random_values<double>(5000, 1, 0, 1);
  const auto b = random_values<double>(5000, 2, 0, 1);
  const auto c = random_values<double>(5000, 3, 0, 1, 0.5);
  const std::vector<Point> triangle{{0, 0}, {1, 0.2}, {0.3, 1}};
  const std::vector<std::pair<decltype(Step::test), std::function<bool(int)>>> tests{
      {Brush{Brush::Shape::box, "a", "b", {{0.8, 0.1}, {0.2, 0.6}}},
       [&](int i) { return a[i] >= 0.2 && a[i] <= 0.8 && b[i] >= 0.1 && b[i] <= 0.6; }},
      {Brush{Brush::Shape::ellipse, "a", "c", {{0.1, 0.9}, {0.7, 0.1}}},
       [&](int i) { return std::hypot((a[i] - 0.4) / 0.3, (c[i] - 0.5) / 0.4) <= 1; }},
      {Brush{Brush::Shape::lasso, "b", "a", triangle},
       [&](int i) { return reference_inside(triangle, b[i], a[i]); }},
      {"c > 0.4", [&](int i) { return c[i] > 0.4; }}};
  std::mt19937 random(4);
  Store store = store_of({line_field("a", a), line_field("b", b), line_field("c", c)});
  std::vector<bool> in(5000);
  for (int trial = 0; trial < 60; ++trial) {
    const auto& [test, holds] = tests[random() % tests.size()];
    const auto combine = static_cast<Combine>(trial == 0 ? 0 : random() % 4);
    store.apply(commands::select({combine, test}));
    for (int i = 0; i < 5000; ++i) {
      const std::array outcomes{holds(i), in[i] || holds(i), in[i] && !holds(i), in[i] && holds(i)};
      in[i] = outcomes.at(static_cast<int>(combine));
    }
    const SelectionReport found = report(store.document());
    ASSERT_EQ(found.selected + found.selected_missing,
              static_cast<std::uint64_t>(std::count(in.begin(), in.end(), true)))
        << describe(store.document().selections[0].steps);
  }
}

TEST(Selection, FollowsTheTimeStepAndMeetsFieldsOfOtherShapes) {
  const AxisPtr time = make_axis("time", 2, Role::time);
  const AxisPtr z = make_axis("z", 2, Role::z);
  const AxisPtr y = make_axis("y", 1, Role::y);
  const AxisPtr x = make_axis("x", 2, Role::x);
  Store store = store_of(
      {memory_field({"heat", {{time, z, y, x}}}, std::vector<float>{9, 1, 9, 9, 1, 1, 1, 9}),
       memory_field({"floor", {{y, x}}}, std::vector<float>{100, 200}),
       memory_field({"u", {{y, make_axis("x_u", 1, Role::x)}}}, std::vector<float>{1})});
  store.apply(commands::select({Combine::replace, "heat > 5"}));
  const auto floor_of = [](const SelectionReport& r) {
    return r.fields.at(r.fields.size() - 2).columns.at(r.active).moments.value();
  };
  SelectionReport now = report(store.document());
  EXPECT_EQ(now.selected, 3U);
  EXPECT_EQ(now.total, 4U);
  // A map takes the selection at the slider's level, and so counts no cell twice.
  EXPECT_EQ(floor_of(now).sum(), 100);
  EXPECT_THAT(now.fields.back().columns.at(now.active).problem, testing::HasSubstr("another grid"));

  store.apply(commands::go_to({{"time", 1}, {"z", 1}}));
  now = report(store.document());
  EXPECT_EQ(now.selected, 1U);
  EXPECT_EQ(floor_of(now).sum(), 200);
  store.apply(commands::hold_axis("time", false));
  EXPECT_EQ(report(store.document()).selected, 4U);
}

}  // namespace
}  // namespace sounder::test
