#pragma once

#include "core/kernel/shared.h"

namespace sounder::kernel {

/// The element-wise operations. Conditions are 1, 0 or missing.
enum class Op : U8 {
  add,
  subtract,
  multiply,
  divide,
  remainder,
  negate,
  abs,
  min,
  max,
  floor,
  ceil,
  round,
  sqrt,
  exp,
  log,
  log10,
  pow,
  sin,
  cos,
  tan,
  atan2,
  choose,
  bit_and,
  bit_or,
  bit_xor,
  shift_left,
  shift_right,
  less,
  less_equal,
  equal,
  not_equal,
  logical_and,
  logical_or,
  logical_not,
  is_missing,
  is_true,
};
constexpr int kOpCount = static_cast<int>(Op::is_true) + 1;

SOUNDER_SHARED constexpr bool is_bitwise(Op op) { return op >= Op::bit_and && op < Op::less; }
SOUNDER_SHARED constexpr bool gives_condition(Op op) { return op >= Op::less; }

/// A bitwise operation on the operands truncated to 64-bit integers.
template <Op op, class T>
SOUNDER_SHARED T apply_bitwise(T a, T b) {
  constexpr T kLimit = T(9223372036854775808.0);
  if (!(fabs(a) < kLimit && fabs(b) < kLimit)) return missing<T>();
  const auto x = static_cast<long long>(a);
  const auto y = static_cast<long long>(b);
  if (op == Op::bit_and) return static_cast<T>(x & y);
  if (op == Op::bit_or) return static_cast<T>(x | y);
  if (op == Op::bit_xor) return static_cast<T>(x ^ y);
  if (y < 0 || y > 63) return missing<T>();
  if (op == Op::shift_right) return static_cast<T>(x >> y);
  return static_cast<T>(x) * static_cast<T>(U64{1} << y);
}

/// One operation on one cell. Operands that it doesn't take are ignored. Written without early
/// exits that depend on the values, so that loops over it vectorise.
template <Op op, class T>
SOUNDER_SHARED T apply(T a, T b, T c) {
  const T gap = missing<T>();
  const T one = 1;
  const T zero = 0;
  const bool both = present(a) && present(b);
  switch (op) {
    case Op::add: return finite_or_missing(a + b);
    case Op::subtract: return finite_or_missing(a - b);
    case Op::multiply: return finite_or_missing(a * b);
    case Op::divide: return finite_or_missing(a / b);
    case Op::remainder: return fmod(a, b);
    case Op::negate: return -a;
    case Op::abs: return fabs(a);
    case Op::min: return both ? (a < b ? a : b) : gap;
    case Op::max: return both ? (a > b ? a : b) : gap;
    case Op::floor: return floor(a);
    case Op::ceil: return ceil(a);
    case Op::round: return round(a);
    case Op::sqrt: return sqrt(a);
    case Op::exp: return finite_or_missing(exp(a));
    case Op::log: return finite_or_missing(log(a));
    case Op::log10: return finite_or_missing(log10(a));
    case Op::pow: return both ? finite_or_missing(pow(a, b)) : gap;
    case Op::sin: return sin(a);
    case Op::cos: return cos(a);
    case Op::tan: return finite_or_missing(tan(a));
    case Op::atan2: return atan2(a, b);
    case Op::choose: return holds(a) ? b : (a == zero ? c : gap);
    case Op::less: return a < b ? one : (both ? zero : gap);
    case Op::less_equal: return a <= b ? one : (both ? zero : gap);
    case Op::equal: return a == b ? one : (both ? zero : gap);
    case Op::not_equal: return a == b ? zero : (both ? one : gap);
    // One operand can decide `and` and `or`, even if the other is missing.
    case Op::logical_and: return a == zero || b == zero ? zero : (both ? one : gap);
    case Op::logical_or: return fabs(a) > zero || fabs(b) > zero ? one : (both ? zero : gap);
    case Op::logical_not: return a == zero ? one : (present(a) ? zero : gap);
    case Op::is_missing: return present(a) ? zero : one;
    case Op::is_true: return holds(a) ? one : zero;
    default: return apply_bitwise<op>(a, b);
  }
}

}  // namespace sounder::kernel
