#pragma once

#include <functional>

#include "core/io/gdal/plugin.h"
#include "core/io/write.h"

namespace sounder::io {

/// How an output's axes become the bands, rows and columns of an image.
class RasterLayout {
 public:
  /// One direction of the image. `axis` is null if the output has none for it.
  struct Side {
    AxisPtr axis;
    std::size_t dimension = 0;
    Range range{0, 1};
    bool reversed = false;

    /// The axis's index of a row or a column.
    Index index(Index pixel) const {
      return reversed ? range.end() - 1 - pixel : range.begin + pixel;
    }
  };

  /// North up and east to the right, wherever there are coordinates. Throws UsageError if the
  /// output has no two axes for a plane, or more than one other axis that is longer than 1.
  static RasterLayout image(const std::string& path, const Output& output);
  /// A row for each spectrum and a column for each band. Throws UsageError.
  static RasterLayout library(const std::string& path, const Output& output);

  Side bands;
  Side rows;
  Side columns;

  const std::string& path() const { return path_; }
  const Output& output() const { return output_; }
  bool has_coordinates() const {
    return !columns.axis->values.empty() && !rows.axis->values.empty();
  }
  /// From the image's pixels to the axes' coordinates, or else their indices. Throws UsageError if
  /// they are unevenly spaced.
  Transform transform() const;
  /// Dates, labels or coordinates along a side; the variable's name if it has no axis.
  std::vector<std::string> names(const Side& side) const;

  /// Calls `put` with each band's part of `block`, in the image's order and the stored type.
  void rearrange(const Box& block, const void* values,
                 const std::function<void(const gdal::Window&, const void*)>& put) const;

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
