#pragma once

#include "views/figure/figure.h"
#include "views/space/stage.h"

namespace sounder {

/// Text beside an edge of the box.
struct EdgeLabel {
  /// On the edge, in the plot's coordinates.
  Point at;
  /// On screen, of unit length: at right angles to the edge, and away from the box.
  Point away;
  std::string text;
  /// Set for an axis's title, which runs along the edge this many points off it. Other labels have
  /// a tick.
  std::optional<double> title_gap;
};

/// A number that a view has used, and the values that would make sense in its place.
struct Dial {
  double value = 0;
  Interval range;
};

/// The part of a figure that has three dimensions. The plot's own coordinates run from −1 to 1.
struct Scenery {
  /// The box's far sides and their lines, which lie behind the picture.
  std::vector<Polyline> panes;
  std::vector<Curve> behind;
  std::vector<EdgeLabel> labels;
  /// If given, VTK draws the figure's picture from this stage.
  std::optional<Stage> stage;
  /// The selections, which lie over the stage.
  std::optional<Image> marks;

  Orbit orbit;
  /// Gives the window that keeps the same place in the plot's middle when seen from another orbit.
  std::function<Window(const Orbit&)> window_from;
  /// The indices that a click at a point chooses. Engine thread.
  std::function<std::map<std::string, Index>(Point)> pick;

  std::optional<Dial> level;
  std::optional<Dial> exaggeration;
  std::optional<Dial> depth;

  /// An isosurface, and the second field on its vertices if there is one.
  MeshPtr mesh;
  Expr color;
  /// How many of a volume's cells take each share of the colour bar.
  std::vector<std::uint64_t> histogram;
};

}  // namespace sounder
