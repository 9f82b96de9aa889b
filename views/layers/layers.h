#pragma once

#include "views/figure/placement.h"
#include "views/slice/point_values.h"

namespace sounder {

/// The slice that a layer draws on. Its figure is laid out, and its colours are painted.
struct LayerTarget {
  const Scene& scene;
  const Plane& plane;
  /// What the slice shows, resolved.
  Expr field;
  Placement placement;
  /// For what is painted cell by cell. Lines and dots go into the figure.
  Picture& picture;
  Figure& figure;
  int view = 0;
  /// Of a section along one; or empty.
  std::string track;

  /// Adds the drawing that `make` gives, which is kept for as long as `key` and the plot stay.
  const Drawing& add(Digest key, const std::function<Drawing()>& make) const;
  /// The layer that is being drawn, for what it chooses by itself.
  template <class Kind>
  Kind& settled() const {
    return std::get<Kind>(figure.settled_layers.back());
  }

  /// An expression as the slice can show it: along its track, and on its cells unless it is a map.
  Task<Expr> values_of(std::string text) const;
  /// With the plane that those values lie on in this plot.
  PlaneValues on_plane(const Expr& values) const;
  /// So many parts of the plot that each is about `spacing` points long and high.
  PixelSize lattice(double spacing) const;
};

/// For `Figure::key_widths`.
std::vector<double> key_widths(const std::vector<Layer>& layers);

/// The lowest first. One that has no place on this slice draws nothing, and one that fails becomes
/// the figure's `problem`.
Task<bool> draw_layers(const LayerTarget& target, std::vector<Layer> layers);

// Each in its own file. They give whether they have drawn anything.
Task<bool> draw_layer(const LayerTarget& target, GraticuleLayer layer);
Task<bool> draw_layer(const LayerTarget& target, CoastLayer layer);
Task<bool> draw_layer(const LayerTarget& target, PointLayer layer);
Task<bool> draw_layer(const LayerTarget& target, ChangeLayer layer);
Task<bool> draw_layer(const LayerTarget& target, EndmemberLayer layer);
Task<bool> draw_layer(const LayerTarget& target, TrackLayer layer);
Task<bool> draw_layer(const LayerTarget& target, LandLayer layer);
Task<bool> draw_layer(const LayerTarget& target, HatchLayer layer);
Task<bool> draw_layer(const LayerTarget& target, ContourLayer layer);
Task<bool> draw_layer(const LayerTarget& target, ArrowLayer layer);
Task<bool> draw_layer(const LayerTarget& target, StreamlineLayer layer);
Task<bool> draw_layer(const LayerTarget& target, OverlayLayer layer);
template <NoteShape shape>
Task<bool> draw_layer(const LayerTarget& target, NoteLayer<shape> layer);
Task<bool> draw_layer(const LayerTarget& target, SmallMapLayer layer);

/// In land.cpp: for each of some equal parts of a section's width, how far down the plot it has
/// values, from 0 to 1.
Task<std::shared_ptr<const std::vector<double>>> floor_shares(const LayerTarget& target);

}  // namespace sounder
