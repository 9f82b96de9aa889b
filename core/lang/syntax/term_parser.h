#pragma once

#include "core/lang/syntax/operators.h"
#include "core/lang/syntax/syntax.h"

namespace sounder::lang {

/// Reads expressions from a run of tokens. Its methods throw SourceError.
class TermParser {
 public:
  /// `whole` is what the source is called: "expression" or "program".
  TermParser(std::string_view source, std::string_view whole)
      : source_(source), whole_(whole), tokens_(tokenize(source)) {}

  /// Counts one level of nesting for as long as it lives.
  class Nested {
   public:
    explicit Nested(TermParser& parser);
    ~Nested() { --parser_.nesting_; }
    Nested(const Nested&) = delete;
    Nested& operator=(const Nested&) = delete;

   private:
    TermParser& parser_;
  };

  Term term();
  /// A term that `closer` follows, which is passed over too.
  Term term_before(std::string_view closer);
  /// Terms between commas, up to and with `closer`.
  std::vector<Term> terms_before(std::string_view closer);

  const Token& peek(std::size_t ahead = 0) const;
  const Token& take();
  bool accept(std::string_view symbol);
  void require(std::string_view symbol);
  [[noreturn]] void expected(std::string_view what) const;
  [[noreturn]] void fail(const Token& token, std::string cause) const;
  /// For what follows a whole term and is neither an operator nor `closer`.
  [[noreturn]] void stray(std::string_view closer) const;

 private:
  Term nested(Term (TermParser::*rule)());
  /// The operator that comes next, or null. No word is reserved: `and` and `or` are operators only
  /// between two values.
  const Binary* next_binary() const;
  bool starts_value(std::size_t ahead) const;
  Term binary(int least_precedence);
  Term negation();
  Term unary();
  Term power();
  Term primary();
  Term argument();
  Term subscript();
  std::vector<Term> several(Term (TermParser::*rule)(), std::string_view closer);
  /// Sets the term's text to all from `first` to the last token taken.
  Term spanning(const Token& first, Term term) const;

  std::string_view source_;
  std::string_view whole_;
  std::vector<Token> tokens_;
  std::size_t next_ = 0;
  int nesting_ = 0;
};

}  // namespace sounder::lang
