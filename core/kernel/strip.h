#pragma once

// Work on the spectra of a cube, pixel by pixel. A step is called with the number of a pixel.
// Where it has `lanes`, the CPU calls that instead, to take neighbours together in vectors.

#include "core/kernel/shared.h"

namespace sounder::kernel {

/// Some rows of a cube, with a plane for each band.
struct Strip {
  const float* values;
  int width;
  int pixels;
  /// The planes that take part.
  const int* bands;
  int band_count;
  /// 0 for a pixel that takes part, else missing.
  const float* usable;

  SOUNDER_SHARED const float* band(int b) const { return values + U64(bands[b]) * pixels; }

  /// The values of band `b` from pixel `first` on, for a loop over the bands. It prefetches those
  /// of a later band, since each run is too short for the CPU's own prefetcher.
  template <int kLanes>
  SOUNDER_SHARED const float* piece(int b, int first) const {
#ifndef __CUDA_ARCH__
    constexpr int kAhead = 4;
    constexpr int kLine = 16;
    for (int i = 0; i + kLine <= kLanes && b + kAhead < band_count; i += kLine)
      __builtin_prefetch(band(b + kAhead) + first + i, 0, 2);
#endif
    return band(b) + first;
  }

  /// What a pixel adds to the products of bands: its value, or its difference from its right
  /// neighbour. Band `band_count` is a constant 1, whose products are the sums and the count.
  SOUNDER_SHARED double factor(int b, int pixel, bool differences) const {
    if (!present(usable[pixel])) return 0;
    if (differences && ((pixel + 1) % width == 0 || !present(usable[pixel + 1]))) return 0;
    if (b == band_count) return 1;
    const double own = band(b)[pixel];
    return differences ? own - band(b)[pixel + 1] : own;
  }
};

/// Planes of results, `stride` apart, which may reach beyond one strip.
struct Planes {
  float* values;
  U64 stride;

  SOUNDER_SHARED float& at(int plane, int pixel) const { return values[plane * stride + pixel]; }
};

/// Sums over the values of one band in one class of pixels.
struct BandSums {
  double count;
  double sum;
  double squares;

  SOUNDER_SHARED void add(double value) {
    if (present(value)) merge({1, value, value * value});
  }
  SOUNDER_SHARED void merge(const BandSums& other) {
    count += other.count;
    sum += other.sum;
    squares += other.squares;
  }
};

/// Fills `usable` by finding the pixels that hold a plausible spectrum. Noise may take a band below
/// zero, but a pixel with a missing band, no positive sum, or a trough deeper than its peak is high
/// stands for no data.
struct FindUsablePixels {
  Strip strip;
  /// Null, or missing at further pixels to leave out.
  const float* mask;
  float* usable;

  template <int kLanes>
  SOUNDER_SHARED void lanes(int first) const {
    // Where the mask keeps few pixels, the others' bands aren't read.
    constexpr int kSparse = 32;
    int wanted = 0;
    for (int i = 0; i < kLanes; ++i) wanted += mask == nullptr || present(mask[first + i]) ? 1 : 0;
    if constexpr (kLanes > 1) {
      if (wanted * kSparse <= kLanes) {
        for (int i = 0; i < kLanes; ++i) lanes<1>(first + i);
        return;
      }
    } else if (wanted == 0) {
      usable[first] = missing<float>();
      return;
    }
    float sum[kLanes] = {};
    float low[kLanes] = {};
    float high[kLanes] = {};
    for (int b = 0; b < strip.band_count; ++b) {
      const float* values = strip.piece<kLanes>(b, first);
      for (int i = 0; i < kLanes; ++i) {
        sum[i] += values[i];
        low[i] = values[i] < low[i] ? values[i] : low[i];
        high[i] = values[i] > high[i] ? values[i] : high[i];
      }
    }
    for (int i = 0; i < kLanes; ++i) {
      const bool kept = mask == nullptr || present(mask[first + i]);
      const bool light = finite_or_missing(sum[i]) > 0 && high[i] > -low[i];
      usable[first + i] = kept && light ? 0 : missing<float>();
    }
  }
  SOUNDER_SHARED void operator()(int pixel) const { lanes<1>(pixel); }
};

/// Writes a plane of dot products of each spectrum with each direction, and one more plane of its
/// squared length.
struct Project {
  static constexpr int kGroup = 8;

  Strip strip;
  /// For each group of directions, each band's weights in them; then what is added to the sums.
  const double* weights;
  int directions;
  double* out;

  /// Several bands at a time, which saves loading and storing the sums for each.
  template <int kBands, int kLanes>
  SOUNDER_SHARED void add(int b, int first, const double* weight, double (&sums)[kGroup][kLanes],
                          double (&square)[kLanes]) const {
    double values[kBands][kLanes];
    for (int j = 0; j < kBands; ++j) {
      const float* own = strip.piece<kLanes>(b + j, first);
      for (int i = 0; i < kLanes; ++i) {
        values[j][i] = own[i];
        square[i] += values[j][i] * values[j][i];
      }
    }
    for (int k = 0; k < kGroup; ++k) {
      for (int i = 0; i < kLanes; ++i) {
        for (int j = 0; j < kBands; ++j) sums[k][i] += weight[j * kGroup + k] * values[j][i];
      }
    }
  }

  template <int kLanes>
  SOUNDER_SHARED void lanes(int first) const {
    const double* weight = weights;
    for (int k0 = 0; k0 < directions; k0 += kGroup, weight += kGroup) {
      double sums[kGroup][kLanes] = {};
      double square[kLanes] = {};
      int b = 0;
      for (; b + 4 <= strip.band_count; b += 4, weight += 4 * kGroup)
        add<4>(b, first, weight, sums, square);
      for (; b < strip.band_count; ++b, weight += kGroup) add<1>(b, first, weight, sums, square);
      for (int i = 0; i < kLanes; ++i) {
        const double hole = strip.usable[first + i];
        out[U64(directions) * strip.pixels + first + i] = square[i] + hole;
        for (int k = 0; k < kGroup; ++k) {
          if (k0 + k < directions)
            out[U64(k0 + k) * strip.pixels + first + i] = sums[k][i] + weight[k] + hole;
        }
      }
    }
  }
  SOUNDER_SHARED void operator()(int pixel) const { lanes<1>(pixel); }
};

/// The planes that Project wrote.
struct Projection {
  const double* values;
  int pixels;
  int directions;

  SOUNDER_SHARED double along(int k, int pixel) const { return values[U64(k) * pixels + pixel]; }
  SOUNDER_SHARED double square(int pixel) const { return along(directions, pixel); }
};

/// Rounds planes of doubles to floats.
struct Narrow {
  Projection from;
  Planes out;

  SOUNDER_SHARED void operator()(int pixel) const {
    for (int k = 0; k < from.directions; ++k)
      out.at(k, pixel) = finite_or_missing(static_cast<float>(from.along(k, pixel)));
  }
};

/// The angles to directions of unit length.
struct Angles {
  Projection from;
  Planes out;

  SOUNDER_SHARED void operator()(int pixel) const {
    const double length = sqrt(from.square(pixel));
    for (int k = 0; k < from.directions; ++k) {
      const double cosine = from.along(k, pixel) / length;
      out.at(k, pixel) = static_cast<float>(acos(cosine > 1 ? 1 : cosine < -1 ? -1 : cosine));
    }
  }
};

}  // namespace sounder::kernel
