#pragma once

#include "core/kernel/shade.h"

namespace sounder::kernel {

constexpr U32 kNoCell = ~0U;

/// The column of cells above one square of a volume's horizontal grid.
struct alignas(8) Column {
  /// The cell whose z is least, or kNoCell.
  U32 cell;
  /// Where the boundaries of this column's levels start in `CastRays::edges[2]`.
  U32 edges;
};

/// Follows each pixel's ray from cell to cell, each of which is a uniform glowing fog. Nothing is
/// sampled, so a thin level counts for just its thickness and no cell is stepped over.
struct CastRays {
  /// The colour of each cell, not premultiplied.
  const Rgba* colors;
  /// For each of the 256 alphas, the extinction per unit of a ray's length.
  const float* extinction;
  /// Ascending boundaries of the plan's squares along x and y, and of the levels.
  const float* edges[3];
  int count[3];
  const Column* columns;
  /// The step in cell numbers from one level to the next larger z.
  long long level_stride;
  /// The corners of the box that is drawn.
  float low[3];
  float high[3];
  /// The first pixel's ray, and how its start moves from pixel to pixel. No part of the direction
  /// is 0.
  float start[3];
  float across[3];
  float down[3];
  float direction[3];
  /// The brightness of a dense cell's faces, by axis; and at the box's `low` and `high` z.
  float face_light[3];
  float depth_light[2];
  int width;
  Rgba* image;
  /// If given, gets the cell that adds most to each pixel, or kNoCell.
  U32* strongest;

  SOUNDER_SHARED void operator()(long long pixel) const {
    const long long row = pixel / width;
    Ray ray{};
    ray.clear = 1;
    ray.cell = kNoCell;
    ray.at = -kFar;
    float end = kFar;
    for (int c = 0; c < 3; ++c) {
      ray.origin[c] = start[c] + static_cast<float>(pixel - row * width) * across[c] +
                      static_cast<float>(row) * down[c];
      ray.inverse[c] = 1 / direction[c];
      const float entry = ray.reaches(c, direction[c] > 0 ? low[c] : high[c]);
      if (entry > ray.at) ray.light = face_light[c];
      ray.at = fmaxf(ray.at, entry);
      end = fminf(end, ray.reaches(c, direction[c] > 0 ? high[c] : low[c]));
    }
    if (ray.at < end) cross_plan(ray, end);
    Rgba color = static_cast<Rgba>(255 * (1 - ray.clear) + 0.5F) << 24;  // NOLINT(*-roundings)
    for (int c = 0; c < 3; ++c) color |= static_cast<Rgba>(ray.sum[c]) << (8 * c);
    image[pixel] = color;
    if (strongest != nullptr) strongest[pixel] = ray.cell;
  }

 private:
  static constexpr float kFar = 1e30F;
  /// A ray stops once its transparency is below this, since cells behind would no longer change the
  /// pixel.
  static constexpr float kOpaque = 0.001F;

  struct Ray {
    float origin[3];
    float inverse[3];
    float at;
    /// `light` is the brightness of the face that the ray came through last, and `alpha` that of
    /// the cell before that face.
    float light;
    int alpha;
    float sum[3];
    float clear;
    float most;
    U32 cell;

    SOUNDER_SHARED float reaches(int c, float edge) const {
      return (edge - origin[c]) * inverse[c];
    }
  };

  /// How many of the `count + 1` boundaries lie at or below `value`, less one.
  static SOUNDER_SHARED int find(const float* boundaries, int count, float value) {
    int below = -1;
    while (below < count) {
      const int middle = below + (count - below + 1) / 2;
      if (boundaries[middle] <= value) {
        below = middle;
      } else {
        count = middle - 1;
      }
    }
    return below;
  }

  /// When the ray leaves the interval `index`, which may lie outside the boundaries.
  SOUNDER_SHARED float leaves(const Ray& ray, int c, const float* boundaries, int index) const {
    const int next = direction[c] > 0 ? index + 1 : index;
    return next < 0 || next > count[c] ? kFar : ray.reaches(c, boundaries[next]);
  }

  SOUNDER_SHARED float where(const Ray& ray, int c) const {
    return ray.origin[c] + ray.at * direction[c];
  }

  SOUNDER_SHARED void cross_plan(Ray& ray, float end) const {
    int i = find(edges[0], count[0], where(ray, 0));
    int j = find(edges[1], count[1], where(ray, 1));
    int k = 0;
    float next_x = leaves(ray, 0, edges[0], i);
    float next_y = leaves(ray, 1, edges[1], j);
    float next_z = 0;
    const float* levels = nullptr;
    while (ray.at < end && ray.clear > kOpaque) {
      const bool inside = i >= 0 && i < count[0] && j >= 0 && j < count[1];
      const Column column = inside ? columns[j * count[0] + i] : Column{kNoCell, 0};
      if (column.cell == kNoCell) {
        levels = nullptr;
        next_z = kFar;
      } else if (levels != edges[2] + column.edges) {
        levels = edges[2] + column.edges;
        k = find(levels, count[2], where(ray, 2));
        next_z = leaves(ray, 2, levels, k);
      }
      const float side = next_x < next_y ? next_x : next_y;
      const float next = next_z < side ? next_z : side;
      const bool filled = levels != nullptr && k >= 0 && k < count[2];
      pass(ray, filled ? static_cast<U32>(column.cell + k * level_stride) : kNoCell,
           next < end ? next : end);
      if (next_z < side) {
        k += direction[2] > 0 ? 1 : -1;
        next_z = leaves(ray, 2, levels, k);
        ray.light = face_light[2];
      } else if (next_x < next_y) {
        i += direction[0] > 0 ? 1 : -1;
        next_x = leaves(ray, 0, edges[0], i);
        ray.light = face_light[0];
      } else {
        j += direction[1] > 0 ? 1 : -1;
        next_y = leaves(ray, 1, edges[1], j);
        ray.light = face_light[1];
      }
    }
  }

  SOUNDER_SHARED void pass(Ray& ray, U32 cell, float until) const {
    if (until <= ray.at) return;
    const Rgba color = cell == kNoCell ? 0 : colors[cell];
    const int alpha = static_cast<int>(color >> 24);
    if (alpha != 0) {
      // 1 − exp(−x), within 0.03 and alike on every back end.
      const float x = extinction[alpha] * (until - ray.at);
      const float part = ray.clear * (1 - 1 / (1 + x * (1 + x * (0.5F + x * (1.0F / 6)))));
      float glow = part;
      // Faces are lit only where the ray enters denser fog. Lighting those inside uniform fog would
      // make stripes.
      if (alpha > ray.alpha) {
        const float height = (where(ray, 2) - low[2]) / (high[2] - low[2]);
        const float light =
            ray.light * (depth_light[0] + height * (depth_light[1] - depth_light[0]));
        glow *= 1 - (1 - light) * static_cast<float>(alpha - ray.alpha) * (1.0F / 255);
      }
      for (int c = 0; c < 3; ++c) ray.sum[c] += glow * static_cast<float>(color >> (8 * c) & 255);
      ray.clear -= part;
      if (part > ray.most) {
        ray.most = part;
        ray.cell = cell;
      }
    }
    ray.alpha = alpha;
    ray.at = until;
  }
};

}  // namespace sounder::kernel
