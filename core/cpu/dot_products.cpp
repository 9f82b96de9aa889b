// Highway compiles this file once for each instruction set.

#include "core/cpu/dot_products.h"

#include <algorithm>

#include "core/kernel/shared.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/dot_products.cpp"
// Arm's scalable vectors can't be put in arrays.
#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sounder::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr int kStride = DotProducts::kStride;
// A tile of products whose sums stay in registers.
constexpr int kRows = 4;
constexpr int kColumns = HWY_TARGET == HWY_AVX3 ? 4 : 2;
/// Rows that stay in the L2 cache while all others pass them.
constexpr int kPanel = 48;

void centre(double* HWY_RESTRICT values, double origin, const double* HWY_RESTRICT scales,
            int length, double* HWY_RESTRICT squares, std::uint8_t* HWY_RESTRICT present) {
  for (int i = 0; i < length; ++i) {
    const bool there = kernel::present(values[i]);
    const double x = there ? values[i] - origin : 0;
    present[i] = there ? 1 : 0;
    values[i] = x * scales[i];
    squares[i] = x * x * scales[i];
  }
}

void add_tile(const double* a, const double* b, int length, int rows, int columns, double* out,
              int stride) {
  const hn::ScalableTag<double> d;
  hn::Vec<decltype(d)> sums[kRows][kColumns];
  for (auto& row : sums) std::fill_n(row, kColumns, hn::Zero(d));
  for (int at = 0; at < length; at += static_cast<int>(hn::Lanes(d))) {
    hn::Vec<decltype(d)> right[kColumns];
    for (int j = 0; j < kColumns; ++j) right[j] = hn::Load(d, b + j * kStride + at);
    for (int i = 0; i < kRows; ++i) {
      auto left = hn::Load(d, a + i * kStride + at);
#if HWY_TARGET == HWY_AVX2
      asm("" : "+x"(left.raw));  // else GCC reloads it for each column, and loads are the limit
#endif
      for (int j = 0; j < kColumns; ++j) sums[i][j] = hn::MulAdd(left, right[j], sums[i][j]);
    }
  }
  for (int i = 0; i < kRows; ++i) {
    for (int j = 0; j < kColumns; ++j) {
      if (i < rows && j < columns)
        out[i * stride + j] += hn::GetLane(hn::SumOfLanes(d, sums[i][j]));
    }
  }
}

void add(const double* a, int a_rows, const double* b, int b_rows, int length, double* out,
         int stride) {
  for (int panel = 0; panel < b_rows; panel += kPanel) {
    const int end = std::min(b_rows, panel + kPanel);
    for (int i = 0; i < a_rows; i += kRows) {
      for (int j = std::max(panel, a == b ? i : 0); j < end; j += kColumns) {
        add_tile(a + i * kStride, b + j * kStride, length, a_rows - i, end - j,
                 out + i * stride + j, stride);
      }
    }
  }
}

}  // namespace

DotProducts make_dot_products() { return {centre, add}; }

}  // namespace sounder::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sounder::cpu {

HWY_EXPORT(make_dot_products);

const DotProducts& dot_products() {
  static const DotProducts loops = HWY_DYNAMIC_DISPATCH(make_dot_products)();
  return loops;
}

}  // namespace sounder::cpu
#endif
