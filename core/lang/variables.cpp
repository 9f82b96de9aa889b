#include "core/lang/variables.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/lang/arithmetic.h"

namespace sounder::lang {
namespace {

Variable* find_in(std::list<Variable>& variables, std::string_view name) {
  const auto found = std::find_if(variables.begin(), variables.end(),
                                  [&](const Variable& own) { return own.name == name; });
  return found == variables.end() ? nullptr : &*found;
}

Variable unset(std::string_view name, Type type) {
  const Value gap = constant(NAN);
  return {std::string(name), type, type == Type::color ? as_color(gap) : gap};
}

bool is_single(const Value& value) {
  const auto* number = std::get_if<Expr>(&value);
  return (number != nullptr ? (*number)->grid : packed(as_color(value))->grid).rank() == 0;
}

/// `expr` without its extent, so that it can be read on the whole grid. It is missing outside the
/// old extent.
Expr unconfined(const Expr& expr) {
  return expr->extent.empty() ? expr : view(expr, expr->grid, {});
}

}  // namespace

Expr converted(const Expr& number, Type type) {
  if (number->precision_rank == Node::PrecisionRank::condition) return number;
  if (type == Type::truth) return operation(Op::not_equal, {number, constant(0)});
  if (type != Type::whole) return number;
  return choose(is_less(number, constant(0)), unary(Op::ceil, number), unary(Op::floor, number));
}

Variable* Variables::find(std::string_view name) {
  for (std::size_t b = blocks_.size(); b-- > 0;) {
    if (Variable* own = find_in(blocks_[b].variables, name)) return own;
  }
  return nullptr;
}

std::vector<std::string> Variables::names() const {
  std::vector<std::string> all;
  for (const Block& block : blocks_) {
    for (const Variable& variable : block.variables) all.push_back(variable.name);
  }
  return all;
}

Variable& Variables::declare(std::string_view name, Type type) {
  constexpr std::size_t kMostInABlock = 4096;
  std::list<Variable>& own = blocks_.back().variables;
  if (find_in(own, name) != nullptr) throw UsageError(fmt::format("{} is declared already", name));
  if (own.size() == kMostInABlock) {
    throw UsageError(fmt::format("a block is limited to {} variables", kMostInABlock));
  }
  return own.emplace_back(unset(name, type));
}

Variable& Variables::global(std::string_view name, Type type) {
  std::list<Variable>& outermost = blocks_.front().variables;
  Variable* known = find_in(outermost, name);
  if (find(name) != known) throw UsageError(fmt::format("{} is declared already", name));
  return known != nullptr ? *known : outermost.emplace_back(unset(name, type));
}

void Variables::assign(Variable& variable, const Value& value, bool everywhere) {
  if (variable.is_parameter) {
    throw UsageError(fmt::format("{} is a param, which only the user sets", variable.name));
  }
  const Value fresh = variable.type == Type::color ? Value(as_color(value))
                                                   : converted(as_number(value), variable.type);
  // So that a number worked out over a box can be used outside it.
  const bool stays_single = !variable.shape && variable.type != Type::field &&
                            is_single(variable.value) && is_single(fresh);
  Expr active;
  for (std::size_t b = blocks_.size() - 1;
       !everywhere && find_in(blocks_[b].variables, variable.name) != &variable; --b) {
    if (!(blocks_[b].is_box && stays_single)) active = both(active, blocks_[b].condition);
  }
  variable.value = !active ? fresh : channelwise({fresh, variable.value}, [&](const auto& e) {
    return choose(unconfined(active), unconfined(e[0]), unconfined(e[1]));
  });
  variable.assigned = true;
}

}  // namespace sounder::lang
