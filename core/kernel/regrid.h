#pragma once

// The steps of regridding. Like those of lines.h, each is called once for every place of `to`.

#include "core/kernel/lines.h"

namespace sounder::kernel {

/// Sparse weights: target i takes the entries from `starts[i]` up to `starts[i + 1]`.
struct Weights {
  const I64* starts;
  const I64* sources;
  const double* values;
};

/// Which of a target's sources must have values for it to have one. The others are left out.
enum class Needs : U8 { any, heaviest, all };

/// The weighted mean of some cells. A cell's weight is the product of one along the lines and one
/// across them.
template <class T>
struct Blend {
  const T* in;
  Lines from;
  T* out;
  Lines to;
  Weights along;
  /// The weights across the lines. If its pointers are null, lines aren't mixed with one another.
  Weights across;
  Needs needs;

  SOUNDER_SHARED void operator()(I64 o, I64 i, I64 n) const {
    const bool alone = across.starts == nullptr;
    const I64 first = alone ? 0 : across.starts[n];
    const I64 end = alone ? 1 : across.starts[n + 1];
    double sum = 0;
    double total = 0;
    double heaviest = 0;
    double heaviest_lost = 0;
    for (I64 a = along.starts[i]; a < along.starts[i + 1]; ++a) {
      const T* row = in + from.at(o, along.sources[a], 0);
      for (I64 b = first; b < end; ++b) {
        const double weight = alone ? along.values[a] : along.values[a] * across.values[b];
        const double value = row[alone ? n : across.sources[b]];
        if (present(value)) {
          sum += weight * value;
          total += weight;
          heaviest = weight > heaviest ? weight : heaviest;
        } else {
          heaviest_lost = weight > heaviest_lost ? weight : heaviest_lost;
        }
      }
    }
    // Midway between sea and land counts as sea, however the positions are rounded.
    const bool enough = needs == Needs::any || heaviest_lost == 0 ||
                        (needs == Needs::heaviest && heaviest >= 0.999 * heaviest_lost);
    out[to.at(o, i, n)] =
        enough && total > 0 ? finite_or_missing(static_cast<T>(sum / total)) : missing<T>();
  }
};

/// Interpolates in columns whose levels lie at depths of their own, which may rise or fall.
template <class T>
struct AtDepth {
  const T* in;
  Lines from;
  /// The depth of each cell of `in`; or, if `same_depths`, of each level.
  const double* depths;
  bool same_depths;
  T* out;
  Lines to;
  /// The depth to interpolate at, for each cell of `out`; or, if `columns` is given, for each entry
  /// of `columns`.
  const double* wanted;
  /// If given, the column that each line of `out` is taken from.
  const I64* columns;
  bool nearest;

  SOUNDER_SHARED void operator()(I64 o, I64 i, I64 n) const {
    const I64 first = from.at(o, 0, columns != nullptr ? columns[n] : n);
    out[to.at(o, i, n)] =
        in_column(in + first, same_depths ? depths : depths + first, same_depths ? 1 : from.inner,
                  wanted[columns != nullptr ? n : to.at(o, i, n)]);
  }

  SOUNDER_SHARED T in_column(const T* values, const double* levels, I64 step, double depth) const {
    // Depths that were rounded to floats still hit their level.
    const double rounding = 3e-7 * fabs(depth);
    double before = missing<double>();
    for (I64 k = 0; k < from.length; ++k) {
      const double beyond = levels[k * step] - depth;
      if (fabs(beyond) <= rounding) return values[k * from.inner];
      if (before * beyond < 0) {
        const double share = before / (before - beyond);
        const double a = values[(k - 1) * from.inner];
        const double b = values[k * from.inner];
        return static_cast<T>(nearest ? (share <= 0.5 ? a : b) : a + share * (b - a));
      }
      before = beyond;
    }
    return missing<T>();
  }
};

/// Gives each missing cell of some planes the mean of those of its eight neighbours that have
/// values. The lines are the planes' columns.
template <class T>
struct Spread {
  const T* in;
  T* out;
  Lines to;
  /// The columns in one turn round the globe, or 0.
  I64 period;

  SOUNDER_SHARED void operator()(I64 o, I64 j, I64 i) const {
    const T own = in[to.at(o, j, i)];
    double sum = 0;
    int count = 0;
    for (I64 row = j - 1; row <= j + 1 && !present(own); ++row) {
      for (I64 beside = i - 1; beside <= i + 1 && row >= 0 && row < to.length; ++beside) {
        const I64 column = beside + (beside < 0 ? period : beside >= to.inner ? -period : 0);
        if (column < 0 || column >= to.inner || !present(in[to.at(o, row, column)])) continue;
        sum += in[to.at(o, row, column)];
        ++count;
      }
    }
    out[to.at(o, j, i)] = count > 0 ? static_cast<T>(sum / count) : own;
  }
};

/// The slope of the plane that best fits a mesh's cell and those of its neighbours that have
/// values.
template <class T>
struct MeshSlope {
  const T* in;
  Lines from;
  T* out;
  Lines to;
  /// Each cell itself and then its neighbours, with their distances along the slope in metres.
  Weights along;
  /// The same cells' distances at right angles to the slope.
  const double* across;

  SOUNDER_SHARED void operator()(I64 o, I64 i, I64 n) const {
    const T* values = in + from.at(o, 0, 0);
    const I64 first = along.starts[i];
    double xx = 0;
    double xy = 0;
    double yy = 0;
    double xf = 0;
    double yf = 0;
    for (I64 e = first + 1; e < along.starts[i + 1]; ++e) {
      const double change = double{values[along.sources[e]]} - values[along.sources[first]];
      if (!present(change)) continue;
      const double x = along.values[e];
      const double y = across[e];
      const double weight = 1 / (x * x + y * y);
      xx += weight * x * x;
      xy += weight * x * y;
      yy += weight * y * y;
      xf += weight * x * change;
      yf += weight * y * change;
    }
    // Neighbours that lie within about 6° of one line don't determine a plane.
    const double determinant = xx * yy - xy * xy;
    out[to.at(o, i, n)] = determinant > 0.01
                              ? finite_or_missing(static_cast<T>((xf * yy - yf * xy) / determinant))
                              : missing<T>();
  }
};

/// The cells round one point of a picture. The first is the one that covers it, or -1.
struct Surround {
  int cells[4];      // NOLINT(modernize-avoid-c-arrays)
  float weights[4];  // NOLINT(modernize-avoid-c-arrays)
};

/// The weighted mean of the cells round each point. It is missing exactly where the cell that
/// covers the point is.
template <class T>
struct SurroundMean {
  const T* in;
  const Surround* points;
  T* out;

  SOUNDER_SHARED void operator()(I64 /*o*/, I64 i, I64 /*n*/) const {
    const Surround own = points[i];
    const T first = own.cells[0] < 0 ? missing<T>() : in[own.cells[0]];
    // As differences, so that equal values give just that value.
    T sum = 0;
    T total = own.weights[0];
    for (int n = 1; n < 4; ++n) {
      if (own.weights[n] == 0 || !present(in[own.cells[n]])) continue;
      sum += own.weights[n] * (in[own.cells[n]] - first);
      total += own.weights[n];
    }
    out[i] = first + sum / total;
  }
};

}  // namespace sounder::kernel
