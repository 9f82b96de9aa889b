#include <fmt/format.h>

#include "app/cli/call.h"
#include "app/cli/figure.h"
#include "app/cli/saved.h"
#include "app/cli/spectral.h"
#include "app/cli/values.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/data/color_maps.h"
#include "core/geo/graticule.h"
#include "core/geo/ground.h"
#include "core/lang/parser.h"
#include "core/state/defaults.h"
#include "core/state/planes.h"
#include "core/state/spectral.h"
#include "core/workspace/workspace_file.h"

namespace sounder::cli {
namespace {

/// Tells which options a view has taken, so that one which it would ignore can be refused.
class ViewOptions {
 public:
  explicit ViewOptions(const Arguments& arguments) : arguments_(arguments) {}

  std::optional<std::string> take(const std::string& name) {
    taken_.insert(name);
    return arguments_.has(name) ? std::optional(arguments_.get(name)) : std::nullopt;
  }

  void take(const std::string& name, std::string& value) { value = take(name).value_or(value); }

  template <class Enum>
  requires std::is_enum_v<Enum>
  void take(const std::string& name, Enum& value, std::size_t offered = 0) {
    if (const auto text = take(name)) value = parse_enum<Enum>(name, *text, offered);
  }

  void take(ColorScale& scale) {
    take("--colormap", scale.map);
    color_map(scale.map);
    if (const auto text = take("--scale"))
      scale.logarithmic = parse_choice("--scale", *text, {"linear", "log"}) == 1;
    const std::string range = take("--color-range").value_or("slice");
    if (range == "slice" && scale.range == ColorScale::Range::steps)
      scale.range = ColorScale::Range::shown;
    if (range == "slice") return;
    scale.range = range == "variable"     ? ColorScale::Range::variable
                  : range == "steps"      ? ColorScale::Range::steps
                  : range == "percentile" ? ColorScale::Range::percentile
                                          : ColorScale::Range::typed;
    if (scale.range != ColorScale::Range::typed) return;
    const std::vector<double> ends = parse_numbers("--color-range", range, {2});
    scale.typed = {ends[0], ends[1]};
  }

  void take(const std::string& name, std::optional<double>& value) {
    if (const auto text = take(name)) value = parse_numbers(name, *text, {1})[0];
  }

  void take(Framing& framing) {
    take("--exaggeration", framing.exaggeration);
    take("--depth", framing.depth);
    framing.coastlines = !take("--no-coastlines");
    take("--camera");  // it belongs to the document
  }

  bool has_any(std::initializer_list<const char*> names) const {
    return std::ranges::any_of(names, [&](const char* name) { return arguments_.has(name); });
  }

  void refuse_others(const std::vector<Option>& options, const std::string& view) const {
    for (const Option& option : options) {
      if (arguments_.has(option.name) && !taken_.contains(option.name)) {
        throw UsageError(fmt::format("{} has no meaning for {}", option.name, view));
      }
    }
  }

 private:
  const Arguments& arguments_;
  std::set<std::string> taken_;
};

/// Refuses the options that are for maps, unless the slice is one.
void check_map_options(const ViewOptions& options, const SliceState& state, const Dataset& data) {
  const bool projected =
      state.map != SliceState::Map::automatic && state.map != SliceState::Map::grid;
  if (!projected && !options.has_any({"--centre"})) return;
  const std::string name = projected ? "--projection" : "--centre";
  const Expr field = parse_expression(state.fields().front(), data);
  FieldInfo info = field->main_field ? field->main_field->info() : FieldInfo();
  info.grid = field->grid;
  const auto axes = plane_axes(field->grid, state.plane);
  if (!projected && axes && is_longitude(*axes->first)) return;
  if (state.plane != SliceState::Plane::xy || state.map == SliceState::Map::grid)
    throw UsageError(name + " is for maps, and has no meaning for this slice");
  if (!is_geographic(info)) {
    throw UsageError(fmt::format("{} is for maps, and {} has no longitudes and latitudes", name,
                                 state.fields().front()));
  }
}

ViewState slice(ViewOptions& options, const Document& document) {
  SliceState state = SliceState::initial(*document.data);
  const auto variable = options.has_any({"--rgb"}) ? std::nullopt : options.take("--var");
  state.variable = variable.value_or(state.variable);
  options.take("--plane", state.plane);
  const bool band_chosen = std::any_of(
      document.cuts.begin(), document.cuts.end(),
      [&](const auto& cut) { return document.data->find_axis(cut.first)->role == Role::band; });
  if (variable || band_chosen || state.plane != SliceState::Plane::xy) state.composite = false;
  if (const auto rgb = options.take("--rgb")) {
    std::copy_n(parse_fields("--rgb", *rgb, 3).begin(), 3, state.channels.begin());
    state.composite = true;
  }
  options.take("--projection", state.map);
  state.coastlines = !options.take("--no-coastlines");
  state.graticule = !options.take("--no-graticule");
  state.equalized = options.take("--equalize").has_value();
  if (const auto centre = options.take("--centre")) state.centre = parse_longitude(*centre);
  check_map_options(options, state, *document.data);
  const bool ramped = options.has_any({"--colormap", "--scale", "--color-range"});
  if (ramped && !options.has_any({"--rgb"}) && state.composite) {
    throw UsageError(
        "a colour map and its range are for one field, and this slice would be red, green and "
        "blue; choose a band with --var");
  }
  if (!state.composite) options.take(state.scale);
  state.classes = !ramped && !state.equalized;
  return state;
}

ViewState scatter(ViewOptions& options, const Document& document) {
  ScatterState state = ScatterState::initial(*document.data);
  options.take("--x", state.x);
  options.take("--y", state.y);
  options.take("--color", state.color);
  options.take(state.scale());
  return state;
}

ViewState histogram_from(HistogramState state, ViewOptions& options) {
  options.take("--x", state.x);
  options.take("--y", state.y);
  options.take("--weight", state.weight);
  if (const auto bins = options.take("--bins")) {
    std::tie(state.x_bins, state.y_bins) = parse_bins("--bins", *bins, HistogramState::kMostBins);
  }
  options.take(state.scale);
  return state;
}

ViewState histogram(ViewOptions& options, const Document& document) {
  return histogram_from(HistogramState::initial(*document.data), options);
}

ViewState temperature_salinity(ViewOptions& options, const Document& document) {
  std::optional<HistogramState> state = temperature_salinity_diagram(*document.data);
  if (!state && !(options.take("--x") && options.take("--y"))) {
    throw UsageError("no salinity and temperature were recognised; name them with --x and --y");
  }
  return histogram_from(state.value_or(HistogramState{.weight = "volume", .isopycnals = true}),
                        options);
}

ViewState profile(ViewOptions& options, const Document& document) {
  ProfileState state{SliceState::initial(*document.data).variable};
  options.take("--var", state.variable);
  options.take("--along", state.along);
  return state;
}

ViewState isosurface(ViewOptions& options, const Document& document) {
  IsosurfaceState state = IsosurfaceState::initial(*document.data);
  if (const auto variable = options.take("--var")) state = {*variable};
  options.take("--level", state.level);
  options.take("--color", state.color);
  options.take(state.scale);
  options.take(state.framing);
  state.floor = !options.take("--no-floor");
  return state;
}

ViewState volume(ViewOptions& options, const Document& document) {
  VolumeState state = VolumeState::initial(*document.data);
  options.take("--var", state.variable);
  if (const auto opacities = options.take("--opacity")) state.stops = parse_opacities(*opacities);
  if (options.has_any({"--highlight"})) options.take("--selections", state.selections, 2);
  options.take(state.scale);
  options.take(state.framing);
  return state;
}

ViewState spectra(ViewOptions& options, const Document& document) {
  SpectraState state;
  options.take("--scaling", state.scaling);
  options.take("--library");
  options.take("--spectrum");
  if (spectral_variable(document)) options.take("--var");
  return state;
}

ViewState correlation(ViewOptions& options, const Document& /*document*/) {
  CorrelationState state;
  if (const auto names = options.take("--vars")) state.variables = parse_fields("--vars", *names);
  options.take("--method", state.method);
  options.take("--order", state.order, 2);
  options.take("--weight", state.weight);
  if (options.take("--color-range")) state.scale.range = ColorScale::Range::shown;
  options.take(state.scale);
  return state;
}

struct Drawable {
  const char* name;
  ViewState (*make)(ViewOptions&, const Document&);
};

constexpr std::array kDrawables{Drawable{"slice", slice},
                                Drawable{"scatter", scatter},
                                Drawable{"hist2d", histogram},
                                Drawable{"ts", temperature_salinity},
                                Drawable{"profile", profile},
                                Drawable{"iso", isosurface},
                                Drawable{"volume", volume},
                                Drawable{"spectra", spectra},
                                Drawable{"correlation", correlation}};

std::vector<std::string> view_names() {
  std::vector<std::string> names;
  for (const Drawable& own : kDrawables) names.emplace_back(own.name);
  return names;
}

std::vector<Option> view_options() {
  return {
      {"--view", fmt::format("{}", fmt::join(view_names(), "|")),
       "What to draw, or several between commas as panels; ts is a temperature-salinity diagram"},
      {"--var", "V", "slice, profile, iso, volume, spectra: a variable or an expression"},
      {"--x", "X", "scatter, hist2d, ts: the horizontal field"},
      {"--y", "Y", "scatter, hist2d, ts: the vertical field"},
      {"--color", "C", "scatter, iso: colour by this field"},
      {"--plane", "xy|xz|yz", "slice: a map or a vertical section"},
      {"--rgb", "R,G,B", "slice: three fields as a composite"},
      {"--projection", "NAME",
       "slice: auto, grid, plate-carree, north-polar, south-polar or equal-area"},
      {"--centre", "LONGITUDE", "slice: what lies in the middle of a map, such as -30 or 30W"},
      {"--equalize", "", "slice: give each colour an equal share of the cells"},
      {"--no-coastlines", "", "slice, iso, volume: leave coastlines out"},
      {"--no-graticule", "", "slice: leave meridians and parallels out"},
      {"--bins", "NX[,NY]", "hist2d, ts: how many bins, up to 4096 a side"},
      {"--weight", "area|volume|EXPR", "hist2d, ts, correlation: weigh each cell by this"},
      {"--along", "DIM", "profile: the axis to follow"},
      {"--level", "L", "iso: the variable's value on the surface"},
      {"--no-floor", "", "iso: leave land and sea floor out"},
      {"--opacity", "A,B,...", "volume: from 0 to 1, at even steps along the colour bar"},
      {"--selections", "lit|alone", "volume: how --highlight shows"},
      {"--camera", "AZIMUTH,ELEVATION", "iso, volume: from where it is seen, in degrees"},
      {"--exaggeration", "N", "iso, volume: how much the vertical is stretched"},
      {"--depth", "D", "iso, volume: where the box ends"},
      {"--scaling", "values|mean|continuum", "spectra: what to divide each by"},
      {"--endmembers", "E.csv|E.sli", "Draw these spectra, or a map of theirs such as dominant"},
      {"--library", "L.sli|L.csv", "spectra: where --spectrum looks"},
      {"--spectrum", "NAME", "spectra: draw this one of the library", Option::Use::repeatable},
      {"--vars", "A,B,...", "correlation: these fields, in place of all variables or bands"},
      {"--method", "pearson|spearman", "correlation: of the values, or of their ranks"},
      {"--order", "listed|clustered", "correlation: the order of the rows"},
      {"--colormap", "NAME", "viridis, magma, hsv, blue-red, brown-green, ocean, density or grey"},
      {"--scale", "linear|log", "How values map to colours"},
      {"--color-range", "slice|steps|variable|percentile|LO,HI",
       "What the colours span; steps is the slice at all times, and percentile leaves out 2% at "
       "each end"}};
}

void add_views(const Arguments& arguments, ViewOptions& options, Document& document) {
  const std::string text = options.take("--view").value_or("slice");
  const std::vector<std::string_view> kinds = split(text, ',');
  options.take("--endmembers");
  add_spectra_to_draw(document, arguments, std::ranges::count(kinds, "spectra") > 0);
  document.views.clear();
  for (const std::string_view kind : kinds) {
    const Drawable& own = kDrawables.at(parse_choice("--view", std::string(kind), view_names()));
    const int id = static_cast<int>(document.views.size()) + 1;
    document.views.push_back({id, own.make(options, document)});
    if (arguments.has("--camera"))
      document.navigation.orbits[id] = parse_orbit(arguments.get("--camera"));
  }
  options.refuse_others(view_options(),
                        "--view " + text + (arguments.has("--rgb") ? " with --rgb" : ""));
}

void run_render(const Arguments& arguments) {
  ViewOptions options(arguments);
  const bool saved = is_workspace_path(arguments.files.front());
  if (saved) options.refuse_others(view_options(), "a workspace, which has its own views");
  Call call(arguments);
  if (!saved) add_views(arguments, options, call.document());
  for (const std::string& condition : arguments.all("--highlight")) call.select(condition);
  write_figure(call, 0, arguments);
}

}  // namespace

Subcommand render_command() {
  std::vector<Option> options{
      {"--out", "F.png|F.tif|F.svg|F.pdf|F.mp4|W.sounder",
       "Where to write the figure, or its workspace", Option::Use::required},
      data_option(),
      {"--highlight", "EXPR", "Mark these cells as a selection", Option::Use::repeatable}};
  for (const auto& more : {view_options(), figure_flags(), panel_flags(), animation_flags()})
    options.insert(options.end(), more.begin(), more.end());
  return {.name = "render",
          .help = "Draw a figure, with no display",
          .options = std::move(options),
          .run = run_render,
          .takes_workspace = true};
}

}  // namespace sounder::cli
