#pragma once

// The sums of kernel::Product for floats, in pairs of floats.

#include "core/kernel/float_pair.h"
#include "core/kernel/products.h"

#ifdef __CUDACC__
#define SOUNDER_IN_REGISTERS _Pragma("unroll")
#define SOUNDER_CALLED __host__ __device__ __noinline__ inline
#else
#define SOUNDER_IN_REGISTERS
#define SOUNDER_CALLED inline
#endif

namespace sounder::kernel {

/// Never inlined on the GPU: a copy for every load would make a tile's code five times as long.
SOUNDER_CALLED U32 scattered_offset(const Addressing& input, U32 cell) {
  return input.offset(cell);
}

/// Stands for a term that is too small for floats, so that its sum shows that it isn't 0.
constexpr float kLeastTerm = 0x1p-120F;
/// With no more cells than this in one tile, a sum is within 1e-12 of the sum of its terms' sizes.
constexpr U32 kMostTileCells = 512;

/// The sums for `kSide` variables from `row` on with as many from `column` on. With `kDiagonal` the
/// two sets of variables are the same; otherwise the tile reads the rows' variables first.
template <int kSide, bool kDiagonal, bool kWeighted>
class FloatTile {
 public:
  static constexpr int kVariables = kDiagonal ? kSide : 2 * kSide;

  /// Which of `count` variables the tile reads in place `v`. Places beyond them repeat the last.
  static SOUNDER_SHARED int variable(int v, int row, int column, int count) {
    const int own = v < kSide ? row + v : column + v - kSide;
    return own < count ? own : count - 1;
  }

  /// Adds every `stride`th cell from `cell` to before `end`. `variables` and `origins` are those
  /// that `variable` names.
  SOUNDER_SHARED void add(const BlockValues* variables, const float* origins,
                          const BlockValues& weights, U32 cell, U32 end, U32 stride) {
    bool dense = weights.input.data == nullptr || weights.input.dense;
    for (int v = 0; v < kVariables; ++v) dense = dense && variables[v].input.dense;
    for (; cell < end; cell += kBatch * stride) {
      FloatPair w[kBatch];
      float values[kBatch][kVariables];
      // Dense inputs have a branch of their own, so that all their loads are under way before any
      // is used.
      if (dense) {
        load<true>(variables, weights, cell, end, stride, w, values);
      } else {
        load<false>(variables, weights, cell, end, stride, w, values);
      }
      SOUNDER_IN_REGISTERS
      for (int c = 0; c < kBatch; ++c) {
        if (cell + c * stride < end && w[c].high > 0) add_cell(values[c], origins, w[c]);
      }
      carry();
    }
  }

  /// Calls `add(at, sum)` for each sum, with its kernel::product_at among `count` variables.
  template <class Add>
  SOUNDER_SHARED void store(int row, int column, int count, const Add& add) const {
    SOUNDER_IN_REGISTERS
    for (int p = 0; p < kSide * kSide; ++p) {
      const int i = row + p / kSide;
      const int j = column + p % kSide;
      if (!is_pair(p) || i >= count || j >= count) continue;
      const Sums& own = sums_[p];
      add(product_at(Product::first, count, i, j), own.first[0].value());
      add(product_at(Product::second, count, i, j), own.second[0].value());
      add(product_at(Product::cross, count, i, j),
          (is_self_pair(p) ? own.second[0] : own.cross).value());
      add(product_at(kWeighted ? Product::count : Product::weight, count, i, j), own.count);
      if (kWeighted) add(product_at(Product::weight, count, i, j), own.weight.value());
      if (is_self_pair(p)) continue;
      add(product_at(Product::first, count, j, i), own.first[1].value());
      add(product_at(Product::second, count, j, i), own.second[1].value());
    }
  }

 private:
  static constexpr int kBatch = 4;

  /// The sums of one pair. In the arrays, index 0 is for the row's variable and 1 for the column's.
  struct Sums {
    FloatPair first[2];
    FloatPair second[2];
    FloatPair cross;
    FloatPair weight;
    U32 count;
  };

  static SOUNDER_SHARED bool is_pair(int p) { return !kDiagonal || p / kSide <= p % kSide; }
  /// Whether pair `p` is a variable with itself.
  static SOUNDER_SHARED bool is_self_pair(int p) { return kDiagonal && p / kSide == p % kSide; }

  template <bool kDense, class T>
  static SOUNDER_SHARED T read(const BlockValues& column, U32 cell) {
    const U32 at = kDense || column.input.dense ? cell : scattered_offset(column.input, cell);
    return static_cast<const T*>(column.input.data)[at];
  }

  template <bool kDense>
  static SOUNDER_SHARED void load(const BlockValues* variables, const BlockValues& weights,
                                  U32 first, U32 end, U32 stride, FloatPair* w,
                                  float (*values)[kVariables]) {
    U32 cells[kBatch];
    SOUNDER_IN_REGISTERS
    for (int c = 0; c < kBatch; ++c) {
      cells[c] = first + c * stride < end ? first + c * stride : first;
      w[c] = {1, 0};
      SOUNDER_IN_REGISTERS
      for (int v = 0; v < kVariables; ++v)
        values[c][v] = read<kDense, float>(variables[v], cells[c]);
    }
    if (weights.input.data == nullptr) return;
    if (!weights.wide) {
      SOUNDER_IN_REGISTERS
      for (int c = 0; c < kBatch; ++c) w[c].high = read<kDense, float>(weights, cells[c]);
      return;
    }
    SOUNDER_IN_REGISTERS
    for (int c = 0; c < kBatch; ++c) {
      const double wide = read<kDense, double>(weights, cells[c]);
      const auto high = static_cast<float>(wide);
      w[c] = {wide > 0 ? fmaxf(high, kLeastTerm) : 0, static_cast<float>(wide - high)};
    }
  }

  SOUNDER_SHARED void add_cell(const float* values, const float* origins, FloatPair w) {
    FloatPair x[kVariables];
    FloatPair first[kVariables];
    FloatPair second[kVariables];
    SOUNDER_IN_REGISTERS
    for (int v = 0; v < kVariables; ++v) {
      x[v] = FloatPair::sum(values[v], -origins[v]);
      first[v] = kWeighted ? w.times(x[v]) : x[v];
      second[v] = first[v].times(x[v]);
      second[v].high = fmaxf(second[v].high, fminf(fabsf(x[v].high), kLeastTerm));
    }
    SOUNDER_IN_REGISTERS
    for (int p = 0; p < kSide * kSide; ++p) {
      const int i = p / kSide;
      const int j = kVariables - kSide + p % kSide;
      if (!is_pair(p) || !present(values[i]) || !present(values[j])) continue;
      Sums& own = sums_[p];
      ++own.count;
      if (kWeighted) own.weight.add(w);
      own.first[0].add(first[i]);
      own.second[0].add(second[i]);
      if (is_self_pair(p)) continue;
      own.first[1].add(first[j]);
      own.second[1].add(second[j]);
      own.cross.add(first[i].times(x[j]));
    }
  }

  SOUNDER_SHARED void carry() {
    SOUNDER_IN_REGISTERS
    for (int p = 0; p < kSide * kSide; ++p) {
      if (!is_pair(p)) continue;
      Sums& own = sums_[p];
      if (kWeighted) own.weight.carry();
      own.first[0].carry();
      own.second[0].carry();
      if (is_self_pair(p)) continue;
      own.first[1].carry();
      own.second[1].carry();
      own.cross.carry();
    }
  }

  Sums sums_[kSide * kSide] = {};
};

/// Whether the sums that tiles gave for `count` variables stayed within the range of floats.
inline bool floats_sufficed(const double* sums, int count, bool weighted) {
  constexpr double kLeastMeanTerm = 0x1p-78;
  for (long long at = 0; at < product_count(count); ++at) {
    if (!present(finite_or_missing(sums[at]))) return false;
  }
  for (int i = 0; i < count; ++i) {
    for (int j = 0; j < count; ++j) {
      const auto of_pair = [&](Product product) {
        return sums[product_at(product, count, i < j ? i : j, i < j ? j : i)];
      };
      const double least = kLeastMeanTerm * of_pair(weighted ? Product::count : Product::weight);
      const double second = sums[product_at(Product::second, count, i, j)];
      if ((second != 0 && second < least) || of_pair(Product::weight) < least) return false;
    }
  }
  return true;
}

}  // namespace sounder::kernel
