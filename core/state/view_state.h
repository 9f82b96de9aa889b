#pragma once

#include <array>
#include <variant>

#include "core/compute/request.h"
#include "core/data/dataset.h"
#include "core/geo/projection.h"
#include "core/state/layers.h"

namespace sounder {

// Fields are named by text, which is a variable's name or an expression. Where `block` isn't 0,
// the program's render block of that number, from 1, gives the fields and the colours instead.
// `follows` is the id of the slice that a view goes by; 0, or a closed one's, stands for the first.
// The files of core/state/options declare how each member is saved, shown and typed.

/// What the rest of the program must know of a kind of view. Each state has one as `kKind`, beside
/// `initial`, which is what a new view shows of a data set, and `fields`, of which some may be "".
struct ViewKind {
  /// The shape of space that the view needs: any (`plot`), its own proportions (`map`), a box in
  /// three dimensions, a square with rows of names, or one plot above another (`stack`).
  enum class Shape { plot, map, box, square, stack };
  /// Whether it shows the values at the clicked cell, which slices then mark.
  enum class Cell { ignored, shown };

  constexpr ViewKind(const char* saved_as, const char* titled, const char* offered_as, Shape room,
                     Cell clicked, const char* told_of_in)
      : name(saved_as),
        title(titled),
        menu_entry(offered_as),
        shape(room),
        cell(clicked),
        page(told_of_in) {}

  /// The kind's name in workspaces.
  const char* name;
  const char* title;
  const char* menu_entry;
  Shape shape;
  Cell cell;
  /// The manual's page for this view, perhaps with a heading.
  const char* page;
};

struct ColorScale {
  /// `percentile` leaves out 2% of what is shown at each end. `steps` covers what is shown at
  /// other time steps too, so that it holds while they are stepped through.
  enum class Range { shown, variable, typed, percentile, steps };

  std::string map = "viridis";
  bool logarithmic = false;
  Range range = Range::shown;
  Interval typed;
  /// An automatic range reaches equally far on both sides of 0.
  bool centred = false;
  /// Another field, whose values an automatic range spans too; or empty.
  std::string shared_with;
  bool reversed = false;

  bool operator==(const ColorScale&) const = default;
};

/// How selections show. With `outline`, selected cells keep their colours within a line of the
/// selection's colour, and the others are dimmed. `tint` covers them with that colour.
enum class HighlightStyle { outline, tint };

struct SliceState {
  static constexpr ViewKind kKind{
      "slice", "Slice", "New &Slice", ViewKind::Shape::map, ViewKind::Cell::ignored, "maps.md"};

  /// t is time. It runs upwards against x, and to the right against y or z.
  enum class Plane { xy, xz, yz, xt, yt, zt };
  /// `grid` draws the axes' coordinates as they are, and `own` draws the projection that the data
  /// is stored in. The values between are in the order of `Projection`.
  enum class Map {
    automatic,
    grid,
    plate_carree,
    north_polar,
    south_polar,
    equal_area,
    robinson,
    mollweide,
    orthographic,
    lambert,
    own
  };

  std::string variable;
  Plane plane = Plane::xy;
  ColorScale scale;
  /// Whether `channels` are drawn as red, green and blue in place of the variable.
  bool composite = false;
  std::array<std::string, 3> channels;
  Map map = Map::automatic;
  /// The lowest first.
  std::vector<Layer> layers = usual_layers();
  /// Each colour covers an equal share of the cells. A composite keeps its hues.
  bool equalized = false;
  int block = 0;
  /// The longitude in the middle of a map. None: that of the grid.
  std::optional<double> centre;
  /// A field of classes is drawn in their own colours, with a legend.
  bool classes = true;
  /// Each is an axis, by its name or its role, in place of that side of `plane`; or empty.
  std::string across;
  std::string up;
  HighlightStyle highlight_style = HighlightStyle::outline;
  /// A composite's channels are hue, saturation and value.
  bool hsv = false;
  /// In the middle of a globe or a conic map. None: that of the grid.
  std::optional<double> centre_latitude;
  /// As `parse_steps` reads it. Empty: the colours are continuous.
  std::string steps;
  /// Steps are drawn from values that are interpolated between the cells' centres.
  bool smooth = true;
  /// If given, it is a section along great circles through "lon,lat lon,lat …".
  std::string track;
  /// A section's height goes by the square root of the depth.
  bool stretched = false;
  /// Of a composite's channels, as `parse_stretches` reads it.
  std::string stretches;

  /// The projection that `map` names, if any.
  std::optional<Projection> projection() const {
    if (map < Map::plate_carree || map == Map::own) return std::nullopt;
    return static_cast<Projection>(static_cast<int>(map) - static_cast<int>(Map::plate_carree));
  }
  /// `own`, with the centre that the user has chosen.
  MapProjection centred(MapProjection own) const {
    own.central_longitude = centre.value_or(own.central_longitude);
    if (own.takes_latitude()) own.central_latitude = centre_latitude.value_or(own.central_latitude);
    return own;
  }

  static SliceState initial(const Dataset& data);
  std::vector<std::string> fields() const {
    if (composite) return {channels.begin(), channels.end()};
    return {variable};
  }
  bool operator==(const SliceState&) const = default;
};

struct ScatterState {
  static constexpr ViewKind kKind{"scatter",
                                  "Scatter",
                                  "New S&catter Plot",
                                  ViewKind::Shape::plot,
                                  ViewKind::Cell::ignored,
                                  "views.md#the-bulk-of-the-data"};

  std::string x;
  std::string y;
  /// Empty: by density.
  std::string color;
  ColorScale field_scale;
  ColorScale density_scale{"density", true};
  int block = 0;
  /// With equal ranges, the 1:1 line, and the bias, RMS difference and correlation of y against x.
  bool compare = false;
  PointsShown points = PointsShown::nearby;
  HighlightStyle highlight_style = HighlightStyle::outline;
  /// The axes leave out far tails of the data.
  bool bulk = false;

  ColorScale& scale() { return color.empty() ? density_scale : field_scale; }
  static ScatterState initial(const Dataset& data);
  std::vector<std::string> fields() const { return {x, y, color}; }
  bool operator==(const ScatterState&) const = default;
};

struct HistogramState {
  static constexpr ViewKind kKind{"histogram",
                                  "Histogram",
                                  "New &Histogram",
                                  ViewKind::Shape::plot,
                                  ViewKind::Cell::ignored,
                                  "views.md#histograms"};
  static constexpr int kMostBins = 4096;

  std::string x;
  /// Empty: the histogram is of x alone.
  std::string y;
  int x_bins = 128;
  int y_bins = 128;
  /// "area", "volume", an expression, or empty.
  std::string weight;
  ColorScale scale{"density", true};
  /// Lines of equal sigma0, taking x for salinity and y for potential temperature.
  bool isopycnals = false;
  PointsShown points = PointsShown::nearby;
  /// For x alone: the bars' heights are on a logarithmic axis.
  bool log_heights = false;
  HighlightStyle highlight_style = HighlightStyle::outline;
  /// The axes leave out far tails of the data.
  bool bulk = false;

  static HistogramState initial(const Dataset& data);
  std::vector<std::string> fields() const { return {x, y}; }
  bool operator==(const HistogramState&) const = default;
};

struct ProfileState {
  static constexpr ViewKind kKind{
      "profile", "Profile", "New &Profile", ViewKind::Shape::plot, ViewKind::Cell::shown,
      "views.md"};

  /// Empty: the variable of the slice that the view follows.
  std::string variable;
  /// An axis's name. Empty: depth, else band, else time.
  std::string along;
  int follows = 0;

  static ProfileState initial(const Dataset& /*data*/) { return {}; }
  std::vector<std::string> fields() const { return {variable}; }
  bool operator==(const ProfileState&) const = default;
};

/// Everything, and each selection, reduced to one number at each step of an axis.
struct SeriesState {
  static constexpr ViewKind kKind{
      "series",         "Series", "New S&eries", ViewKind::Shape::plot, ViewKind::Cell::ignored,
      "views.md#series"};

  /// `size` is the volume, area or number of the cells that have a value.
  enum class Summary { average, integral, size };

  /// Empty: the variable of the slice that the view follows.
  std::string variable;
  /// An axis, by its name or its role. Empty: time, else the first of the others.
  std::string along;
  Summary summary = Summary::average;
  int follows = 0;
  /// Whether the average of all cells shows beside those of selections.
  bool everything = true;

  static SeriesState initial(const Dataset& /*data*/) { return {}; }
  std::vector<std::string> fields() const { return {variable}; }
  bool operator==(const SeriesState&) const = default;
};

/// The box that a view in three dimensions is drawn in.
struct Framing {
  /// How much the vertical is stretched. None: as much as makes a flat box legible.
  std::optional<double> exaggeration;
  /// Where a box whose vertical axis points down ends. None: below all that the view shows.
  std::optional<double> depth;
  bool coastlines = true;

  bool operator==(const Framing&) const = default;
};

struct IsosurfaceState {
  static constexpr ViewKind kKind{"isosurface",
                                  "Isosurface",
                                  "New &Isosurface",
                                  ViewKind::Shape::box,
                                  ViewKind::Cell::ignored,
                                  "three-dimensions.md#isosurface"};

  enum class Slice { hidden, outline, colored };

  std::string variable;
  /// None: a round number near the middle of the variable's range.
  std::optional<double> level;
  /// Empty: one plain colour.
  std::string color;
  ColorScale scale;
  Framing framing;
  bool floor = true;
  /// How the plane of the slice that it follows shows.
  Slice slice = Slice::outline;
  /// Whether each selection has a surface of its own round it.
  bool hulls = true;
  int block = 0;
  int follows = 0;
  HighlightStyle highlight_style = HighlightStyle::outline;

  static IsosurfaceState initial(const Dataset& data);
  std::vector<std::string> fields() const { return {variable, color}; }
  bool operator==(const IsosurfaceState&) const = default;
};

/// A corner of the curve that gives each value its opacity.
struct OpacityStop {
  /// A share of the colour range.
  double at = 0;
  /// The opacity of a layer whose thickness is a 16th of the box's shortest side.
  double opacity = 0;
  /// 0: the colour map's.
  kernel::Rgba color = 0;

  bool operator==(const OpacityStop&) const = default;
};

struct VolumeState {
  static constexpr ViewKind kKind{"volume",
                                  "Volume",
                                  "New &Volume",
                                  ViewKind::Shape::box,
                                  ViewKind::Cell::ignored,
                                  "three-dimensions.md#volume"};

  /// `lit` shows selected cells in their selection's colour within the faded field. `alone` shows
  /// only them, in the field's colours. `ignored` shows them like all other cells.
  enum class Selections { lit, alone, ignored };

  std::string variable;
  ColorScale scale;
  /// At least one, in ascending order.
  std::vector<OpacityStop> stops{{0, 0.01}, {0.3, 0.15}, {1, 0.95}};
  Selections selections = Selections::lit;
  Framing framing;
  int block = 0;

  static VolumeState initial(const Dataset& data);
  std::vector<std::string> fields() const { return {variable}; }
  bool operator==(const VolumeState&) const = default;
};

struct SpectraState {
  static constexpr ViewKind kKind{"spectra",
                                  "Spectra",
                                  "New Spect&ra View",
                                  ViewKind::Shape::plot,
                                  ViewKind::Cell::shown,
                                  "spectra.md#the-spectra-view"};

  /// The values; their ratios to the spectrum's mean; or to its continuum.
  enum class Scaling { values, mean, continuum };
  enum class Endmembers { all, current, none };

  Scaling scaling = Scaling::values;
  Endmembers endmembers = Endmembers::all;

  static SpectraState initial(const Dataset& /*data*/) { return {}; }
  std::vector<std::string> fields() const { return {}; }
  bool operator==(const SpectraState&) const = default;
};

struct CorrelationState {
  static constexpr ViewKind kKind{
      "correlation",           "Correlation",           "New C&orrelation Heatmap",
      ViewKind::Shape::square, ViewKind::Cell::ignored, "correlation.md#the-heatmap"};
  static constexpr int kMostVariables = 1000;
  enum class Method { pearson, spearman };
  /// `selection` is the active selection, or all cells while that is empty. `difference` is the
  /// active selection's coefficients less those of `minus`.
  enum class Over { selection, everything, difference };
  /// `clustered` goes by all cells, so that rows stay in place while a brush moves.
  enum class Order { listed, clustered, clustered_by_selection };

  /// Empty: all variables, or all bands.
  std::vector<std::string> variables;
  Method method = Method::pearson;
  Over over = Over::selection;
  /// A selection's id; 0 for all cells.
  int minus = 0;
  /// "area", "volume", an expression, or empty.
  std::string weight;
  Order order = Order::listed;
  ColorScale scale{"blue-red", false, ColorScale::Range::typed, {-1, 1}};

  static CorrelationState initial(const Dataset& /*data*/) { return {}; }
  std::vector<std::string> fields() const { return variables; }
  bool operator==(const CorrelationState&) const = default;
};

/// The time-frequency view.
struct LagState {
  static constexpr ViewKind kKind{
      "time-frequency",       "Time–Frequency",        "New Time–Fre&quency View",
      ViewKind::Shape::stack, ViewKind::Cell::ignored, "correlation.md#the-time-frequency-view"};

  /// `both` is the picture, above the scores over time or else by lag.
  enum class Show { both, picture, over_time, by_lag };

  std::string reference;
  /// An axis's name. Empty: time or x if that is long enough for bands, else the longest.
  std::string along;
  /// The variable whose picture shows. Empty: the best.
  std::string with;
  /// The variables that are ranked. Empty: all variables, or all bands.
  std::vector<std::string> variables;
  int top = 10;
  /// In samples. Negative: a quarter of the axis.
  int max_lag = -1;
  /// The time step at which the reference stays while the others follow the slider, or −1.
  int held_step = -1;
  /// Just the line through the clicked cell, in place of all lines pooled.
  bool one_line = false;
  bool in_selection = false;
  Show show = Show::both;
  ColorScale scale = CorrelationState().scale;

  static LagState initial(const Dataset& data);
  std::vector<std::string> fields() const { return {reference, with}; }
  bool operator==(const LagState&) const = default;
};

/// In the order of the View menu.
using ViewState =
    std::variant<SliceState, ScatterState, HistogramState, ProfileState, SeriesState,
                 IsosurfaceState, VolumeState, SpectraState, CorrelationState, LagState>;

/// One of each kind, with no fields.
std::vector<ViewState> blank_states();
const ViewKind& kind_of(const ViewState& state);

/// Whether the view shows its own fields, and not a render block of the program.
template <class State>
bool is_plain(const State& state) {
  if constexpr (requires { state.block; }) return state.block == 0;
  return true;
}

/// The fields that a view names, as text.
std::vector<std::string> fields_of(const ViewState& state);
/// Whether all of the view's fields can be evaluated on `data`.
bool fits_data(const ViewState& state, const Dataset& data);

}  // namespace sounder
