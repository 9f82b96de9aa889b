#pragma once

#include <algorithm>
#include <array>

#include "core/kernel/ops.h"
#include "core/lang/lexer.h"

namespace sounder::lang {

/// `not` binds more tightly than `and`, and less than all that follows.
constexpr int kNotPrecedence = 3;
constexpr int kComparisonPrecedence = 6;

struct Binary {
  std::string_view symbol;
  int precedence;
  kernel::Op op;
  bool swapped = false;
};

/// The binary operator that a token is, or null.
inline const Binary* find_binary(const Token& token) {
  using kernel::Op;
  static constexpr auto kBinaries = std::to_array<Binary>({
      {"||", 1, Op::logical_or},
      {"or", 1, Op::logical_or},
      {"&&", 2, Op::logical_and},
      {"and", 2, Op::logical_and},
      {"|", 3, Op::bit_or},
      {"^", 4, Op::bit_xor},
      {"&", 5, Op::bit_and},
      {"==", 6, Op::equal},
      {"!=", 6, Op::not_equal},
      {"<", 6, Op::less},
      {"<=", 6, Op::less_equal},
      {">", 6, Op::less, true},
      {">=", 6, Op::less_equal, true},
      {"<<", 8, Op::shift_left},
      {">>", 8, Op::shift_right},
      {"+", 9, Op::add},
      {"-", 9, Op::subtract},
      {"*", 10, Op::multiply},
      {"/", 10, Op::divide},
      {"%", 10, Op::remainder},
      {"**", 11, Op::pow},
  });
  const auto* found = std::find_if(kBinaries.begin(), kBinaries.end(), [&](const Binary& binary) {
    return token.is(binary.symbol) || token.is_word(binary.symbol);
  });
  return found == kBinaries.end() ? nullptr : found;
}

}  // namespace sounder::lang
