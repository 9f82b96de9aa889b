#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/base/error.h"

namespace sounder {

/// A fault in source text. Its message gives line and column, and quotes the line with a caret.
class SourceError : public UsageError {
 public:
  SourceError(std::string_view source, std::size_t offset, std::string cause);

  /// The message without the place.
  const std::string& cause() const { return cause_; }
  std::size_t offset() const { return offset_; }

 private:
  std::string cause_;
  std::size_t offset_;
};

/// What `make` returns. A UsageError from it that has no place yet is given `offset`.
template <class Make>
auto placed(std::string_view source, std::size_t offset, Make make) {
  try {
    return make();
  } catch (const SourceError&) {
    throw;
  } catch (const UsageError& error) {
    throw SourceError(source, offset, error.what());
  }
}

struct Token {
  enum class Kind { number, date, name, quoted_name, text, symbol, end };

  Kind kind = Kind::end;
  /// A view of the source, without its quotes.
  std::string_view text;
  std::size_t offset = 0;
  double number = 0;

  bool is(std::string_view symbol) const { return kind == Kind::symbol && text == symbol; }
  bool is_word(std::string_view word) const { return kind == Kind::name && text == word; }
  bool is_name() const { return kind == Kind::name || kind == Kind::quoted_name; }
};

/// Lines end in LF, CR or both.
constexpr std::string_view kLineEnds = "\r\n";

/// The tokens of `source`, the last of kind `end`. Throws UsageError.
std::vector<Token> tokenize(std::string_view source);

/// `name` as it is written in an expression: in backquotes, if it needs them.
std::string quote_name(std::string_view name);

}  // namespace sounder
