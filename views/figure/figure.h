#pragma once

#include "core/compute/picture.h"
#include "core/geo/map_types.h"
#include "core/state/store.h"

namespace sounder {

struct Scenery;

/// In points, which are `ratio` pixels each.
struct FigureSize {
  double width = 0;
  double height = 0;
  double ratio = 1;

  bool operator==(const FigureSize&) const = default;
};

struct Margins {
  double left = 0;
  double top = 0;
  double right = 0;
  double bottom = 0;
};

/// One side of a plot.
struct Scale {
  /// With `powers`, coordinates are the common logarithms of what the ticks say.
  enum class Ticks { numbers, whole_numbers, powers, longitudes, latitudes, none };

  std::string label;
  Ticks ticks = Ticks::numbers;
  /// If set, ticks stand at its indices and show its labels.
  AxisPtr dates;
  /// The side in the field language, for brushes. Empty if it can't be brushed.
  std::string expression;
  /// If any, the ticks: name i stands for the stretch from i to i + 1.
  std::vector<std::string> names;
  /// It holds longitudes, so that coordinates 360 apart are the same.
  bool is_circle = false;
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
  /// There were no values, so `range` only stands in.
  bool empty = false;
};

struct Raster {
  /// The plot, or the strip for a 1-D histogram above it or to its right.
  enum class Place { plot, top, right };

  Place place = Place::plot;
  Image image;
};

/// Of what an analysis has found, on any colour map and in any theme.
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

struct LegendEntry {
  std::string text;
  /// 0: the theme's ink.
  Rgba color = 0;
  /// Without one, a filled square.
  std::optional<Curve::Pen> pen;
};

/// An upright line that can be dragged.
struct Handle {
  double x = 0;
  Rgba color = 0;
  /// Any thread.
  std::function<Command(Point)> move;
};

/// Text on a picture, centred on a point in the plot's coordinates.
struct Inscription {
  Point at;
  std::string text;
  /// What it stands on; 0 for the plot's own ground.
  Rgba ground = 0;
};

/// How many cells of a selection a view shows.
struct Tally {
  int selection = 0;
  std::string name;
  Rgba color = 0;
  /// In the view's whole fields, and in the plane or line that it shows of them. There is neither
  /// if
  /// the selection lies on another grid.
  std::optional<std::uint64_t> count;
  std::optional<std::uint64_t> here;
};

/// All that a view shows, computed by a job. The window and the exporters draw the same one.
struct Figure {
  std::string title;
  /// The line under the title, before the tallies.
  std::string summary;
  std::vector<Tally> tallies;
  /// Something that the user should know, written across the foot of the plot.
  std::string remark;

  Scale x;
  Scale y;
  /// What shows when the view isn't zoomed.
  Window extent;
  /// There were no values, so `extent` and an isosurface's own level only stand in.
  bool empty = false;
  /// Zooming and panning stay within `extent`.
  bool bounded = false;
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
  /// Room beyond the margins that is left to another figure,
  Margins outside;
  /// such as this plot of curves, which has no camera and takes no input.
  std::shared_ptr<const Figure> below;
  /// What the rasters cover.
  Window window;

  std::vector<Raster> rasters;
  std::vector<Curve> curves;
  std::vector<Area> areas;
  std::vector<Mark> marks;
  std::vector<Handle> handles;
  /// To the right of a plot that has no colour bar.
  std::vector<LegendEntry> legend;
  std::vector<Inscription> inscriptions;
  std::optional<ColorBar> color_bar;
  /// The cell that was clicked.
  std::optional<Point> marker;
  /// Set for a view in three dimensions.
  std::shared_ptr<const Scenery> scenery;

  /// It shows the cell under the pointer in another view, if there is one, and not the clicked one.
  bool follows_pointer = false;
  /// What a drag between two points does in place of a brush; a click is one of no length.
  std::function<Command(Point, Point)> sweep;
  /// What it does instead while the user is masking.
  std::function<Command(Point, Point)> mask;

  /// Lines that tell the values at a point. It may read device memory: engine thread.
  std::function<std::vector<std::string>(Point)> probe;
  /// The indices that a click at a point chooses. Any thread.
  std::function<std::map<std::string, Index>(Point)> pick;
  /// What else a click does. Any thread.
  std::function<std::optional<Command>(Point)> click;
  /// Its numbers as a table, if it has one. Any thread.
  std::function<std::string()> csv;

  /// Whether x goes right round the globe, so that it can be panned without end.
  bool is_endless() const { return x.is_circle && bounded && std::abs(extent.x.span()) > 359.99; }
  /// The map that its brushes lie on; none if they are in the expressions' own units.
  std::optional<MapProjection> brush_map() const {
    return map && map->kind != Projection::plate_carree ? map : std::nullopt;
  }
  /// What a camera's window must be in, to apply to this figure.
  std::array<std::string, 2> coordinates() const {
    if (brush_map()) return map_camera_coordinates(*map, x.expression, y.expression);
    return {x.label + x.expression, y.label + y.expression};
  }
};

}  // namespace sounder
