#include "core/lang/syntax/operators.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/lang/arithmetic.h"
#include "core/lang/dates.h"
#include "core/lang/evaluator.h"
#include "core/lang/longitudes.h"
#include "core/lang/selections.h"
#include "core/lang/slips.h"
#include "core/lang/units_of.h"

namespace sounder::lang {
namespace {

/// With `converts`, the right side takes the units of the left if the operator needs them alike.
Expr apply_binary(const Binary& binary, const Operand& left, const Operand& right, bool converts) {
  const Op op = binary.op;
  check_operands(op, left, right);
  if (op == Op::pow && is_constant(right.value) && right.value->number == 2)
    return left.value * left.value;
  const Expr second = converts ? to_meet(op, left.value, right.value) : right.value;
  const Expr result =
      binary.swapped ? operation(op, {second, left.value}) : operation(op, {left.value, second});
  const bool joins_conditions =
      op >= Op::bit_and && op <= Op::bit_xor && left.is_condition() && right.is_condition();
  return joins_conditions ? operation(Op::not_equal, {result, constant(0)}) : result;
}

/// Arithmetic acts on red, green and blue.
Color combine_colors(Op op, const Value& left, const Value& right) {
  Color result = std::get<Color>(
      channelwise({left, right}, [op](const std::vector<Expr>& e) { return operation(op, e); }));
  result[3] = std::get<Color>(std::holds_alternative<Color>(left) ? left : right).back();
  return result;
}

}  // namespace

Value Evaluator::signed_or_negated(const Term& term) {
  Expr own = number(term.parts[0]);
  if (term.token.is("+")) return own;
  if (term.token.is("-")) return unary(Op::negate, own);
  // As in NumPy, ~ turns a condition round.
  const bool flips_bits = term.token.is("~") && !Operand{term.parts[0], own}.is_condition();
  return flips_bits ? operation(Op::bit_xor, {own, constant(-1)}) : unary(Op::logical_not, own);
}

std::vector<Value> Evaluator::operands(const Term& term) {
  const bool compares = find_binary(term.operators[0])->precedence == kComparisonPrecedence;
  std::vector<Value> values;
  const bool needs_time =
      compares || std::ranges::count(term.parts, Term::Kind::date, &Term::kind) > 0;
  FieldPtr time;
  for (const Term& part : term.parts) {
    values.push_back(part.kind == Term::Kind::date ? constant(0) : value(part));
    if (needs_time && !time) time = time_of(values.back());
  }
  for (std::size_t n = 0; n < values.size(); ++n) {
    const Term& part = term.parts[n];
    const bool is_date = time && compares
                             ? placed(part.token, [&] { return stands_for_date(part, *time); })
                             : part.kind == Term::Kind::date;
    if (!is_date) continue;
    const auto* beside = std::get_if<Expr>(&values[n == 0 ? 1 : n - 1]);
    if (compares && !time && beside != nullptr && (*beside)->quantity) {
      fail(part.token, fmt::format("{} is a date, and {} holds no dates", part.text,
                                   (*beside)->quantity->name()));
    }
    values[n] = date(part, time);
  }
  carry_selections(values, data_);
  return values;
}

Expr Evaluator::comparisons(const Term& term) {
  const std::vector<Value> values = operands(term);
  Expr all;
  for (std::size_t n = 0; n < term.operators.size(); ++n) {
    // In C, `f > 0 == g > 0` compares two conditions, and here it could never hold.
    const auto orders = [&](std::size_t at) {
      return find_binary(term.operators[at])->op <= Op::less_equal;
    };
    if (n > 0 && orders(n - 1) != orders(n) && term.parts[n].kind == Term::Kind::number) {
      fail(term.operators[n],
           "comparisons chain; to compare conditions write brackets, as in (f > 0) == (g > 0)");
    }
    all = placed(term.operators[n], [&] {
      return both(
          all, apply_binary(*find_binary(term.operators[n]), {term.parts[n], as_number(values[n])},
                            {term.parts[n + 1], as_number(values[n + 1])}, true));
    });
  }
  return between_meridians(all);
}

Value Evaluator::chain(const Term& term) {
  if (find_binary(term.operators[0])->precedence == kComparisonPrecedence) return comparisons(term);
  const std::vector<Value> values = operands(term);
  // If 273.15 comes later in the sum, the user is converting temperatures by hand, so the terms
  // before it aren't converted.
  const auto by_hand = std::ranges::find_if(values, [](const Value& own) {
    return std::holds_alternative<Expr>(own) && is_celsius_zero(std::get<Expr>(own));
  });
  const std::size_t first_converted = by_hand == values.end() ? 0 : by_hand - values.begin();
  Value left = values[0];
  for (std::size_t n = 0; n < term.operators.size(); ++n) {
    const Binary& binary = *find_binary(term.operators[n]);
    const Value& right = values[n + 1];
    left = placed(term.operators[n], [&]() -> Value {
      const bool colors =
          std::holds_alternative<Color>(left) || std::holds_alternative<Color>(right);
      if (colors && binary.op <= Op::divide) return combine_colors(binary.op, left, right);
      // After the first operator, the left side is no longer a term of its own.
      return apply_binary(binary, {n == 0 ? term.parts[0] : term, as_number(left)},
                          {term.parts[n + 1], as_number(right)}, n + 1 >= first_converted);
    });
    // State the units of a long sum now and then, so that they aren't worked out from its start for
    // each term.
    const auto* sum = std::get_if<Expr>(&left);
    if (n % 128 == 127 && binary.op <= Op::subtract && sum != nullptr &&
        !units_of(as_number(right)).empty())
      left = with_units(*sum, units_of(*sum), is_difference(*sum));
  }
  const Op op = find_binary(term.operators[0])->op;
  return op == Op::logical_and || op == Op::bit_and ? between_meridians(as_number(left)) : left;
}

}  // namespace sounder::lang
