#include "core/kernel/shade.h"
#include "core/state/commands.h"
#include "core/state/program.h"
#include "tests/compute/backend_test.h"
#include "tests/space/shapes.h"
#include "views/figure/placement.h"
#include "views/figures.h"
#include "views/space/scenery.h"
#include "views/stage/offscreen.h"
#include "views/stage/stage_renderer.h"
#include "views/volume/transfer.h"

namespace sounder::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::Pair;

constexpr Orbit kFromAbove{0, 90};
constexpr Orbit kFromTheFront{0, 0};
constexpr Rgba kRed = rgba(255, 0, 0);

int channel(Rgba color, int c) { return static_cast<int>(color >> (8 * c) & 255); }

/// A view in three dimensions, and its picture. Places are shares of the box as it is seen, from
/// its bottom left corner.
struct Shown {
  Shown(Engine& own, std::vector<FieldPtr> fields)
      : engine(own), document(document_of(std::move(fields))) {
    report_vtk_to([](const char* text) { ADD_FAILURE() << text; });
  }

  void show(ViewState state, Orbit orbit) {
    document.views = {{1, std::move(state)}};
    document.navigation.orbits[1] = orbit;
    take(engine.run<Figure>([&](Session& s) { return make_figure(s, document, 1, size); }));
  }

  void run(const std::string& program) {
    commands::set_program(program).apply(document);
    show(document.views.at(0).state, kFromAbove);
  }

  void take(Figure made) {
    figure = std::move(made);
    if (const auto& stage = figure.scenery->stage) {
      pixels.resize(stage->pixels.area());
      const OffscreenContext context;
      render_offscreen(*stage, pixels.data());
      scene = pixels;
      if (figure.scenery->marks) marks = figure.scenery->marks->pixels->to_vector<Rgba>();
      for (std::size_t at = 0; figure.scenery->marks && at < pixels.size(); ++at)
        pixels[at] = marks[at] + kernel::blend(marks[at] & 0xff000000, pixels[at]) -
                     (marks[at] & 0xff000000);
    } else {
      pixels = figure.rasters.at(0).image.pixels->to_vector<Rgba>();
    }
  }

  Point point(double across, double up) const {
    Moments x{};
    Moments y{};
    for (const Polyline& pane : figure.scenery->panes) {
      for (const Point& corner : pane) {
        x.add(corner.x);
        y.add(corner.y);
      }
    }
    return {std::lerp(x.low, x.high, across), std::lerp(y.low, y.high, up)};
  }

  Rgba at(double across, double up) const {
    const Placement where = place(figure, size, document, 1);
    const Point screen = where.to_screen(point(across, up));
    const auto column = static_cast<int>((screen.x - where.plot.x) * size.ratio);
    const auto row = static_cast<int>((screen.y - where.plot.y) * size.ratio);
    return pixels.at(row * where.pixels().width + column);
  }

  Engine& engine;
  Document document;
  FigureSize size{360, 300, 1};
  Figure figure;
  std::vector<Rgba> pixels;
  /// An isosurface's two layers.
  std::vector<Rgba> scene;
  std::vector<Rgba> marks;
};

/// A cube of 1000 m, whose levels meet at 10, 40 and 300 m.
Grid sea_grid() {
  Axis depth = *in_units(make_axis("z", 4, Role::z, {5, 25, 170, 650}), "m");
  depth.bounds = {0, 10, 40, 300, 1000};
  return {{std::make_shared<Axis>(depth), in_units(spaced_axis("y", Role::y, 10, 950, 50), "m"),
           in_units(spaced_axis("x", Role::x, 10, 50, 950), "m")}};
}

VolumeState fog(double opacity) {
  VolumeState state{"f"};
  state.stops = {{0, opacity, kRed}};
  return state;
}

/// Through that share of the box's shortest side.
double expected_alpha(int layer_alpha, double thickness) {
  return 255 * (1 - std::pow(1 - layer_alpha / 255.0, 16 * thickness));
}

TEST_P(BackendTest, AVolumesLevelsCountForTheirThicknessAndMissingCellsForNothing) {
  // The sea is 10, 40 or 300 m deep by x, in the north only.
  const auto sea = [](Vector p) {
    return p.y > 500 && p.z < (p.x < 300 ? 10 : p.x < 600 ? 40 : 300) ? 1 : NAN;
  };
  Shown shown(engine(), {sampled({"f", sea_grid()}, sea)});
  shown.show(fog(20 / 255.0), kFromAbove);
  EXPECT_NEAR(channel(shown.at(0.1, 0.8), 3), expected_alpha(20, 0.01), 1);
  EXPECT_NEAR(channel(shown.at(0.5, 0.8), 3), expected_alpha(20, 0.04), 1);
  EXPECT_NEAR(channel(shown.at(0.9, 0.8), 3), expected_alpha(20, 0.3), 1.5);
  EXPECT_EQ(shown.at(0.9, 0.2), 0);
  EXPECT_THAT(shown.figure.probe(shown.point(0.95, 0.85)), Contains("cell [9, 1, 2]"));
  EXPECT_THAT(shown.figure.probe(shown.point(0.95, 0.15)), testing::IsEmpty());

  shown.show(fog(20 / 255.0), kFromTheFront);
  EXPECT_NEAR(channel(shown.at(0.9, 0.72), 3), expected_alpha(20, 0.5), 1);
  EXPECT_EQ(shown.at(0.9, 0.68), 0);
}

TEST_P(BackendTest, AnObliqueRayGoesThroughAsMuchOfAVolumeAsItsLength) {
  Shown shown(engine(), {sampled({"f", cube_grid(8)}, [](Vector) { return 1; })});
  const auto [z, y, x] = std::tuple(2.0 * 8 / 7, 2.0 * 12 / 11, 2.0 * 30 / 29);
  for (const Orbit orbit : {Orbit{200, 15}, {-20, -15}}) {
    shown.show(fog(5 / 255.0), orbit);
    const double path = y / std::cos(20 * kDegree) / std::cos(15 * kDegree) / std::min({x, y, z});
    EXPECT_NEAR(channel(shown.at(0.5, 0.5), 3), expected_alpha(5, path), 1);
  }
}

TEST_P(BackendTest, AVolumeFollowsABentGridAndItsTerrain) {
  const Grid grid{{spaced_axis("z", Role::z, 5, -0.9, -0.1), spaced_axis("y", Role::y, 21, -1, 1),
                   spaced_axis("x", Role::x, 21, -1, 1)}};
  const Grid plane{{grid.axes[1], grid.axes[2]}};
  FieldInfo info{"f", grid};
  // A diamond, 100 m deep in the west and 400 m in the east.
  info.geometry = {
      sampled({"lon", plane}, [](Vector p) { return p.x - p.y; }),
      sampled({"lat", plane}, [](Vector p) { return p.x + p.y; }),
      sampled({"depth", grid}, [](Vector p) { return -p.z * (p.x < p.y ? 100 : 400); })};
  Shown shown(engine(), {sampled(info, [](Vector) { return 1; })});
  shown.show(fog(20 / 255.0), kFromAbove);

  EXPECT_NEAR(channel(shown.at(0.7, 0.5), 3), expected_alpha(20, 1), 2);
  EXPECT_NEAR(channel(shown.at(0.3, 0.5), 3), expected_alpha(20, 0.25), 1);
  EXPECT_EQ(shown.at(0.15, 0.15), 0);
}

TEST_P(BackendTest, ASelectionLightsUpInAVolumeHoweverThin) {
  Shown shown(engine(), {sampled({"f", sea_grid()}, [](Vector p) { return p.z; })});
  commands::select({Combine::replace, "f < 10 && x > 500"}).apply(shown.document);
  VolumeState state = fog(0.2);
  shown.show(state, kFromAbove);
  EXPECT_EQ(shown.figure.tallies.at(0).count, 50);
  for (int c = 0; c < 4; ++c) {
    EXPECT_NEAR(channel(shown.at(0.8, 0.5), c), channel(shown.document.selections[0].color, c), 1);
  }
  EXPECT_NEAR(channel(shown.at(0.2, 0.5), 3), 255 * (1 - std::exp(-1)), 8);

  state.selections = VolumeState::Selections::alone;
  shown.show(state, kFromAbove);
  EXPECT_EQ(shown.at(0.2, 0.5), 0);
  EXPECT_NEAR(channel(shown.at(0.8, 0.5), 3), expected_alpha(51, 0.01), 1);
}

TEST(Transfer, RunsLinearlyBetweenStopsAndHoldsBeyondThem) {
  const ColorMap map = apply_stops(color_map("grey"), {{0.2, 0.2}, {0.6, 1, kRed}});
  EXPECT_EQ(map.colors[10], rgba(10, 10, 10, 51));
  EXPECT_EQ(map.colors[102], rgba(179, 51, 51, 153));
  EXPECT_EQ(map.colors[200], kRed);
}

TEST_P(BackendTest, ASurfaceIsLitFromEverySideInTheColoursOfItsBar) {
  const Grid grid = sea_grid();
  Shown shown(engine(), {sampled({"f", grid}, [](Vector p) { return p.z; }),
                         sampled({"g", grid}, [](Vector p) { return p.x + p.z; })});
  IsosurfaceState state{"f", 100, "g", {"hsv"}};
  for (const Orbit orbit : {Orbit{0, 38}, {0, -38}}) {
    shown.show(state, orbit);
    EXPECT_EQ(shown.figure.color_bar->range, (Interval{150, 1050}));
    EXPECT_GT(channel(shown.at(0.07, 0.5), 2), 90);
    EXPECT_GT(channel(shown.at(0.93, 0.5), 0), 90);
    EXPECT_LT(channel(shown.at(0.93, 0.5), 2), 40);
    EXPECT_EQ(shown.at(0.02, 0.5), 0);
  }
  shown.show(state, kFromAbove);
  EXPECT_THAT(shown.figure.probe(shown.point(0.76, 0.24)),
              ElementsAre("f = 100", "g: 850", "x 750 m, y 250 m, 100 m", "cell [7, 7, 2]"));
  EXPECT_THAT(shown.figure.scenery->pick(shown.point(0.16, 0.84)),
              ElementsAre(Pair("x", 1), Pair("y", 1), Pair("z", 2)));
}

TEST_P(BackendTest, ASelectionTintsASurfaceAndHasAHull) {
  Shown shown(engine(), {sampled({"f", cube_grid(20)}, [](Vector p) { return length(p); })});
  commands::select({Combine::replace, "abs(x - 0.5) < 0.3 && abs(y) < 0.3 && abs(z) < 0.8"})
      .apply(shown.document);
  IsosurfaceState state{"f", 0.5};
  state.highlight_style = HighlightStyle::tint;
  // Larger than one tile of the picture.
  shown.size = {1200, 200, 2};
  shown.show(state, kFromAbove);
  const auto is_pink = [](Rgba color) { return channel(color, 0) > 2 * channel(color, 1); };
  EXPECT_TRUE(is_pink(shown.at(0.66, 0.5)));
  EXPECT_FALSE(is_pink(shown.at(0.34, 0.5)));
  EXPECT_EQ(channel(shown.at(0.34, 0.5), 3), 255);
  EXPECT_TRUE(is_pink(shown.at(0.82, 0.5)));
  EXPECT_LT(channel(shown.at(0.82, 0.5), 3), 192);

  state.hulls = false;
  shown.show(state, kFromAbove);
  EXPECT_EQ(shown.at(0.82, 0.5), 0);
}

TEST_P(BackendTest, ASelectionKeepsItsColoursInsideAnOutlineAndTheRestIsDimmed) {
  const Grid grid = sea_grid();
  Shown shown(engine(), {sampled({"f", grid}, [](Vector p) { return p.z; }),
                         sampled({"g", grid}, [](Vector p) { return p.x; })});
  const IsosurfaceState state{"f", 150, "g", {"hsv"}};
  shown.show(state, kFromAbove);
  const Rgba plain = shown.at(0.75, 0.75);
  const Digest stage = shown.figure.scenery->stage->key;
  const std::vector<Point> corner{{600, 500}, {2000, 500}, {2000, 2000}, {600, 2000}};
  // The surface is nearer to the level at 170 m than to that at 25 m.
  for (const Step& step : {Step{Combine::replace, "g > 600 && y > 500 && f > 100"},
                           Step{Combine::replace, Brush{Brush::Shape::lasso, "g", "y", corner}}}) {
    commands::select(step).apply(shown.document);
    shown.show(state, kFromAbove);
    EXPECT_EQ(shown.figure.scenery->stage->key, stage);
    EXPECT_EQ(shown.at(0.75, 0.75), plain);
    EXPECT_EQ(shown.at(0.61, 0.51), shown.at(0.61, 0.75));
    EXPECT_GT(channel(shown.at(0.93, 0.25), 2), 90) << "red fades to grey";
    bool outlined = false;
    for (int n = 0; n < 20; ++n)
      outlined |= shown.at(0.59 + 0.001 * n, 0.75) == shown.document.selections[0].color;
    EXPECT_TRUE(outlined);
  }
}

TEST_P(BackendTest, ASelectionIsMarkedJustWhereOpenGlShowsTheSurface) {
  const auto sea = [](Vector p) {
    return std::hypot(p.x - 500, p.y - 400) < 200 ? NAN : p.z - 0.3 * p.x;
  };
  for (const std::size_t limit : {0, 1 << 10}) {
    limit_memory(limit);
    Shown shown(engine(), {sampled({"f", sea_grid()}, sea)});
    commands::select({Combine::replace, "x > 0"}).apply(shown.document);
    IsosurfaceState state{.variable = "f", .level = 100, .hulls = false};
    state.highlight_style = HighlightStyle::tint;
    state.framing.depth = 350;
    for (const Orbit orbit : {Orbit{25, 30}, {200, 50}}) {
      shown.show(state, orbit);
      int surface = 0;
      int wrong = 0;
      for (std::size_t at = 0; at < shown.scene.size(); ++at) {
        const int blue = channel(shown.scene[at], 2) - channel(shown.scene[at], 0);
        const bool is_surface = blue > 62 && channel(shown.scene[at], 3) == 255;
        surface += is_surface ? 1 : 0;
        wrong += (shown.marks[at] == 0 ? is_surface : blue <= -15 || shown.scene[at] == 0) ? 1 : 0;
      }
      EXPECT_GT(surface, 1000);
      EXPECT_LT(wrong, surface / 100);
    }
  }
}

TEST_P(BackendTest, TheBoxEndsBelowTheSurfaceUnlessAHullLiesWhollyDeeper) {
  Shown shown(engine(), {sampled({"f", sea_grid()}, [](Vector p) { return p.z; })});
  for (const auto& [condition, depth] : {std::pair("x > 500", 120), {"f > 600", 500}}) {
    commands::select({Combine::replace, condition}).apply(shown.document);
    shown.show(IsosurfaceState{"f", 110}, Orbit());
    EXPECT_EQ(shown.figure.scenery->depth->value, depth);
  }
  shown.show(IsosurfaceState{"f * 0 + 7", 1}, Orbit());
  EXPECT_THAT(shown.figure.remark, testing::EndsWith("runs from 7 to 7."));
}

TEST_P(BackendTest, LandAndTheSlicesPlaneStandInTheScene) {
  Shown shown(engine(),
              {sampled({"f", sea_grid()}, [](Vector p) { return p.x > 500 ? NAN : p.z; })});
  IsosurfaceState state{"f", 100};
  shown.show(state, kFromAbove);
  const Rgba land = shown.at(0.8, 0.5);
  EXPECT_EQ(channel(land, 3), 255);
  EXPECT_GT(channel(land, 0), channel(land, 2));

  state.floor = false;
  state.slice = IsosurfaceState::Slice::colored;
  shown.document.views = {{1, state}, {2, SliceState{"f", SliceState::Plane::xy, {"hsv"}}}};
  shown.take(engine().run<Figure>(
      [&](Session& s) { return make_figure(s, shown.document, 1, shown.size); }));
  EXPECT_EQ(shown.at(0.8, 0.5), 0);
  EXPECT_EQ(shown.at(0.2, 0.5), color_map("hsv").colors[128]);
}

TEST_P(BackendTest, AProgramsColoursTakeThePlaceOfTheColourMap) {
  Shown shown(engine(), {sampled({"f", sea_grid()}, [](Vector p) { return p.z; })});
  for (const std::string opening : {"volume with (shapeof(f))", "isosurface with (f, 100)"}) {
    shown.run("render " + opening +
              " where (x >= 700 + 0 * f) image = rgb(1, 0, 0); else where (x >= 400) image = "
              "rgba(0, 1, 0, 0.5);");
    EXPECT_FALSE(shown.figure.color_bar);
    EXPECT_EQ(shown.at(0.2, 0.5), 0);
    EXPECT_GT(channel(shown.at(0.55, 0.5), 1), 100);
    EXPECT_GT(channel(shown.at(0.85, 0.5), 0), 200);
  }
  EXPECT_NEAR(channel(shown.at(0.55, 0.5), 3), 128, 1);
}

TEST_P(BackendTest, AProgramOnASurfaceReducesOverItsVertices) {
  Shown shown(engine(), {sampled({"f", sea_grid()}, [](Vector p) { return p.z; }),
                         sampled({"g", sea_grid()}, [](Vector p) { return p.x + 1000 * p.z; })});
  // The level comes from the whole grid, and g varies far more there than on the surface.
  shown.run(
      "float level = min(f) + 100; render isosurface with (f, level)"
      "  image = max(f) - level < 0.01 ? rgb(norm(g) > 0.5, norm(g) < 0.5, 0) : null;");
  EXPECT_GT(channel(shown.at(0.2, 0.5), 1), 200);
  EXPECT_GT(channel(shown.at(0.8, 0.5), 0), 200);
  shown.run("render isosurface with (f, 100) image = hsv(240 - 240 * norm(g), 1, 1);");
  EXPECT_NEAR(shown.figure.color_bar.value().range.low, 100'000, 50);
  EXPECT_EQ(shown.figure.color_bar->map->colors[128] >> 8 & 255, 255);
}

}  // namespace
}  // namespace sounder::test
