#pragma once

// What each pixel of a picture shows of a mesh. It is found once for a camera, so that a selection
// can then be drawn from the pixels alone.

#include "core/kernel/vertices.h"

namespace sounder::kernel {

constexpr U32 kNothing = ~0U;

/// A mesh, and how a picture sees it along parallel rays.
struct MeshCamera {
  const Vertex* vertices;
  const U32* corners;
  /// The rows of a matrix that turns a position into its pixel column and row, which are whole at a
  /// pixel's middle; its distance from the camera; and its height above where the box cuts the mesh
  /// off.
  float rows[4][4];
  /// Turns a vertex's normal into one in the box.
  float normal_scale[3];
  float toward[3];
  /// For each light, its direction (x, y, z) and its strength.
  float lights[2][4];
  float ambient;

  /// A triangle's corners, as `rows` give them.
  struct Seen {
    float at[3][4];

    /// Whether it covers a pixel, and then how much each corner counts there. An edge gives the
    /// same number to both of its triangles, so no pixel falls between them.
    SOUNDER_SHARED bool covers(int column, int row, float* weights) const {
      const auto x = static_cast<float>(column);
      const auto y = static_cast<float>(row);
      for (int v = 0; v < 3; ++v) {
        const float* a = at[(v + 1) % 3];
        const float* b = at[(v + 2) % 3];
        weights[v] = (a[0] - x) * (b[1] - y) - (a[1] - y) * (b[0] - x);
      }
      const bool front = weights[0] >= 0 && weights[1] >= 0 && weights[2] >= 0;
      const bool back = weights[0] <= 0 && weights[1] <= 0 && weights[2] <= 0;
      const float sum = weights[0] + weights[1] + weights[2];
      if (front == back) return false;
      for (int v = 0; v < 3; ++v) weights[v] /= sum;
      return true;
    }
    SOUNDER_SHARED float mixed(const float* weights, int c) const {
      return weights[0] * at[0][c] + weights[1] * at[1][c] + weights[2] * at[2][c];
    }
    /// The range of pixel columns (`c` = 0) or rows (`c` = 1) that the triangle spans within a
    /// picture of that `size`.
    SOUNDER_SHARED void bounds(int c, int size, int& first, int& end) const {
      const float low = at[0][c] < at[1][c] ? at[0][c] : at[1][c];
      const float high = at[0][c] < at[1][c] ? at[1][c] : at[0][c];
      const auto within = [size](float value) {
        return value > 0 ? (value < static_cast<float>(size) ? value : static_cast<float>(size))
                         : 0;
      };
      first = static_cast<int>(ceilf(within(low < at[2][c] ? low : at[2][c])));
      end = static_cast<int>(within((high < at[2][c] ? at[2][c] : high) + 1));
    }
  };

  SOUNDER_SHARED Seen see(U32 triangle) const {
    Seen seen;
    for (int v = 0; v < 3; ++v) {
      const float* p = vertices[corners[3LL * triangle + v]].position;
      for (int c = 0; c < 4; ++c)
        seen.at[v][c] = rows[c][0] * p[0] + rows[c][1] * p[1] + rows[c][2] * p[2] + rows[c][3];
    }
    return seen;
  }

  SOUNDER_SHARED U32 nearest_corner(U32 triangle, const float* weights) const {
    const int better = weights[1] > weights[0] ? 1 : 0;
    const float most = weights[1] > weights[0] ? weights[1] : weights[0];
    return corners[3LL * triangle + (weights[2] > most ? 2 : better)];
  }

  /// The share of its colour that a point of a triangle shows, as in shaders/solid.frag.
  SOUNDER_SHARED float light(U32 triangle, const float* weights) const {
    float normal[3] = {0, 0, 0};
    for (int v = 0; v < 3; ++v) {
      const float* stored = vertices[corners[3LL * triangle + v]].normal;
      float own[3];
      for (int c = 0; c < 3; ++c) own[c] = stored[c] * normal_scale[c];
      const float share = weights[v] / sqrtf(dot(own, own));
      for (int c = 0; c < 3; ++c) normal[c] += share * own[c];
    }
    const float scale = (dot(normal, toward) < 0 ? -1.0F : 1.0F) / sqrtf(dot(normal, normal));
    float sum = ambient;
    for (const float* from : lights) {
      const float facing = scale * dot(normal, from);
      sum += facing > 0 ? from[3] * facing : 0;
    }
    return sum;
  }

 private:
  static SOUNDER_SHARED float dot(const float* a, const float* b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
  }
};

struct FillWords {
  U32* words;
  U32 value;

  SOUNDER_SHARED void operator()(long long at) const { words[at] = value; }
};

/// Finds for each pixel the nearest triangle. Each triangle is split into `bands` work items, which
/// take its pixel rows in turn.
struct CoverPixels {
  MeshCamera sight;
  /// Optional colours of the vertices. The mesh has a hole round each vertex that is almost
  /// transparent.
  const Rgba* colors;
  /// Whether the triangles only hide others. Their pixels then record kNothing in place of a
  /// triangle's number.
  bool hiding;
  U32 bands;
  int width;
  int height;
  /// For each pixel, the distance and number of the nearest triangle, packed by `keep_nearest`.
  U64* nearest;

  SOUNDER_SHARED void operator()(long long item) const {
    constexpr U32 kFaintest = 5;
    const U32 triangle = static_cast<U32>(item) / bands;
    const MeshCamera::Seen seen = sight.see(triangle);
    int left = 0;
    int right = 0;
    int top = 0;
    int bottom = 0;
    seen.bounds(0, width, left, right);
    seen.bounds(1, height, top, bottom);
    const auto band = static_cast<int>(static_cast<U32>(item) - triangle * bands);
    for (int row = top + band; row < bottom; row += static_cast<int>(bands)) {
      for (int column = left; column < right; ++column) {
        float weights[3];
        if (!seen.covers(column, row, weights)) continue;
        const float distance = seen.mixed(weights, 2);
        if (!(distance > 0 && seen.mixed(weights, 3) >= 0)) continue;
        if (colors != nullptr && colors[sight.nearest_corner(triangle, weights)] >> 24 <= kFaintest)
          continue;
        keep_nearest(nearest + static_cast<long long>(row) * width + column, distance,
                     hiding ? kNothing : triangle);
      }
    }
  }
};

/// What one pixel shows of a mesh.
struct alignas(8) SurfacePixel {
  /// The nearest vertex of the triangle that the pixel shows; or kNothing.
  U32 vertex;
  float light;
};

struct FindSurfacePixels {
  MeshCamera sight;
  U32 width;
  const U64* nearest;
  SurfacePixel* pixels;

  SOUNDER_SHARED void operator()(long long at) const {
    const auto triangle = static_cast<U32>(nearest[at]);
    const U32 row = static_cast<U32>(at) / width;
    const U32 column = static_cast<U32>(at) - row * width;
    float weights[3];
    if (triangle != kNothing &&
        sight.see(triangle).covers(static_cast<int>(column), static_cast<int>(row), weights)) {
      pixels[at] = {sight.nearest_corner(triangle, weights), sight.light(triangle, weights)};
    } else {
      pixels[at] = {kNothing, 0};
    }
  }
};

/// Gives each pixel its vertex's value, or none.
struct SamplePixels {
  const SurfacePixel* pixels;
  const void* values;
  Element element;
  void* out;

  SOUNDER_SHARED void operator()(long long at) const {
    if (element == Element::f32) {
      sample<float>(at);
    } else {
      sample<double>(at);
    }
  }

 private:
  template <class T>
  SOUNDER_SHARED void sample(long long at) const {
    const U32 vertex = pixels[at].vertex;
    static_cast<T*>(out)[at] =
        vertex == kNothing ? missing<T>() : static_cast<const T*>(values)[vertex];
  }
};

}  // namespace sounder::kernel
