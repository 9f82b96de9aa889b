#pragma once

#include <functional>

#include "core/io/gdal/plugin.h"
#include "core/io/write.h"

namespace sounder::io {

/// The source's transform, moved to the corner of the output's box, if the output's x and y
/// count the pixels of a raster that lies turned on its map.
std::optional<gdal::Transform> pixel_transform(const Output& output);

/// How an output's axes become the bands, rows and columns of an image.
class RasterLayout {
 public:
  /// One direction of the image. `axis` is null if the output has none for it.
  struct Side {
    AxisPtr axis;
    std::size_t dimension = 0;
    Range range{0, 1};
    bool reversed = false;
  };

  /// North up and east to the right, wherever there are coordinates. Throws UsageError if the
  /// output has no two axes for a plane, or more than one other axis that is longer than 1.
  static RasterLayout image(const std::string& path, const Output& output);
  /// A row for each spectrum and a column for each band. Throws UsageError.
  static RasterLayout library(const std::string& path, const Output& output);

  Side bands;
  Side rows;
  Side columns;

  /// Nothing if the axes have no coordinates. Throws UsageError if they are unevenly spaced.
  std::optional<gdal::Transform> transform() const;
  /// Dates, labels or coordinates along a side; the variable's name if it has no axis.
  std::vector<std::string> names(const Side& side) const;

  /// Calls `put` with each band's part of `block`, in the image's order and the stored type.
  void rearrange(const Box& block, const void* values,
                 const std::function<void(const gdal::Window&, const void*)>& put) const;

  /// Where the image lies on the Earth, and what had to be left out of that.
  struct Placement {
    std::optional<gdal::Transform> transform;
    std::optional<CrsInfo> crs;
    /// The axes are true longitude and latitude.
    bool geographic = false;
    std::vector<std::string> notices;
  };
  /// Loads the GDAL plug-in, if there is a projection to translate.
  Placement placement() const;

 private:
  RasterLayout(std::string path, Output output);
  Side side_of(const AxisPtr& axis) const;
  /// The one axis longer than 1 that is neither of these, or else one that is 1 long.
  Side other_side(const AxisPtr& a, const AxisPtr& b, std::string_view holds) const;
  /// The outer edge of the first pixel, and the step to the next.
  std::pair<double, double> spacing(const Side& side) const;

  std::string path_;
  Output output_;
};

}  // namespace sounder::io
