#include "core/lang/slips.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/text.h"
#include "core/lang/arithmetic.h"
#include "core/lang/deferred.h"
#include "core/lang/syntax/operators.h"
#include "core/lang/walk.h"

namespace sounder::lang {
namespace {

bool is_comparison(const Term& term) {
  return term.kind == Term::Kind::chain &&
         find_binary(term.operators[0])->precedence == kComparisonPrecedence;
}

/// A number that is written out, and not in hexadecimal.
bool is_decimal(const Term& term) {
  return term.kind == Term::Kind::number &&
         term.token.text.find_first_of("xX") == std::string_view::npos;
}

/// Integers that measure nothing, or values that the file calls flags.
bool holds_flags(const Field& field) {
  const FieldInfo& info = field.info();
  if (std::ranges::any_of(info.attributes,
                          [](const Attribute& own) { return own.name.starts_with("flag_"); }))
    return true;
  for (const Field* own = &field; own != nullptr;
       own = own->pin() != nullptr ? own->pin()->parent.get() : nullptr) {
    const AxisPtr bands = own->grid().find(Role::band);
    if (bands && bands->units == "nm") return false;
  }
  const std::string units = to_lower(info.units);
  const auto mentions = [&](const char* word) { return units.find(word) != std::string::npos; };
  return info.whole &&
         (units.empty() || units == "1" || units == "-" ||
          std::ranges::any_of(std::array{"bit", "flag", "class", "quality", "none", "n/a", "less"},
                              mentions));
}

/// Whether something says that it holds flags. Raw bands and heights are plain integers too.
bool is_called_flags(const FieldInfo& info) {
  std::string text = fmt::format("{} {} {}", info.name, info.long_name, info.units);
  for (const Attribute& own : info.attributes) text += own.name.starts_with("flag_") ? " flag" : "";
  text = to_lower(text);
  return std::ranges::any_of(
      std::array{"qa", "qc", "flag", "bit", "mask", "quality", "state"},
      [&](const char* word) { return text.find(word) != std::string::npos; });
}

/// Whether its values are whole numbers by their making, and no measured amounts.
bool is_bit_pattern(const Expr& expr) {
  bool whole = true;
  post_order(expr, [&](const Node& node) {
    if (!whole || node.precision_rank == Node::PrecisionRank::condition) return false;
    if (node.quantity) {
      whole = holds_flags(*node.quantity);
    } else if (node.kind == Node::Kind::constant) {
      whole = !(node.number != std::floor(node.number) && kernel::present(node.number));
    } else if (node.kind == Node::Kind::operation) {
      if (kernel::is_bitwise(node.op) || (node.op >= Op::floor && node.op <= Op::round))
        return false;
      whole = node.op == Op::choose || (node.op <= Op::max && node.op != Op::divide);
      return whole;
    } else if (node.deferred) {
      const Deferred::Kind kind = node.deferred->kind;
      if (kind == Deferred::Kind::index ||
          (kind == Deferred::Kind::statistic && node.deferred->statistic == Statistic::count))
        return false;
      whole = kind != Deferred::Kind::derivative && kind != Deferred::Kind::gradient &&
              kind != Deferred::Kind::filter;
      return whole;
    } else {
      whole = node.kind == Node::Kind::view;
      return whole;
    }
    return false;
  });
  return whole;
}

void check_caret(const Operand& left, const Operand& right) {
  if (!is_bit_pattern(left.value) || !is_bit_pattern(right.value)) {
    throw UsageError(
        "^ is the exclusive or of flags, and these are amounts; for a power write ** (as in u ** "
        "2), or for bits round them first");
  }
  // (i - 5) ^ 2 and 10 ^ 3 have whole operands, but mean powers and not an exclusive or of flags.
  const Node& base = *left.value;
  const bool has_bits = (base.quantity && is_called_flags(base.quantity->info())) ||
                        (base.kind == Node::Kind::operation && kernel::is_bitwise(base.op)) ||
                        (is_constant(left.value) && !is_decimal(left.term));
  const bool squares = is_decimal(right.term) && right.value->number == 2 && !has_bits;
  const bool raises = is_decimal(left.term) && (base.number == 2 || base.number == 10);
  if (squares || raises) {
    throw UsageError(
        "^ is the exclusive or of flags; for a power write **, or for bits write the number as "
        "0x2");
  }
}

/// `qa & 3 == 0` would compare 3 with 0.
void check_bits(const Operand& compared, const Operand& other, Op op) {
  if (compared.term.in_brackets || !is_comparison(compared.term) || other.is_condition()) return;
  if (!is_constant(compared.value) && !is_constant(other.value)) return;
  throw UsageError(fmt::format("{} would be worked out first; write {}", compared.term.text,
                               op == Op::bit_xor
                                   ? "** for a power, or brackets as in (flags ^ 4) == 0"
                                   : "brackets, as in (flags & 3) == 0"));
}

}  // namespace

bool Operand::is_condition() const {
  return value->precision_rank == Node::PrecisionRank::condition || is_comparison(term);
}

void check_operands(Op op, const Operand& left, const Operand& right) {
  if (op >= Op::bit_and && op <= Op::bit_xor) {
    check_bits(left, right, op);
    check_bits(right, left, op);
    if (op == Op::bit_xor) check_caret(left, right);
  } else if (op >= Op::less && op <= Op::not_equal) {
    if (left.term.text == "null" || right.term.text == "null") {
      throw UsageError(
          "a comparison with null is missing at every cell; write missing(f) or !missing(f)");
    }
    const Term& first = left.term;
    if (first.kind == Term::Kind::unary && first.token.is("!") && !first.in_brackets &&
        is_constant(right.value) &&
        (op <= Op::less_equal || (right.value->number != 0 && right.value->number != 1))) {
      throw UsageError(
          fmt::format("{} would be worked out first; write not in place of !", first.text));
    }
  } else if (op == Op::logical_or && is_comparison(left.term) && is_decimal(right.term) &&
             right.value->number > 1) {
    throw UsageError(
        fmt::format("{} alone always holds; write each comparison out, as in f == 1 or f == 2",
                    right.term.text));
  }
}

}  // namespace sounder::lang
