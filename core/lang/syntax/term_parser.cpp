#include "core/lang/syntax/term_parser.h"

#include <fmt/core.h>

#include "core/base/text.h"

namespace sounder::lang {
namespace {

constexpr int kDeepestNesting = 256;

/// Just past the token, and past its closing quote.
std::size_t end_of(const Token& token) {
  const bool quoted = token.kind == Token::Kind::quoted_name || token.kind == Token::Kind::text;
  return token.offset + token.text.size() + (quoted ? 2 : 0);
}

}  // namespace

TermParser::Nested::Nested(TermParser& parser) : parser_(parser) {
  if (++parser.nesting_ > kDeepestNesting) {
    parser.fail(parser.peek(), fmt::format("nesting is beyond the limit of {}", kDeepestNesting));
  }
}

const Token& TermParser::peek(std::size_t ahead) const {
  return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
}

const Token& TermParser::take() {
  const Token& token = peek();
  if (token.kind != Token::Kind::end) ++next_;
  return token;
}

bool TermParser::accept(std::string_view symbol) {
  const bool found = peek().is(symbol);
  if (found) ++next_;
  return found;
}

void TermParser::require(std::string_view symbol) {
  if (!accept(symbol)) expected(fmt::format("'{}'", symbol));
}

void TermParser::fail(const Token& token, std::string cause) const {
  throw SourceError(source_, token.offset, std::move(cause));
}

void TermParser::expected(std::string_view what) const {
  const bool ended = peek().kind == Token::Kind::end;
  std::string cause = ended ? fmt::format("expected {}, but the {} ends", what, whole_)
                            : fmt::format("expected {}, not '{}'", what, peek().text);
  // What is lacking at the end of a line is shown there, and not on the next one.
  const std::size_t after = next_ > 0 ? end_of(tokens_[next_ - 1]) : 0;
  const bool later_line = source_.find_first_of(kLineEnds, after) < peek().offset;
  throw SourceError(source_, later_line && what.starts_with('\'') ? after : peek().offset,
                    std::move(cause));
}

void TermParser::stray(std::string_view closer) const {
  if (peek().is("=")) fail(peek(), "unexpected '='; write == to compare");
  expected(closer.empty() ? "an operator" : fmt::format("'{}'", closer));
}

Term TermParser::spanning(const Token& first, Term term) const {
  term.text = source_.substr(first.offset, end_of(tokens_[next_ - 1]) - first.offset);

  return term;
}

Term TermParser::nested(Term (TermParser::*rule)()) {
  const Nested level(*this);
  return (this->*rule)();
}

Term TermParser::term() {
  const Token& first = peek();
  Term condition = binary(1);
  if (!peek().is("?")) return condition;
  Term choice{Term::Kind::conditional, take()};
  choice.parts.push_back(std::move(condition));
  choice.parts.push_back(nested(&TermParser::term));
  require(":");
  choice.parts.push_back(nested(&TermParser::term));
  return spanning(first, std::move(choice));
}

Term TermParser::term_before(std::string_view closer) {
  Term own = term();
  if (!accept(closer)) stray(closer);
  return own;
}

std::vector<Term> TermParser::terms_before(std::string_view closer) {
  return several(&TermParser::term, closer);
}

std::vector<Term> TermParser::several(Term (TermParser::*rule)(), std::string_view closer) {
  std::vector<Term> terms;
  do {
    terms.push_back(nested(rule));
  } while (accept(","));
  if (!accept(closer)) stray(closer);
  return terms;
}

bool TermParser::starts_value(std::size_t ahead) const {
  const Token& token = peek(ahead);
  if (token.kind != Token::Kind::symbol) return token.kind != Token::Kind::end;
  return token.is("(") || token.is("!") || token.is("~") || token.is("-") || token.is("+");
}

const Binary* TermParser::next_binary() const {
  return peek().is_name() && !starts_value(1) ? nullptr : find_binary(peek());
}

Term TermParser::binary(int least_precedence) {
  const Token& first = peek();
  // In `not - 1` and `not or x`, it is a variable's name.
  const bool negates = first.is_word("not") && starts_value(1) &&
                       (find_binary(peek(1)) == nullptr || (peek(1).is_name() && !starts_value(2)));
  if (negates && least_precedence > kNotPrecedence)
    fail(first, "put brackets round this not and its condition");
  Term left = negates ? negation() : unary();
  while (next_binary() != nullptr && next_binary()->precedence >= least_precedence) {
    const int precedence = next_binary()->precedence;
    Term chain{Term::Kind::chain, first};
    chain.parts.push_back(std::move(left));
    while (next_binary() != nullptr && next_binary()->precedence == precedence) {
      chain.operators.push_back(take());
      chain.parts.push_back(binary(precedence + 1));
    }
    left = spanning(first, std::move(chain));
  }
  return left;
}

Term TermParser::negation() {
  const Token& word = take();
  const Nested level(*this);
  Term own{Term::Kind::unary, word};
  own.parts.push_back(binary(kNotPrecedence));
  return spanning(word, std::move(own));
}

Term TermParser::unary() {
  const Token& mark = peek();
  if (!(accept("+") || accept("-") || accept("!") || accept("~"))) return power();
  Term own{Term::Kind::unary, mark};
  own.parts.push_back(nested(&TermParser::unary));
  return spanning(mark, std::move(own));
}

Term TermParser::power() {
  const Token& first = peek();
  Term base = primary();
  if (!peek().is("**")) return base;
  Term own{Term::Kind::chain, first, {}, {take()}};
  own.parts.push_back(std::move(base));
  own.parts.push_back(nested(&TermParser::unary));
  return spanning(first, std::move(own));
}

Term TermParser::primary() {
  const Token& token = peek();
  if (accept("[")) return spanning(token, {Term::Kind::list, token, terms_before("]")});
  Term own{Term::Kind::name, token};
  if (accept("(")) {
    const Nested level(*this);
    own = term_before(")");
    own.in_brackets = true;
  } else if (token.kind == Token::Kind::symbol || token.kind == Token::Kind::end) {
    expected("a value");
  } else if (token.kind == Token::Kind::date) {
    return spanning(token, {Term::Kind::date, take()});
  } else if (!take().is_name()) {
    return spanning(
        token, {token.kind == Token::Kind::number ? Term::Kind::number : Term::Kind::text, token});
  } else if (token.kind == Token::Kind::name && accept("(")) {
    own.kind = Term::Kind::call;
    if (!accept(")")) own.parts = several(&TermParser::argument, ")");
  }
  own = spanning(token, std::move(own));
  if (!accept("[")) return own;
  Term part{Term::Kind::subscript, token, several(&TermParser::subscript, "]")};
  part.parts.insert(part.parts.begin(), std::move(own));
  return spanning(token, std::move(part));
}

Term TermParser::argument() {
  if (peek().kind != Token::Kind::name || !peek(1).is(":")) return term();
  const Token& label = peek();
  next_ += 2;
  const bool along = label.is_word("along");
  if (along || label.is_word("by")) {
    if (!peek().is_name()) expected(along ? "an axis, such as time" : "a period, such as month");
    return {along ? Term::Kind::along : Term::Kind::by, take()};
  }
  Term labelled{Term::Kind::labelled, label};
  labelled.parts.push_back(term());
  return labelled;
}

Term TermParser::subscript() {
  const Token& mark = peek();
  Term first = mark.is(":") ? Term{Term::Kind::absent, mark} : term();
  if (!accept(":")) return first;
  Term range{Term::Kind::range, mark};
  range.parts.push_back(std::move(first));
  range.parts.push_back(peek().is(",") || peek().is("]") ? Term{Term::Kind::absent, mark} : term());
  return range;
}

Term parse_term(std::string_view source) {
  TermParser parser(source, "expression");
  Term term = parser.term();
  if (parser.peek().kind != Token::Kind::end) parser.stray("");
  // Python's floor division would pass for a comment.
  const std::string_view rest =
      trim(source.substr(term.text.data() + term.text.size() - source.data()));
  if (rest.starts_with("//") && rest.find_first_of("0123456789") != std::string_view::npos &&
      rest.find_first_not_of("0123456789.+-*/%()<>=! ") == std::string_view::npos) {
    throw SourceError(source, rest.data() - source.data(),
                      "// starts a comment; to divide and round down, write floor(a / b)");
  }
  return term;
}

}  // namespace sounder::lang
