#pragma once

// Resamples a plane to a picture's pixels one block at a time, with the same result as a Shader
// gives from the whole plane. Each step is called once for every pixel, with its row and column.

#include "core/kernel/lines.h"

namespace sounder::kernel {

/// What a pixel keeps of its cells that are present.
enum class Pooling : U8 {
  mean,      ///< Two doubles: their number and their sum
  color,     ///< Five doubles: their number, and the sums of their premultiplied channels
  presence,  ///< One float: 1 if there are any, else it stays as it is
};

SOUNDER_SHARED int sums_per_pixel(Pooling pooling) { return pooling == Pooling::color ? 5 : 2; }

/// Which cells each pixel covers.
struct PixelCells {
  int width;
  const Span* columns;
  const Span* rows;
  /// The plane is stored line after line, and its lines are the picture's rows or its columns.
  bool lines_are_rows;
  int line_length;
  /// If given, each pixel's only cell, or -1.
  const int* offsets;
};

/// Adds a block to the pixels from `left` and `top` on.
template <class T>
struct PoolBlock {
  PixelCells cells;
  int left;
  int top;
  /// The block: some lines of the plane, and the same part of each.
  const T* values;
  Span lines;
  Span part;
  Pooling pooling;
  void* out;

  SOUNDER_SHARED void operator()(I64 row, I64 column, I64 /*n*/) const {
    const I64 x = left + column;
    const I64 y = top + row;
    const I64 pixel = y * cells.width + x;
    Span down{0, 1};
    Span along{0, 1};
    if (cells.offsets == nullptr) {
      down = cells.lines_are_rows ? cells.rows[y] : cells.columns[x];
      along = cells.lines_are_rows ? cells.columns[x] : cells.rows[y];
    } else if (const int at = cells.offsets[pixel]; at >= 0) {
      down.first = at / cells.line_length;
      along.first = at % cells.line_length;
    } else {
      return;
    }
    down = within(down, lines);
    along = within(along, part);
    for (I64 line = down.first; along.count > 0 && line < down.first + down.count; ++line) {
      const I64 from = line * part.count + along.first;
      if (add(pixel, from, from + along.count)) return;
    }
  }

 private:
  /// What `own` has in common with `block`, counted from the block's start.
  SOUNDER_SHARED static Span within(Span own, Span block) {
    const int first = own.first > block.first ? own.first - block.first : 0;
    const int end = own.first + own.count - block.first;
    return {first, (end < block.count ? end : block.count) - first};
  }

  /// Adds some consecutive values. Returns whether further values can change nothing.
  SOUNDER_SHARED bool add(I64 pixel, I64 from, I64 to) const {
    if (pooling == Pooling::presence) {
      int found = 0;
      for (I64 i = from; i < to; ++i) found |= static_cast<int>(present(values[i]));
      if (found != 0) static_cast<float*>(out)[pixel] = 1;
      return found != 0;
    }
    double* sums = static_cast<double*>(out) + pixel * sums_per_pixel(pooling);
    int found = 0;
    double sum = 0;
    for (I64 i = from; i < to; ++i) {
      if (!present(values[i])) continue;
      ++found;
      sum += values[i];
      if (pooling != Pooling::color) continue;
      const Rgba color = blend(static_cast<Rgba>(values[i]), 0);
      for (int c = 0; c < 4; ++c) sums[1 + c] += (color >> (8 * c)) & 255;
    }
    sums[0] += found;
    if (pooling == Pooling::mean) sums[1] += sum;
    return false;
  }
};

/// Turns a pixel's sums into its value, or its colour as Style::color takes one.
struct PoolMeans {
  const double* sums;
  Pooling pooling;
  double* out;

  SOUNDER_SHARED void operator()(I64 /*o*/, I64 pixel, I64 /*n*/) const {
    const double* own = sums + pixel * sums_per_pixel(pooling);
    if (own[0] == 0) {
      out[pixel] = missing<double>();
    } else {
      out[pixel] = pooling == Pooling::mean ? own[1] / own[0] : mean_color(own);
    }
  }

 private:
  SOUNDER_SHARED static Rgba mean_color(const double* own) {
    const auto found = static_cast<U64>(own[0]);
    const U64 alpha = (static_cast<U64>(own[4]) + found / 2) / found;
    auto color = static_cast<Rgba>(alpha << 24);
    // Painting multiplies by the opacity again, which gives back exactly these means.
    for (int c = 0; c < 3 && alpha > 0; ++c) {
      const U64 mean = (static_cast<U64>(own[1 + c]) + found / 2) / found;
      color |= static_cast<Rgba>((mean * 255 + alpha / 2) / alpha) << (8 * c);
    }
    return color;
  }
};

}  // namespace sounder::kernel
