#pragma once

#include "core/compute/session.h"
#include "core/spectral/cube.h"
#include "core/spectral/kernels.h"
#include "core/spectral/matrix.h"
#include "core/spectral/pixel_array.h"
#include "core/spectral/settings.h"

namespace sounder::spectral {

/// Takes a cube through the back end's memory some rows at a time, so it may be of any size.
class Strips {
 public:
  /// Called with a strip and the number of its first pixel in the cube.
  using Visit = std::function<void(const kernel::Strip&, Index)>;

  /// With the good bands: all but those that are missing in most pixels, or zero in all.
  /// Throws UsageError if there are none.
  static Task<Strips> open(Session& session, Cube cube);

  Session& session() const { return *session_; }
  Kernels& kernels() const { return session_->backend().kernels<Kernels>(); }
  const Cube& cube() const { return cube_; }
  Index strip_cells() const;

  /// The bands that take part, as indices of the band axis.
  const std::vector<Index>& bands() const { return bands_; }
  int band_count() const { return static_cast<int>(bands_.size()); }
  void use_bands(std::vector<Index> bands);
  /// The same bands over other rows and columns.
  Strips over(Range rows, Range columns) const;
  /// Values of the bands in use, spread over the whole band axis.
  Spectrum on_axis(std::span<const double> values) const;

  /// Skips strips with no selected pixel if `sparse`.
  Task<bool> for_each(Visit visit, bool sparse = true) const;
  /// The part of a job's progress that the next pass reports.
  Interval progress;

  /// For each class, the sums of each band in use. `labels` has a class or NaN for each pixel;
  /// without any, all usable pixels are of one class.
  Task<std::vector<kernel::BandSums>> sum_classes(PixelArray<float> labels, int classes) const;

 private:
  Strips(Session& session, Cube cube) : session_(&session), cube_(std::move(cube)) {}

  static Task<std::vector<Index>> find_good_bands(Session& session, Cube cube);

  Session* session_;
  Cube cube_;
  std::vector<Index> bands_;
  BufferPtr planes_;
};

}  // namespace sounder::spectral
