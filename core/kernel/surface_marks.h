#pragma once

// Selections on an isosurface, as a picture that is laid over that of the scene.

#include "core/kernel/coverage.h"
#include "core/kernel/outline.h"

namespace sounder::kernel {

/// `color` in that light, with its own alpha.
SOUNDER_SHARED Rgba lit(Rgba color, float light) {
  const auto share = static_cast<U32>(256 * light);
  Rgba own = color & 0xff000000;
  for (int bit = 0; bit < 24; bit += 8) {
    const U32 level = (color >> bit & 255) * share >> 8;
    own |= (level < 255 ? level : 255) << bit;
  }
  return own;
}

/// Sets a selection's bit for the pixels of the surface at which its condition holds.
struct MarkPixels {
  const SurfacePixel* pixels;
  const void* condition;
  Element element;
  U32 bit;
  /// Whether `marks` is yet to be filled.
  bool first;
  U32* marks;

  SOUNDER_SHARED void operator()(long long at) const {
    const bool inside = element == Element::f32 ? holds(static_cast<const float*>(condition)[at])
                                                : holds(static_cast<const double*>(condition)[at]);
    marks[at] = (first ? 0 : marks[at]) | (inside && pixels[at].vertex != kNothing ? bit : 0);
  }
};

/// Tints the marked pixels; or else outlines them, and veils the rest of the surface.
struct PaintMarks {
  /// The pixels' marks and the selections' colours, in the form that `outlined` takes.
  Shader marks;
  const SurfacePixel* pixels;
  bool tint;
  Rgba* image;

  SOUNDER_SHARED void operator()(long long at) const {
    /// A grey that dims on light paper and on dark.
    constexpr Rgba kVeil = 0xaaa8a8a8;
    constexpr Rgba kTintAlpha = 215U << 24;
    const U32 own = static_cast<const U32*>(marks.values)[at];
    const SurfacePixel pixel = pixels[at];
    if (tint) {
      const Rgba color = own == 0 ? 0 : (line_color(own, marks.ramp) & 0xffffff) | kTintAlpha;
      image[at] = blend(lit(color, pixel.light), 0);
      return;
    }
    const U32 row = static_cast<U32>(at) / marks.width;
    const U32 column = static_cast<U32>(at) - row * marks.width;
    const Rgba line = outlined(marks, static_cast<int>(column), static_cast<int>(row), 0);
    const bool veiled = line == 0 && own == 0 && pixel.vertex != kNothing;
    image[at] = veiled ? blend(lit(kVeil, pixel.light), 0) : line;
  }
};

/// Lays the nearest layer of a translucent hull over a picture, where the scene doesn't hide it.
struct PaintHull {
  /// `sight` and `nearest` are for a picture that is `samples` times as wide and as high.
  MeshCamera sight;
  const U64* nearest;
  int samples;
  U32 width;
  const U64* scene;
  /// If given, marked pixels are left as they are.
  const U32* spared;
  Rgba color;
  Rgba* image;

  SOUNDER_SHARED void operator()(long long at) const {
    if (spared != nullptr && spared[at] != 0) return;
    const U32 row = static_cast<U32>(at) / width;
    const U32 column = static_cast<U32>(at) - row * width;
    U32 found = 0;
    float light = 0;
    for (int j = 0; j < samples; ++j) {
      for (int i = 0; i < samples; ++i) {
        const int x = static_cast<int>(column) * samples + i;
        const int y = static_cast<int>(row) * samples + j;
        const U64 own = nearest[static_cast<long long>(y) * width * samples + x];
        if (own >> 32 >= scene[at] >> 32) continue;
        // One sample's light serves for all.
        float weights[3];
        if (found++ == 0 && sight.see(static_cast<U32>(own)).covers(x, y, weights))
          light = sight.light(static_cast<U32>(own), weights);
      }
    }
    if (found == 0) return;
    const U32 alpha = (color >> 24) * found / (samples * samples);
    image[at] = blend(lit((color & 0xffffff) | alpha << 24, light), image[at]);
  }
};

}  // namespace sounder::kernel
