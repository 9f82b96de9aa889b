#pragma once

#include "core/compute/picture.h"
#include "core/geo/map_types.h"
#include "core/state/store.h"
#include "views/figure/drawing.h"

namespace sounder {

struct Scenery;

struct Margins {
  double left = 0;
  double top = 0;
  double right = 0;
  double bottom = 0;

  bool operator==(const Margins&) const = default;
};

/// In points, which are `ratio` pixels each.
struct FigureSize {
  double width = 0;
  double height = 0;
  double ratio = 1;
  /// A brush is being dragged, so what is slow may be left out until that ends.
  bool brushing = false;
  /// The figure is a panel of a page, where no text is cut short.
  bool on_paper = false;
  /// The figure leaves out its colour bar, since the page draws one for several panels.
  bool leaves_bar_out = false;
  /// Only the layout is wanted, so `lay_out` stops the job by throwing LaidOut.
  bool is_trial = false;
  /// The least margins, by which a page lines up the frames of its panels.
  Margins least;

  bool operator==(const FigureSize&) const = default;
};

/// One side of a plot.
struct Scale {
  /// With `powers`, coordinates are the common logarithms of what the ticks say, and with
  /// `roots` their square roots, with their signs.
  enum class Ticks { numbers, whole_numbers, powers, roots, longitudes, latitudes, none };

  std::string label;
  Ticks ticks = Ticks::numbers;
  /// If set, ticks show dates in this axis's calendar, or else this axis's labels.
  AxisPtr dates;
  /// The side in the field language, for brushes. Empty if it can't be brushed.
  std::string expression;
  /// If not empty, these names replace the ticks: name i labels the stretch from i to i + 1.
  std::vector<std::string> names;
  /// The side shows longitudes, so coordinates 360 apart are the same.
  bool is_circle = false;
  /// The user wrote the label, so its units stay as they are.
  bool is_typed = false;
  /// If set, gives the place on the Earth at a coordinate, which is written under each tick.
  std::function<LonLat(double)> place_at;
};

struct ColorBar {
  std::string label;
  const ColorMap* map = nullptr;
  Interval range;
  bool logarithmic = false;
  /// Keeps `map` alive, where it was made for this figure.
  std::shared_ptr<const ColorMap> own_map;
  /// If given, the bar runs over shares of the cells, and this gives the value at a share.
  std::function<double(double)> value_at;
  /// There were no values, so `range` is only a placeholder.
  bool empty = false;
  /// Whether values lie beyond the ends of `range`, which are then pointed.
  bool passes_low = false;
  bool passes_high = false;
  /// The user wrote the label, so its units stay as they are.
  bool is_typed = false;
};

struct Raster {
  /// The plot, or the strip for a 1-D histogram above it or to its right.
  enum class Place { plot, top, right };

  Place place = Place::plot;
  Image image;
};

/// The colour that marks an analysis's findings, on any colour map and in any theme.
constexpr Rgba kMarkColor = rgba(228, 26, 28);

/// Lines in the plot's coordinates. Their colours come from the theme.
struct Curve {
  enum class Pen { data, coast, guide, marker, frame, mark, halo, ink, dashed };

  Pen pen = Pen::data;
  /// A line of one point is a dot.
  std::vector<Polyline> lines;
  /// Written at the first point.
  std::string label;
  /// If not 0, in place of the pen's.
  Rgba color = 0;
};

/// A filled polygon in the plot's coordinates. Colour 0 is the theme's ground.
struct Area {
  Polyline outline;
  Rgba color = 0;
};

/// A labelled ring round a point in the plot's coordinates.
struct Mark {
  Point at;
  Rgba color = 0;
  std::string label;
};

/// Filled discs in the plot's coordinates, with a rim round each group of them that touch.
struct Dots {
  struct Dot {
    Point at;
    Rgba color;
  };

  /// In points.
  double radius = 0;
  /// The outermost first.
  std::vector<Rgba> rims;
  std::vector<Dot> all;
};

struct LegendEntry {
  std::string text;
  /// 0: the theme's ink.
  Rgba color = 0;
  /// The pen of the entry's sample line. Without a pen the sample is a filled square.
  std::optional<Curve::Pen> pen;
};

/// An upright line that can be dragged.
struct Handle {
  double x = 0;
  Rgba color = 0;
  /// Any thread.
  std::function<Command(Point)> move;
};

/// A point of the plot that can be dragged.
struct Grip {
  Point at;
  /// Any thread.
  std::function<Command(Point)> move;
  /// False if a label already marks the point, so that no grip needs drawing.
  bool is_drawn = true;
};

/// Text on a picture, centred on a point in the plot's coordinates.
struct Inscription {
  Point at;
  std::string text;
  /// The colour behind the text; 0 for the plot's background.
  Rgba ground = 0;
};

/// How many cells of a selection a view shows.
struct Tally {
  int selection = 0;
  std::string name;
  Rgba color = 0;
  /// `count` is over the view's whole fields, and `here` over the plane or line that the view shows
  /// of them. Neither is set if the selection lies on another grid.
  std::optional<std::uint64_t> count;
  std::optional<std::uint64_t> here;
  /// `count` is of the cells within the plot's axes, and there may be more.
  bool is_in_view = false;
};

/// All that a view shows, computed by a job. The window and the exporters draw the same one.
struct Figure {
  std::string title;
  /// The line under the title, before the tallies.
  std::string summary;
  std::vector<Tally> tallies;
  /// Something that the user should know, written across the foot of the plot.
  std::string remark;
  /// The error that kept a layer from being drawn, which `remark` then reports; or null.
  std::exception_ptr problem;

  Scale x;
  Scale y;
  /// What shows when the view isn't zoomed.
  Window extent;
  /// There were no values, so `extent` and an isosurface's automatic level are only placeholders.
  bool empty = false;
  /// Zooming and panning stay within `extent`.
  bool bounded = false;
  /// y always shows all of `extent`, which follows what is seen of x.
  bool fits_height = false;
  /// A drag selects a range of the one side that has an expression.
  bool brushes_range = false;
  /// A unit along x is `stretch` times as long as one along y.
  bool isotropic = false;
  double stretch = 1;
  /// Set if the sides' expressions are a longitude and a latitude, which this map projects.
  std::optional<MapProjection> map;
  /// Whether missing cells leave holes, which a shaded ground sets off.
  bool shaded = false;
  /// Whether it has strips for 1-D histograms.
  bool has_strips = false;
  Margins margins;
  /// About how wide the layers' keys are, and how many rows of the bottom margin they take.
  std::vector<double> key_widths;
  int key_rows = 0;
  /// Room beyond the margins that is left to another figure, such as `below`.
  Margins outside;
  /// A plot of curves under this one, which has no camera and takes no input; or null.
  std::shared_ptr<const Figure> below;
  /// What the rasters cover.
  Window window;

  std::vector<Raster> rasters;
  std::vector<Curve> curves;
  std::vector<Area> areas;
  std::vector<Dots> dots;
  std::vector<Mark> marks;
  std::vector<Handle> handles;
  std::vector<Grip> grips;
  /// A layer's drawing, and how many of the figure's curves and groups of dots lie beneath it.
  /// `drawings` has the lowest first.
  struct Stacked {
    std::shared_ptr<const Drawing> drawing;
    std::size_t curves;
    std::size_t dots;
  };
  std::vector<Stacked> drawings;
  /// A slice's layers, with the values that they chose automatically filled in.
  std::vector<Layer> settled_layers;
  /// The outline of the background of a map that has no axes.
  Polyline ground;
  /// To the right of a plot that has no colour bar.
  std::vector<LegendEntry> legend;
  /// Lines of text in a corner of the plot, each after a square of its colour unless that is 0.
  std::vector<LegendEntry> notes;
  std::vector<Inscription> inscriptions;
  std::optional<ColorBar> color_bar;
  /// The cell that was clicked.
  std::optional<Point> marker;
  /// The line at a slider's index. A figure of this view alone leaves it out.
  std::optional<Polyline> cursor;
  /// Set for a view in three dimensions.
  std::shared_ptr<const Scenery> scenery;

  /// The figure shows the cell under the pointer in another view, if any, and not the clicked cell.
  bool follows_pointer = false;
  /// What a drag between two points does in place of a brush; a click is one of no length.
  std::function<Command(Point, Point)> sweep;
  /// Replaces `sweep` while the user is masking bands.
  std::function<Command(Point, Point)> mask;

  /// What a drag does in place of panning.
  std::function<Command(Point, Point)> turn;
  /// Set for a map: what lies at a point. Any thread.
  std::function<std::optional<LonLat>(Point)> place_at;

  /// Lines that tell the values at a point. It may read device memory: engine thread.
  std::function<std::vector<std::string>(Point)> probe;
  /// The indices that a click at a point chooses. Any thread.
  std::function<std::map<std::string, Index>(Point)> pick;
  /// What else a click does. Any thread.
  std::function<std::optional<Command>(Point)> click;
  /// If set, gives the figure's numbers as CSV. It may read device memory: engine thread.
  std::function<std::string()> csv;

  bool takes_brushes() const {
    return brushes_range || (!x.expression.empty() && !y.expression.empty());
  }
  /// The map that the figure's brushes lie on; none if they are in the units of the expressions.
  std::optional<MapProjection> brush_map() const {
    return map && map->kind != Projection::plate_carree ? map : std::nullopt;
  }
  /// Names the coordinates of the two sides. A camera applies only if its window is in these.
  std::array<std::string, 2> coordinates() const {
    if (brush_map()) return map_camera_coordinates(*map, x.expression, y.expression);
    return {x.label + x.expression, y.label + y.expression};
  }
};

}  // namespace sounder
