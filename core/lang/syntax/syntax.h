#pragma once

// Source text as a tree, before any name has a meaning. It holds views of the source.

#include "core/lang/lexer.h"

namespace sounder::lang {

struct Term {
  enum class Kind {
    number,
    date,
    text,
    name,
    call,       ///< The token names the function; parts are its arguments
    along,      ///< An argument; the token names the axis
    by,         ///< An argument; the token names a period
    labelled,   ///< An argument such as `like: g`; the token is the label, and the part its value
    subscript,  ///< Parts: the field, and then terms and ranges
    range,      ///< Two parts, either of which may be `absent`
    absent,
    list,  ///< [a, b, …]
    unary,
    chain,        ///< Parts with `operators` of one precedence between them
    conditional,  ///< Three parts
  };

  Kind kind = Kind::absent;
  Token token;
  std::vector<Term> parts;
  std::vector<Token> operators;
  /// All of it, as written.
  std::string_view text;
  bool in_brackets = false;
};

enum class Type { real, whole, truth, color, field };

struct Statement {
  enum class Kind {
    block,
    declare,    ///< Terms: its shape and its value, either `absent`
    parameter,  ///< Terms: its value, and perhaps its least and greatest
    assign,     ///< One term, which for `+=` and the like reads the name too
    call,       ///< One term
    select,     ///< One term
    with,       ///< One term and one statement
    where,      ///< One term and two statements
    loop,       ///< One term; statements: the start, the step and the body
    render,     ///< `name` is its kind, or empty; its terms; one statement
  };

  Kind kind = Kind::block;
  /// Where it starts.
  Token token;
  Token name;
  Type type = Type::real;
  std::vector<Term> terms;
  std::vector<Statement> body;
};

// Both throw UsageError.
Term parse_term(std::string_view source);
Statement parse_statements(std::string_view source);

}  // namespace sounder::lang
