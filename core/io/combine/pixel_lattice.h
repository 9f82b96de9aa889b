#pragma once

#include "core/io/image_plane.h"

namespace sounder::io {

/// Pixels whose rows and columns run along the axes of a map.
struct PixelLattice {
  struct Side {
    /// The outer edge of the first pixel, and the step to the next.
    double start;
    double step;
    Index size;

    double end() const { return start + step * static_cast<double>(size); }
    /// How many pixels lie between `start` and the map coordinate `at`.
    double pixels_to(double at) const { return (at - start) / step; }
    bool operator==(const Side&) const = default;
  };
  std::string crs;
  Side x;
  Side y;

  /// None if the image is turned, or has no place.
  static std::optional<PixelLattice> of(const ImagePlace& place, Index columns, Index rows);
  /// With further pixels, so that it covers `other` too.
  PixelLattice covering(const PixelLattice& other) const;
  double area() const { return std::abs((x.end() - x.start) * (y.end() - y.start)); }
  double shared_area(const PixelLattice& other) const;
  ImagePlane add_to(Dataset& dataset) const;
  bool operator==(const PixelLattice&) const = default;
};

/// An image on its own pixels, which are its last two axes.
struct Tile {
  FieldPtr field;
  PixelLattice lattice;
};

/// Each pixel of `lattice` takes its value from the first tile that has a value at the pixel's
/// middle. `info` has the tiles' other axes, and then the lattice's.
FieldPtr mosaic_field(FieldInfo info, const PixelLattice& lattice, std::vector<Tile> tiles);

}  // namespace sounder::io
