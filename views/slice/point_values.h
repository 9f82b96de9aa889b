#pragma once

#include "views/slice/plane.h"

namespace sounder {

/// Some values on a plane's cells, and where the plane lies in a plot.
struct PlaneValues {
  Plane plane;
  Expr values;
};

/// The values at the centres of `size` equal parts of a window, row by row from the top. Each is
/// that of the cell there; or if `smooth`, linear between the centres of the cells round it.
Task<BufferPtr> values_at_points(Session& session, PlaneValues own, Window window, PixelSize size,
                                 bool smooth);
/// The values of the cells at some evenly spaced columns and rows, row after row.
Task<BufferPtr> values_of_cells(Session& session, PlaneValues own, std::vector<Index> columns,
                                std::vector<Index> rows);

/// Copies a buffer of floats or doubles to the host, as doubles.
std::vector<double> doubles_of(const Buffer& values);

}  // namespace sounder
