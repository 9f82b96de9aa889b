#pragma once

#include "core/kernel/shade.h"

namespace sounder::kernel {

/// A field's values at the points of some planes of a lattice, x fastest.
struct Points {
  /// Where each plane starts.
  const void* const* planes;
  Element element;
  int size[3];
  /// How many values are stored along x. On a grid that goes round the globe this is `size[0]` - 1,
  /// since the last point repeats the first.
  int columns;
  /// The lattice's number for plane 0.
  int first;

  template <class T>
  SOUNDER_SHARED const T* row(int j, int k) const {
    return static_cast<const T*>(planes[k]) + j * columns;
  }
  template <class T>
  SOUNDER_SHARED T value(int i, int j, int k) const {
    return row<T>(j, k)[i == columns ? 0 : i];
  }
  SOUNDER_SHARED double at(const int* p) const {
    return element == Element::f32 ? value<float>(p[0], p[1], p[2])
                                   : value<double>(p[0], p[1], p[2]);
  }
  /// The indices of the point with that number in plane `k`.
  SOUNDER_SHARED void locate(U32 point, int k, int* p) const {
    p[1] = static_cast<int>(point / size[0]);
    p[0] = static_cast<int>(point) - p[1] * size[0];
    p[2] = k;
  }
};

/// One coordinate (x, y or z) of a lattice's points. Its stride is 0 along the axes that it doesn't
/// vary on.
struct Coordinate {
  const float* values;
  int stride[3];

  SOUNDER_SHARED const float* at(const int* p) const {
    return values + (p[0] * stride[0] + p[1] * stride[1] + p[2] * stride[2]);
  }
};

/// Finds for each column how many levels lie above the sea floor, which is taken to lie just below
/// the lowest value that is present. It is run on one slab after another.
struct FindFloor {
  Points points;
  /// Whether level 0 is the lowest.
  bool rising;
  int all_levels;
  int* levels;

  SOUNDER_SHARED void operator()(long long column) const {
    int p[3];
    points.locate(static_cast<U32>(column), 0, p);
    int count = points.first == 0 ? 0 : levels[column];
    for (int n = 0; n < points.size[2]; ++n) {
      p[2] = rising ? n : points.size[2] - 1 - n;
      const int own = rising ? all_levels - points.first - p[2] : points.first + p[2] + 1;
      if (own <= count) break;
      if (present(points.at(p))) count = own;
    }
    levels[column] = count;
  }
};

}  // namespace sounder::kernel
