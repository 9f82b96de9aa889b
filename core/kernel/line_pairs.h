#pragma once

// The steps that sum the products of two variables along their lines, at each lag. A step is called
// for every place (row, column) of an array, in any order.

#include "core/kernel/shade.h"

namespace sounder::kernel {

struct alignas(16) Complex {
  double re;
  double im;
};

/// A batch of lines of two variables, a and b, which are sides 0 and 1.
struct LinePairs {
  const void* data[2];
  Element element[2];
  int lines;
  int length;
  /// The mean to subtract from each line: `lines` values for side 0, then as many for side 1.
  double* means;

  SOUNDER_SHARED double sample(int side, int line, int x) const {
    if (x < 0 || x >= length) return missing<double>();
    return element_at(data[side], element[side], static_cast<long long>(line) * length + x);
  }
  SOUNDER_SHARED double difference(int side, int line, int x) const {
    return sample(side, line, x + 1) - sample(side, line, x);
  }
  /// Where a line starts in planes of lines that are padded to twice their length.
  SOUNDER_SHARED long long padded(int plane, int line) const {
    return (static_cast<long long>(plane) * lines + line) * 2 * length;
  }
};

/// Fills the means, and counts the lines that have values on both sides. It is called with a column
/// for each line.
struct LineMeans {
  LinePairs pairs;
  bool of_differences;
  double* occupied;

  SOUNDER_SHARED void operator()(int /*row*/, int line) const {
    bool both = true;
    for (int side = 0; side < 2; ++side) {
      // Summed from the first value, so that a constant line leaves exactly 0.
      double origin = 0;
      double sum = 0;
      int count = 0;
      for (int x = 0; x < pairs.length; ++x) {
        const double value =
            of_differences ? pairs.difference(side, line, x) : pairs.sample(side, line, x);
        if (!present(value)) continue;
        if (count++ == 0) origin = value;
        sum += value - origin;
      }
      pairs.means[side * pairs.lines + line] = count > 0 ? origin + sum / count : 0;
      both = both && count > 0;
    }
    occupied[line] += both ? 1 : 0;
  }
};

/// Writes two planes for each side: the differences less their mean, and 1 where a difference is
/// present. It is called with a row for each line of each side.
struct Differences {
  LinePairs pairs;
  Complex* out;

  SOUNDER_SHARED void operator()(int row, int x) const {
    const int side = row >= pairs.lines ? 1 : 0;
    const int line = row - side * pairs.lines;
    const double value = pairs.difference(side, line, x) - pairs.means[row];
    out[pairs.padded(2 * side, line) + x] = {present(value) ? value : 0, 0};
    out[pairs.padded(2 * side + 1, line) + x] = {present(value) ? 1.0 : 0.0, 0};
  }
};

/// Multiplies the spectra of Differences by one frequency's gains: first those for differences,
/// then those for their presence. A row for each line of the four planes.
struct BandPass {
  LinePairs pairs;
  const Complex* spectra;
  const double* gains;
  Complex* out;

  SOUNDER_SHARED void operator()(int row, int k) const {
    const long long at = pairs.padded(0, row) + k;
    const double gain = gains[row / pairs.lines % 2 * 2 * pairs.length + k];
    out[at] = {spectra[at].re * gain, spectra[at].im * gain};
  }
};

/// From the lines that BandPass lets through, three planes for each side: the transform W, |W|² and
/// 1 at valid cells, and 0 at the others. A row for each line of each side.
struct KeepValid {
  LinePairs pairs;
  const Complex* passed;
  Complex* out;

  SOUNDER_SHARED void operator()(int row, int x) const {
    const int side = row >= pairs.lines ? 1 : 0;
    const int line = row - side * pairs.lines;
    const bool valid = passed[pairs.padded(2 * side + 1, line) + x].re >= 0.9 &&
                       present(pairs.difference(side, line, x));
    const Complex w = valid ? passed[pairs.padded(2 * side, line) + x] : Complex{0, 0};
    out[pairs.padded(3 * side, line) + x] = w;
    out[pairs.padded(3 * side + 1, line) + x] = {w.re * w.re + w.im * w.im, 0};
    out[pairs.padded(3 * side + 2, line) + x] = {valid ? 1.0 : 0.0, 0};
  }
};

/// The sums that are taken over the cells that are valid on both sides. The last two are for lines
/// that are not transformed.
enum class LineSum : U8 { cross, a_squared, b_squared, count, a, b };
constexpr int kBandSums = 4;
constexpr int kPlainSums = 6;

/// Adds conj(a[k]) b[k + shift] of the planes of KeepValid, or of their spectra, over lines. Lines
/// are dealt to `slabs` separate sums, which gives a GPU enough to do. kBandSums rows for each
/// slab.
struct PoolBand {
  LinePairs pairs;
  const Complex* planes;
  int shift;  ///< From 0 to twice the length
  int slabs;
  Complex* sums;

  SOUNDER_SHARED void operator()(int row, int k) const {
    const auto which = static_cast<LineSum>(row % kBandSums);
    const int a_plane = which == LineSum::cross ? 0 : which == LineSum::a_squared ? 1 : 2;
    const int b_plane = which == LineSum::cross ? 3 : which == LineSum::b_squared ? 4 : 5;
    const int size = 2 * pairs.length;
    const int shifted = k + shift - (k + shift >= size ? size : 0);
    Complex sum = sums[static_cast<long long>(row) * size + k];
    for (int line = row / kBandSums; line < pairs.lines; line += slabs) {
      const Complex a = planes[pairs.padded(a_plane, line) + k];
      const Complex b = planes[pairs.padded(b_plane, line) + shifted];
      sum = {sum.re + a.re * b.re + a.im * b.im, sum.im + a.re * b.im - a.im * b.re};
    }
    sums[static_cast<long long>(row) * size + k] = sum;
  }
};

/// Adds the kPlainSums of a[x] and b[x + lag] over lines. A row for each lag of each slab.
struct PoolPlain {
  LinePairs pairs;
  /// The value to subtract from each side. If it is missing, each line's mean is subtracted
  /// instead.
  double origins[2];
  int reach;  ///< Lags run from −reach to reach
  int slabs;
  double* sums;

  SOUNDER_SHARED double centred(int side, int line, int x) const {
    return pairs.sample(side, line, x) -
           (present(origins[side]) ? origins[side] : pairs.means[side * pairs.lines + line]);
  }

  SOUNDER_SHARED void operator()(int row, int x) const {
    const int lags = 2 * reach + 1;
    double own[kPlainSums] = {};
    for (int line = row / lags; line < pairs.lines; line += slabs) {
      const double a = centred(0, line, x);
      const double b = centred(1, line, x + row % lags - reach);
      if (!present(a) || !present(b)) continue;
      const double terms[kPlainSums] = {a * b, a * a, b * b, 1, a, b};
      for (int s = 0; s < kPlainSums; ++s) own[s] += terms[s];
    }
    for (int s = 0; s < kPlainSums; ++s) {
      sums[(static_cast<long long>(row) * kPlainSums + s) * pairs.length + x] += own[s];
    }
  }
};

/// Adds up the slabs of each row, which are `size` numbers each.
struct FoldSlabs {
  const double* sums;
  int slabs;
  int size;
  double* out;

  SOUNDER_SHARED void operator()(int row, int i) const {
    double total = 0;
    for (int slab = 0; slab < slabs; ++slab) {
      total += sums[(static_cast<long long>(row) * slabs + slab) * size + i];
    }
    out[static_cast<long long>(row) * size + i] = total;
  }
};

}  // namespace sounder::kernel
