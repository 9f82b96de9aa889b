#include <fmt/core.h>

#include <optional>
#include <utility>

#include "core/base/text.h"
#include "core/lang/syntax/keywords.h"
#include "core/lang/syntax/operators.h"
#include "core/lang/syntax/term_parser.h"

namespace sounder::lang {
namespace {

std::optional<Type> type_named(const Token& token) {
  for (const auto& [word, type] : kTypes) {
    if (token.is_word(word)) return type;
  }
  return std::nullopt;
}

/// No word is reserved: each is a keyword only where a name could not stand.
class StatementParser {
 public:
  explicit StatementParser(std::string_view source) : in_(source, "program") {}

  Statement program() {
    Statement all;
    while (in_.peek().kind != Token::Kind::end) statement(all.body);
    return all;
  }

 private:
  bool opens(std::string_view word) const {
    return in_.peek().is_word(word) && in_.peek(1).is("(");
  }

  bool accept_word(std::string_view word) {
    const bool found = in_.peek().is_word(word);
    if (found) in_.take();
    return found;
  }

  Token name() {
    if (!in_.peek().is_name()) in_.expected("a name");
    return in_.take();
  }

  /// One statement, or several in braces, as a block.
  Statement body() {
    const TermParser::Nested level(in_);
    Statement block{Statement::Kind::block, in_.peek()};
    if (!in_.accept("{")) {
      statement(block.body);
      return block;
    }
    while (!in_.accept("}")) {
      if (in_.peek().kind == Token::Kind::end) in_.fail(block.token, "this brace is never closed");
      statement(block.body);
    }
    return block;
  }

  void statement(std::vector<Statement>& out) {
    const Token& first = in_.peek();
    const bool name_follows = in_.peek(1).is_name();
    if (in_.accept(";")) return;
    if (first.is("{")) {
      out.push_back(body());
    } else if (opens("with")) {
      out.push_back(headed(Statement::Kind::with));
    } else if (opens("where") || opens("if")) {
      out.push_back(headed(Statement::Kind::where));
      out.back().body.push_back(accept_word("else") ? body() : Statement());
    } else if (opens("for")) {
      out.push_back(loop());
    } else if ((first.is_word("render") || first.is_word("volren")) && name_follows) {
      out.push_back(render());
    } else if (first.is_word("param") && name_follows) {
      out.push_back(parameter());
    } else if (first.is_word("select") && name_follows) {
      out.push_back({Statement::Kind::select, in_.take(), name()});
      in_.require("=");
      out.back().terms.push_back(in_.term_before(";"));
    } else {
      simple(out, ";");
    }
  }

  Statement headed(Statement::Kind kind) {
    Statement own{kind, in_.take()};
    in_.require("(");
    own.terms.push_back(in_.term_before(")"));
    own.body.push_back(body());
    return own;
  }

  Statement loop() {
    Statement own{Statement::Kind::loop, in_.take()};
    in_.require("(");
    own.body.resize(2);
    if (!in_.accept(";")) simple(own.body[0].body, ";");
    own.terms.push_back(in_.term_before(";"));
    if (!in_.accept(")")) simple(own.body[1].body, ")");
    own.body.push_back(body());
    return own;
  }

  Statement render() {
    Statement own{Statement::Kind::render, in_.take()};
    if (own.token.is_word("volren")) {
      own.name.text = "volume";
    } else if (!opens("with")) {
      own.name = name();
      const std::vector<std::string> kinds{"isosurface", "volume", "scatter"};
      if (std::find(kinds.begin(), kinds.end(), own.name.text) == kinds.end()) {
        in_.fail(own.name, fmt::format("expected with, isosurface, volume or scatter, not '{}'",
                                       own.name.text));
      }
    }
    if (!accept_word("with")) in_.expected("with");
    in_.require("(");
    own.terms = in_.terms_before(")");
    own.body.push_back(body());
    return own;
  }

  Statement parameter() {
    Statement own{Statement::Kind::parameter, in_.take()};
    const std::optional<Type> type = type_named(in_.peek());
    if (!type || *type > Type::truth) in_.expected("float, int or bool");
    in_.take();
    own.type = *type;
    own.name = name();
    in_.require("=");
    own.terms.push_back(in_.term());
    if (own.terms[0].kind == Term::Kind::subscript) {
      // After a name, as in `true [0, 1]`, the range was taken for a subscript.
      own.terms = std::exchange(own.terms[0].parts, {});
    } else if (in_.accept("[")) {
      for (Term& end : in_.terms_before("]")) own.terms.push_back(std::move(end));
    }
    if (own.terms.size() != 1 && own.terms.size() != 3) {
      in_.fail(own.terms[1].token, "a range is [least, greatest]");
    }
    in_.require(";");
    return own;
  }

  /// Declarations, an assignment or a call, and then `closer`.
  void simple(std::vector<Statement>& out, std::string_view closer) {
    const Token& first = in_.peek();
    const std::optional<Type> type = type_named(first);
    if (type && (in_.peek(1).is_name() || in_.peek(1).is(":"))) {
      declarations(*type, out);
    } else if (first.kind == Token::Kind::name && in_.peek(1).is("(")) {
      if (!opens("mask") && !opens("range")) unknown(first);
      out.push_back({Statement::Kind::call, first, {}, {}, {in_.term()}});
    } else {
      out.push_back(assignment());
    }
    if (!in_.accept(closer)) in_.stray(closer);
  }

  void declarations(Type type, std::vector<Statement>& out) {
    const Token& first = in_.take();
    const Term shape = in_.accept(":") ? in_.term() : Term();
    do {
      out.push_back({Statement::Kind::declare, first, name(), type, {shape}});
      out.back().terms.push_back(in_.accept("=") ? in_.term() : Term());
    } while (in_.accept(","));
  }

  /// `++` and `--` aren't tokens, since `a--b` is an expression.
  std::optional<Token> accept_step() {
    const Token& sign = in_.peek();
    if (!(sign.is("+") || sign.is("-")) || !in_.peek(1).is(sign.text)) return std::nullopt;
    in_.take();
    return in_.take();
  }

  Statement assignment() {
    const Token& first = in_.peek();
    std::optional<Token> step = accept_step();
    if (!in_.peek().is_name()) in_.expected("a statement");
    Statement own{Statement::Kind::assign, first, in_.take()};
    if (!step) step = accept_step();
    const auto combined = [&](const Token& op, Term other) {
      own.terms = {{Term::Kind::chain, op, {{Term::Kind::name, own.name}, std::move(other)}, {op}}};
    };
    if (step) {
      combined(*step, {Term::Kind::number, {Token::Kind::number, "1", step->offset, 1}});
    } else if (!in_.peek().is_name() && find_binary(in_.peek()) != nullptr && in_.peek(1).is("=")) {
      const Token& op = in_.take();
      in_.take();
      combined(op, in_.term());
    } else if (in_.accept("=")) {
      own.terms.push_back(in_.term());
    } else if (in_.peek().is("[")) {
      in_.fail(in_.peek(), "to set some of a field's cells, put the assignment in a with block");
    } else if (in_.peek().is_name() || first.is_word("else")) {
      unknown(first);
    } else {
      in_.expected("'='");
    }
    return own;
  }

  [[noreturn]] void unknown(const Token& word) const {
    if (word.is_word("else")) in_.fail(word, "this else follows no where");
    in_.fail(word, fmt::format("no statement starts with '{}'.{}", word.text,
                               suggest(word.text, statement_words())));
  }

  TermParser in_;
};

}  // namespace

Statement parse_statements(std::string_view source) { return StatementParser(source).program(); }

}  // namespace sounder::lang
