#include "tests/workspace/everything.h"

#include "core/change/definition.h"
#include "core/spectral/definition.h"
#include "core/state/formulas.h"
#include "core/state/program.h"
#include "tests/support/fields.h"

namespace sounder::test {
namespace {

std::vector<View> every_view() {
  const ColorScale scale{"magma", true, ColorScale::Range::typed, {0.1, 30}};
  const ColorScale other{"grey", false, ColorScale::Range::percentile, {2, 3}};
  const Framing framing{250, 35.5, false};
  const std::vector<ViewState> states{
      SliceState{"TEMP",
                 SliceState::Plane::xz,
                 scale,
                 true,
                 {"TEMP", "SALT", "heat"},
                 SliceState::Map::grid,
                 {GraticuleLayer{false}, CoastLayer{false}, PointLayer(), ChangeLayer(),
                  EndmemberLayer(), TrackLayer()},
                 true,
                 0,
                 std::nullopt,
                 false},
      ScatterState{"SALT", "TEMP", "depth", scale, other},
      HistogramState{"SALT", "TEMP", 12, 34, "SALT", scale, true},
      ProfileState{"SALT", "time"},
      IsosurfaceState{"TEMP", 12.25, "SALT", other, framing, false, IsosurfaceState::Slice::colored,
                      false},
      VolumeState{"SALT",
                  other,
                  {{0, 0.5, 0x80112233}, {1, 0.25}},
                  VolumeState::Selections::alone,
                  framing},
      SpectraState{SpectraState::Scaling::continuum, SpectraState::Endmembers::current},
      CorrelationState{{"TEMP", "SALT"},
                       CorrelationState::Method::spearman,
                       CorrelationState::Over::difference,
                       7,
                       "SALT",
                       CorrelationState::Order::clustered,
                       other},
      LagState{"TEMP", "lon", "SALT", {"SALT"}, 3, 2, 1, true, true, LagState::Show::by_lag, other},
      SliceState{.variable = "TEMP", .block = 1}};
  std::vector<View> views;
  views.reserve(states.size());
  const auto tint = [](auto& own) {
    if constexpr (requires { own.highlight_style; }) own.highlight_style = HighlightStyle::tint;
  };
  for (ViewState state : states) {
    std::visit(tint, state);
    views.push_back({static_cast<int>(views.size()) + 1, state});
  }
  views[1] = {2, views[1].state, "θ against \"S\"", "across", "up", "depth\tin m"};
  return views;
}

SpectralState spectral_state() {
  using Method = spectral::ExtractionSettings::Method;
  return {.variable = "cube",
          .extraction = {Method::vca, 2, {true, 5, 7}, false},
          .endmembers = {{"tree", {1, 2, NAN, 4, 5, 4, 3, 2}, 0xff00aa00, 9, {{3, 2}}},
                         {"soil", {0.1, 1e-300, 3, 3, 2, 6, 7, 8}, 0xff0055aa}},
          .constraint = spectral::Constraint::nonneg,
          .has_mei = true,
          .principal_components = 2,
          .mnf_components = 3,
          .absorption = Interval{500, 900},
          .matching = {false, {450, INFINITY}, -12.5},
          .plotted = {"Alunite"}};
}

change::Settings change_settings() {
  using change::Direction;
  using change::Preparation;
  return {change::Settings::Method::paths,
          {"TEMP", "SALT > 33", Preparation::Period::year, Preparation::Summary::maximum, 6, 8},
          {Direction::increase, 0.3, 2, 3},
          {"lon", Direction::decrease, 0.75, false, 0.9},
          false,
          {{"lat", {1, 2}}}};
}

}  // namespace

DatasetPtr small_world() {
  const AxisPtr x = make_axis("lon", 8, Role::x);
  const AxisPtr y = make_axis("lat", 5, Role::y);
  const AxisPtr z = make_axis("depth", 4, Role::z, {0, 10, 20, 40});
  Axis years{"time", 3, Role::time, "", "days since 2000-01-01", {182, 547, 912}};
  years.labels = {"2000-07-01", "2001-07-01", "2002-07-01"};
  const Grid ocean{{std::make_shared<Axis>(years), z, y, x}};
  Axis bands{"band", 8, Role::band, "", "nm", {400, 500, 600, 700, 800, 900, 1000, 1100}};
  const Grid cube{{std::make_shared<Axis>(bands), y, x}};
  return std::make_shared<Dataset>(
      make_dataset({memory_field({"TEMP", ocean}, random_values<float>(480, 1, 1, 28)),
                    memory_field({"SALT", ocean}, random_values<float>(480, 2, 32, 37)),
                    memory_field({"cube", cube}, random_values<float>(320, 3, 1, 8, 0))}));
}

Workspace everything() {
  const Brush lasso{Brush::Shape::lasso, "SALT", "TEMP", {{32, 0.1}, {37, 1.0 / 3}, {35, 30}}};
  const Brush ellipse{Brush::Shape::ellipse, "lon", "lat", {{-0.0, 0}, {3, 2}}};
  Workspace all{.saved_in = "/project",
                .origin = "/project/paper.sounder",
                .layout = {"cGFuZWxz", "dmlld3M="}};
  Document& document = all.document;
  document.inputs = {{}};
  document.inputs.at(0).source = {{"data/a.nc", "data/caf\xe9.nc"},
                                  {{"band", Role::band}},
                                  {{"SALT", {-999}}},
                                  {2},
                                  "mpirun -n 2 sounder"};
  document.cuts = {{"depth", {0, 3}}};
  document.narrowing = {{Combine::intersect, "lon < 7"}};
  document.views = every_view();
  document.selections = {
      {3, "=warm", 0xff8c2dff, true, {{Combine::replace, lasso}, {Combine::subtract, ellipse}}},
      {7, "Salty", 0xff008aff, false, {{Combine::add, "SALT > limit"}}}};
  document.active = 3;
  document.weight = "SALT";
  document.navigation = {{{"time", 1}, {"lat", 2}},
                         {"time"},
                         {{2, {{"across", "up"}, {{33, 36}, {25, 5}}}}},
                         {{5, {-30, 20}}}};
  document.page = {
      {2, 1, 5}, 2,    120, 150, 60, "Liberation Sans", 6.5, "Figure 1", Page::Letters::upper,
      true,      false};
  document.definitions.add(Formula{"heat", "TEMP * 4.2", "kJ/kg"});
  document.definitions.edit<SpectralState>() = spectral_state();
  document.definitions.edit<SpectralState>().library_path = "spectra/usgs.sli";
  document.definitions.edit<change::Settings>() = change_settings();
  document.definitions.edit<UserProgram>().text =
      "param float cut = 34 [30, 40];\nfield limit = SALT * 0 + cut;\nrender with (shapeof(TEMP)) "
      "{\n  image = hsv(8 * TEMP, 1, 1);\n}\n";
  document.definitions.edit<UserProgram>().parameters = {{"cut", 35.5}};
  return all;
}

}  // namespace sounder::test
