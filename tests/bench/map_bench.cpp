// A global map at a quarter of a degree, with contours and arrows, in the real window.

#include <tbb/parallel_for.h>

#include <numbers>

#include "core/state/commands.h"
#include "tests/bench/measure.h"
#include "tests/gui/driver.h"
#include "tests/support/fields.h"

namespace sounder::bench {
namespace {

constexpr int kSteps = 24;
constexpr Index kMapRows = 720;
constexpr Index kMapColumns = 1440;

AxisPtr quarter_degrees(std::string name, Index size, Role role, std::string units, double edge) {
  Axis axis{.name = std::move(name), .size = size, .role = role, .units = std::move(units)};
  for (Index i = 0; i < size; ++i) axis.values.push_back(edge + (static_cast<double>(i) + 0.5) / 4);
  return std::make_shared<Axis>(std::move(axis));
}

/// A temperature, a pressure with 24 highs and lows that drift east, and the wind round them.
DatasetPtr weather() {
  const Grid grid{{test::make_axis("time", kSteps + 1, Role::time),
                   quarter_degrees("lat", kMapRows, Role::y, "degrees_north", -90),
                   quarter_degrees("lon", kMapColumns, Role::x, "degrees_east", 0)}};
  const auto field = [&](std::string name, const auto& value) {
    constexpr float kRadians = std::numbers::pi_v<float> / 180;
    std::vector<float> values((kSteps + 1) * kMapRows * kMapColumns);
    tbb::parallel_for(Index{0}, (kSteps + 1) * kMapRows, [&](Index row) {
      const Index step = row / kMapRows;
      const auto y = static_cast<float>(grid.axes[1]->value(row % kMapRows) * kRadians);
      for (Index i = 0; i < kMapColumns; ++i)
        values[row * kMapColumns + i] = value(static_cast<float>(i - 4 * step) * kRadians, y);
    });
    return memory_field({std::move(name), grid}, std::move(values));
  };
  using std::cos;
  using std::sin;
  return std::make_shared<Dataset>(test::make_dataset(
      {field("t", [](float x, float y) { return 28 * cos(y) + 2 * sin(x + 5 * y); }),
       field("p", [](float x, float y) { return 1000 + 20 * sin(x) * cos(3 * y); }),
       field("u", [](float x, float y) { return 9 * sin(x) * sin(3 * y); }),
       field("v", [](float x, float y) { return 12 * cos(x) * cos(3 * y); })}));
}

enum class Motion { step, drag };

/// From the command or the mouse event until the window has presented the map.
void moving_map(benchmark::State& state, const Target& target, Motion motion, bool has_layers) {
  if (!test::start_qt()) {
    state.SkipWithError("skipped: there is no display");
    return;
  }
  static const DatasetPtr data = weather();
  test::Driver ui({target.backend});
  Workbench& bench = ui.window().bench();
  bench.apply(commands::open({{"weather"}}, data));
  while (!ui.document().views.empty())
    bench.apply(commands::remove_view(ui.document().views.back().id));
  SliceState slice{.variable = "t"};
  if (has_layers) {
    insert_layer(slice.layers, ContourLayer{.variable = "p"});
    insert_layer(slice.layers, ArrowLayer{.flow = {{"u", "v"}}});
  }
  bench.apply(commands::add_view(slice));
  ui.settle();
  FigureWidget& map = ui.view<SliceState>();
  if (motion == Motion::drag) {
    ui.drag(map, {{100, -30}, {160, -30}, {160, 30}, {100, 30}});
    ui.press(map, {130, 0});
  }
  measure(state, 0, [&](int step) {
    if (motion == Motion::drag) {
      ui.move(map, {130 + 3.6 * step, 0});
    } else {
      bench.apply(commands::go_to({{"time", step}}));
    }
    ui.await_frame();
  });
  if (motion == Motion::drag) ui.release(map, {130, 0});
  const auto has_key = [](const Figure::Stacked& own) { return own.drawing->key.has_value(); };
  if (map.figure() == nullptr || map.is_outdated() ||
      std::ranges::count_if(map.figure()->drawings, has_key) != (has_layers ? 2 : 0))
    state.SkipWithError("the map or a layer isn't shown");
}

const bool maps_registered = [] {
  for (const bool has_layers : {false, true}) {
    const std::string end = has_layers ? "_with_layers" : "";
    register_case("map_step" + end, kSteps,
                  [=](auto& s, auto& t) { moving_map(s, t, Motion::step, has_layers); });
    register_case("map_drag" + end, kSteps,
                  [=](auto& s, auto& t) { moving_map(s, t, Motion::drag, has_layers); });
  }
  return true;
}();

}  // namespace
}  // namespace sounder::bench
