#pragma once

// The morphological eccentricity index of AMEE (Plaza and others, 2002). Dilation picks the largest
// of sums that may differ in their last digit, so both back ends round every step alike.

#include "core/kernel/strip.h"

namespace sounder::kernel {

/// The spectral angle, or the spectral information divergence.
enum class Distance : U8 { sam, sid };

struct alignas(16) Quad {
  float v[4];
};

/// Eccentricities are summed as whole multiples of this, so their order doesn't matter.
constexpr double kEccentricityUnit = 1.0 / (1ULL << 36);

/// A rectangle of a cube whose pixels are dilated together.
struct AmeeTile {
  /// A distance is summed in this many interleaved parts, which are then added by halves.
  static constexpr int kParts = 32;

  /// For each pixel `quads` of its scaled spectrum, padded with zeros; for SID as many again of
  /// logarithms.
  Quad* spectra;
  int quads;
  Distance distance;
  int width;
  int rows;
  /// Half the window's side, rounded down.
  int radius;
  /// The pixel whose spectrum each one now has, or -1; and the same after the next dilation.
  int* origins;
  int* next_origins;
  /// For each pixel, its distance to every later one that shares a window with it.
  float* distances;

  SOUNDER_SHARED int pixels() const { return width * rows; }
  SOUNDER_SHARED int quads_per_pixel() const {
    return distance == Distance::sid ? 2 * quads : quads;
  }
  SOUNDER_SHARED Quad* spectrum(int pixel) const {
    return spectra + U64(pixel) * quads_per_pixel();
  }

  SOUNDER_SHARED int neighbours() const { return neighbour(2 * radius, 2 * radius) + 1; }
  /// The number of the pixel that lies that far below and to the right.
  SOUNDER_SHARED int neighbour(int down, int right) const {
    return down * (4 * radius + 1) + right - 1;
  }
  SOUNDER_SHARED float& distance_to(int neighbour, int pixel) const {
    return distances[U64(neighbour) * pixels() + pixel];
  }

  /// Computes a pixel's distances, and writes them if `stores`. `sum(a, b)` adds up `term` over two
  /// spectra.
  template <class Sum>
  SOUNDER_SHARED void measure(int pixel, bool stores, const Sum& sum) const {
    const int y = pixel / width;
    const int x = pixel % width;
    const int own = origins[pixel];
    for (int down = 0; down <= 2 * radius && y + down < rows; ++down) {
      for (int right = down == 0 ? 1 : -2 * radius; right <= 2 * radius; ++right) {
        if (x + right < 0 || x + right >= width) continue;
        const int other = origins[pixel + down * width + right];
        const bool apart = own >= 0 && other >= 0 && own != other;
        const float result = apart ? finish(sum(spectrum(own), spectrum(other))) : 0;
        if (stores) distance_to(neighbour(down, right), pixel) = result;
      }
    }
  }

  /// One band's term of a distance. For SID it is the difference of the values times that of their
  /// logarithms; for SAM the values are passed twice, which gives the squared difference.
  static SOUNDER_SHARED float term(float a, float b, float log_a, float log_b) {
    return (a - b) * (log_a - log_b);
  }

  SOUNDER_SHARED float finish(float sum) const {
    if (distance == Distance::sid) return sum;
    const float sine = sqrtf(sum) / 2;
    if (sine > 0.25F) return static_cast<float>(2 * asin(sine < 1 ? double{sine} : 1));
    // Here the arcsine's series is as exact as a float, and far quicker.
    const float s = sine * sine;
    const float tail = 1.F / 6 + s * (3.F / 40 + s * (15.F / 336 + s * (105.F / 3456)));
    return 2 * (sine + sine * s * tail);
  }
};

/// Copies a strip's pixel p into a tile's p + `shift`: at unit length, or for SID with a sum of 1.
struct ScaleSpectra {
  /// For SID, values are raised to this share of their spectrum's peak.
  static constexpr float kFloor = 1e-4F;

  Strip strip;
  AmeeTile tile;
  int shift;

  SOUNDER_SHARED void operator()(int pixel) const {
    const bool usable = present(strip.usable[pixel]);
    tile.origins[pixel + shift] = tile.next_origins[pixel + shift] = usable ? pixel + shift : -1;
    if (!usable) return;
    const bool sid = tile.distance == Distance::sid;
    float least = 0;
    for (int b = 0; sid && b < strip.band_count; ++b)
      least = larger(least, kFloor * strip.band(b)[pixel]);
    double total = 0;
    for (int b = 0; b < strip.band_count; ++b) {
      const float value = strip.band(b)[pixel];
      total += sid ? larger(least, value) : double{value} * value;
    }
    const double scale = 1 / (sid ? total : sqrt(total));
    Quad* out = tile.spectrum(pixel + shift);
    for (int q = 0; q < tile.quads; ++q) {
      Quad values{};
      Quad logarithms{};
      for (int i = 0; i < 4; ++i) {
        if (4 * q + i >= strip.band_count) continue;
        const float value = strip.band(4 * q + i)[pixel];
        values.v[i] = static_cast<float>(scale * (sid ? larger(least, value) : value));
        if (sid) logarithms.v[i] = static_cast<float>(log(double{values.v[i]}));
      }
      out[q] = values;
      if (sid) out[tile.quads + q] = logarithms;
    }
  }

  static SOUNDER_SHARED float larger(float a, float b) { return a > b ? a : b; }
};

/// Gives a pixel the purest spectrum of its window, and adds that spectrum's distance from the most
/// mixed one to the eccentricity of the pixel that it came from.
struct Dilate {
  AmeeTile tile;
  /// `totals` points at the tile's first pixel in the image of eccentricities, whose rows have
  /// `row_length` pixels.
  U64* totals;
  U64 row_length;
  /// The pixels whose windows count. The others are a halo, which another tile counts.
  int first_row;
  int end_row;
  int first_column;
  int end_column;
  /// Set in the first dilation, which adds 1 to the total of every usable pixel, so that a total of
  /// 0 means an unusable one.
  bool marks;

  SOUNDER_SHARED void operator()(int pixel) const {
    if (tile.origins[pixel] < 0) return;
    const int y = pixel / tile.width;
    const int x = pixel % tile.width;
    const int top = y > tile.radius ? y - tile.radius : 0;
    const int left = x > tile.radius ? x - tile.radius : 0;
    const int bottom = y + tile.radius < tile.rows ? y + tile.radius : tile.rows - 1;
    const int right = x + tile.radius < tile.width ? x + tile.radius : tile.width - 1;
    Member purest{y, x, -1};
    Member most_mixed{y, x, 1e300};
    for (int j = top; j <= bottom; ++j) {
      for (int i = left; i <= right; ++i) {
        if (tile.origins[j * tile.width + i] < 0) continue;
        Member own{j, i, 0};
        for (int v = top; v <= bottom; ++v) {
          for (int u = left; u <= right; ++u) own.sum += between(j, i, v, u);
        }
        if (own.sum > purest.sum) purest = own;
        if (own.sum < most_mixed.sum) most_mixed = own;
      }
    }
    const int origin = tile.origins[purest.y * tile.width + purest.x];
    tile.next_origins[pixel] = origin;
    if (y < first_row || y >= end_row || x < first_column || x >= end_column) return;
    const double eccentricity = between(purest.y, purest.x, most_mixed.y, most_mixed.x);
    add(origin, static_cast<U64>(ceil(eccentricity / kEccentricityUnit)));
    if (marks) add(pixel, 1);
  }

  struct Member {
    int y;
    int x;
    double sum;
  };

  SOUNDER_SHARED float between(int y, int x, int v, int u) const {
    const int number = tile.neighbour(v - y, u - x);
    if (number == -1) return 0;
    return number >= 0 ? tile.distance_to(number, y * tile.width + x)
                       : tile.distance_to(-2 - number, v * tile.width + u);
  }

  SOUNDER_SHARED void add(int pixel, U64 amount) const {
    U64* total = totals + pixel / tile.width * row_length + pixel % tile.width;
#ifdef __CUDA_ARCH__
    atomicAdd(total, amount);
#else
    __atomic_fetch_add(total, amount, __ATOMIC_RELAXED);
#endif
  }
};

struct ClearTotals {
  U64* totals;

  SOUNDER_SHARED void operator()(int pixel) const { totals[pixel] = 0; }
};

struct ReadTotals {
  const U64* totals;
  float* out;

  SOUNDER_SHARED void operator()(int pixel) const {
    const double total = static_cast<double>(totals[pixel]);
    out[pixel] = total > 0 ? static_cast<float>((total - 1) * kEccentricityUnit) : missing<float>();
  }
};

}  // namespace sounder::kernel
