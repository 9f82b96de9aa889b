#pragma once

#include "core/data/dataset.h"
#include "core/io/grib/message_file.h"

namespace sounder::grib {

/// The horizontal axes and places of the fields on one grid. Rows and columns run the way that the
/// messages store them.
struct MessageGrid {
  Grid plane;
  Geometry geometry;
  /// The attributes to give the grid's variables, if CF's attributes are what places them.
  std::vector<Attribute> attributes;
  /// The values run down the columns, and not along the rows.
  bool by_columns = false;
  /// Every second row, or column, runs backwards.
  bool alternates = false;
  /// Whether vectors have their components along its axes, where those don't point east and north.
  bool turns_vectors = false;

  /// Puts a message's values in the order of `plane`.
  void arrange(std::vector<double>& values) const;
};

/// As ecCodes names it, such as "reduced_gg".
std::string grid_type(const Message& message);
/// Whether fields of this type of grid are coefficients of waves, and not values at places.
bool is_spectral(std::string_view type);

/// Adds its axes and positions to `dataset`, with `suffix` after their names. Throws DataError with
/// the cause alone.
MessageGrid read_grid(const std::shared_ptr<const MessageFile>& file, const Record& record,
                      const Message& message, const std::string& suffix, Dataset& dataset);

/// Parallels that each have their own number of points, which run eastwards.
struct ReducedRows {
  std::vector<double> latitudes;
  /// The latitudes of the boundaries between rows: one more than there are rows.
  std::vector<double> edges;
  struct Row {
    Index count;
    double west;
    double step;
  };
  std::vector<Row> rows;
};
/// In reduced_grid.cpp: such points as the cells of a mesh along `axis`.
Geometry reduced_geometry(const AxisPtr& axis, ReducedRows rows);

}  // namespace sounder::grib
