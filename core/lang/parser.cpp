#include "core/lang/parser.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/text.h"
#include "core/lang/builtins.h"
#include "core/lang/lexer.h"

namespace sounder {
namespace {

constexpr int kDeepestNesting = 256;

struct Binary {
  std::string_view symbol;
  int precedence;
  Op op;
  bool swapped = false;
};

constexpr auto kBinaries = std::to_array<Binary>({
    {"||", 1, Op::logical_or},
    {"&&", 2, Op::logical_and},
    {"|", 3, Op::bit_or},
    {"^", 4, Op::bit_xor},
    {"&", 5, Op::bit_and},
    {"==", 6, Op::equal},
    {"!=", 6, Op::not_equal},
    {"<", 7, Op::less},
    {"<=", 7, Op::less_equal},
    {">", 7, Op::less, true},
    {">=", 7, Op::less_equal, true},
    {"<<", 8, Op::shift_left},
    {">>", 8, Op::shift_right},
    {"+", 9, Op::add},
    {"-", 9, Op::subtract},
    {"*", 10, Op::multiply},
    {"/", 10, Op::divide},
    {"%", 10, Op::remainder},
});

/// The axis that the subscript at `position` goes by: x, y, z or band, time.
AxisPtr axis_by_position(const Grid& grid, std::size_t position) {
  constexpr std::array kRoles{Role::x, Role::y, Role::z, Role::time};
  const AxisPtr axis = grid.find(kRoles.at(position));
  return !axis && position == 2 ? grid.find(Role::band) : axis;
}

class Parser {
 public:
  Parser(std::string_view source, const Dataset& data, const Grid& context)
      : source_(source), data_(data), context_(context), tokens_(tokenize(source)) {}

  Expr parse() {
    Expr expr = conditional();
    if (at("=")) fail(peek(), "unexpected '='; write == to compare");
    if (peek().kind != Token::Kind::end) expected("an operator");
    return expr;
  }

 private:
  const Token& peek() const { return tokens_[next_]; }
  bool at(std::string_view symbol) const {
    return peek().kind == Token::Kind::symbol && peek().text == symbol;
  }
  bool accept(std::string_view symbol) {
    const bool found = at(symbol);
    if (found) ++next_;
    return found;
  }
  void require(std::string_view symbol) {
    if (!accept(symbol)) expected(fmt::format("'{}'", symbol));
  }
  [[noreturn]] void fail(const Token& token, std::string cause) const {
    throw SourceError(source_, token.offset, std::move(cause));
  }
  [[noreturn]] void expected(std::string_view what) const {
    const bool ended = peek().kind == Token::Kind::end;
    fail(peek(), ended ? fmt::format("expected {}, but the expression ends", what)
                       : fmt::format("expected {}, not '{}'", what, peek().text));
  }

  /// Gives a fault that `make` finds the place of `token`.
  template <class Make>
  Expr placed(const Token& token, Make make) const {
    try {
      return make();
    } catch (const UsageError& error) {
      fail(token, error.what());
    }
  }

  Expr nested(Expr (Parser::*rule)()) {
    if (++nesting_ > kDeepestNesting) {
      fail(peek(), fmt::format("nesting is beyond the limit of {}", kDeepestNesting));
    }
    Expr expr = (this->*rule)();
    --nesting_;
    return expr;
  }

  Expr conditional() {
    Expr condition = binary(1);
    const Token& mark = peek();
    if (!accept("?")) return condition;
    const Expr chosen = nested(&Parser::conditional);
    require(":");
    const Expr other = nested(&Parser::conditional);
    return placed(mark, [&] { return operation(Op::choose, {condition, chosen, other}); });
  }

  Expr binary(int least_precedence) {
    Expr left = unary();
    while (true) {
      const Token& mark = peek();
      const auto* found = std::find_if(kBinaries.begin(), kBinaries.end(),
                                       [&](const Binary& b) { return at(b.symbol); });
      if (found == kBinaries.end() || found->precedence < least_precedence) return left;
      ++next_;
      Expr right = binary(found->precedence + 1);
      if (found->swapped) std::swap(left, right);
      left = placed(mark, [&] { return operation(found->op, {left, right}); });
    }
  }

  Expr unary() {
    if (accept("+")) return nested(&Parser::unary);
    if (accept("-")) return operation(Op::negate, {nested(&Parser::unary)});
    if (accept("!")) return operation(Op::logical_not, {nested(&Parser::unary)});
    if (accept("~")) return operation(Op::bit_xor, {nested(&Parser::unary), constant(-1)});
    return primary();
  }

  Expr primary() {
    if (accept("(")) {
      Expr inner = nested(&Parser::conditional);
      require(")");
      return inner;
    }
    const Token& token = peek();
    if (token.kind == Token::Kind::symbol || token.kind == Token::Kind::end) expected("a value");
    ++next_;
    if (token.kind == Token::Kind::number) return constant(token.number);
    if (token.kind == Token::Kind::name && accept("(")) return call(token);
    if (const FieldPtr field = data_.find(token.text)) {
      return load(accept("[") ? subscripted(field) : field);
    }
    return predefined(token);
  }

  Expr call(const Token& name) {
    std::vector<Expr> arguments;
    if (!at(")")) {
      do {
        arguments.push_back(nested(&Parser::conditional));
      } while (accept(","));
    }
    require(")");
    return placed(name, [&] { return call_builtin(name.text, arguments, data_); });
  }

  Expr predefined(const Token& name) const {
    if (name.text == "true" || name.text == "false") return constant(name.text == "true" ? 1 : 0);
    const std::size_t letter =
        name.text.size() == 1 ? std::string_view("xyzijk").find(name.text) : std::string_view::npos;
    if (letter == std::string_view::npos) {
      fail(name, fmt::format("there is no variable '{}'.{}", name.text,
                             suggest(name.text, data_.names())));
    }
    const AxisPtr axis = implied_axis(letter % 3);
    if (!axis) fail(name, fmt::format("the data set has no {} axis", "xyz"[letter % 3]));
    return load(letter < 3 ? coordinate_field(axis) : index_field(axis));
  }

  AxisPtr implied_axis(std::size_t position) const {
    for (const Token& token : tokens_) {
      const bool is_name =
          token.kind == Token::Kind::name || token.kind == Token::Kind::quoted_name;
      const FieldPtr field = is_name ? data_.find(token.text) : nullptr;
      if (AxisPtr axis = field ? axis_by_position(field->grid(), position) : nullptr) return axis;
    }
    if (AxisPtr axis = axis_by_position(context_, position)) return axis;
    for (const FieldPtr& field : data_.variables) {
      if (AxisPtr axis = axis_by_position(field->grid(), position)) return axis;
    }
    return nullptr;
  }

  FieldPtr subscripted(FieldPtr field) {
    constexpr std::array kPositions{"x", "y", "z or band", "time"};
    const Grid grid = field->grid();
    std::size_t position = 0;
    do {
      const Token& mark = peek();
      if (position == kPositions.size()) fail(mark, "subscripts are [x, y, z or band, time]");
      const AxisPtr axis = axis_by_position(grid, position++);
      if (accept(":")) continue;
      if (!axis)
        fail(mark, fmt::format("{} has no {} axis", field->name(), kPositions[position - 1]));
      const Index first = index(*axis);
      const Index last = accept(":") ? index(*axis) : first;
      if (first == last) {
        field = pinned_field(field, *field->grid().position(axis->name), first);
      } else if (first != 0 || last != axis->size - 1) {
        fail(mark, "a subscript is one index or ':'; keep a range of cells with --at");
      }
    } while (accept(","));
    require("]");
    return field;
  }

  Index index(const Axis& axis) {
    const Token& mark = peek();
    const Expr value = nested(&Parser::conditional);
    const double i = value->number;
    if (value->kind != Node::Kind::constant || i != std::floor(i) || i < 0 ||
        i >= static_cast<double>(axis.size)) {
      fail(mark,
           fmt::format("an index of {} is a whole number from 0 to {}", axis.name, axis.size - 1));
    }
    return static_cast<Index>(i);
  }

  std::string_view source_;
  const Dataset& data_;
  const Grid& context_;
  std::vector<Token> tokens_;
  std::size_t next_ = 0;
  int nesting_ = 0;
};

}  // namespace

Expr parse_expression(std::string_view text, const Dataset& data, const Grid& context) {
  if (FieldPtr field = data.find(text)) return load(std::move(field));
  return Parser(text, data, context).parse();
}

std::string caption(const Expr& expr, std::string_view text) {
  if (!expr->field) return std::string(text);
  const FieldInfo& info = expr->field->info();
  return caption(info.name, info.long_name, info.units);
}

}  // namespace sounder
