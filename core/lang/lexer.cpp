#include "core/lang/lexer.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

namespace sounder {
namespace {

constexpr std::size_t kLargestSource = 1 << 20;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool starts_name(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }
bool continues_name(char c) { return starts_name(c) || is_digit(c); }
bool continues_number(char c) { return continues_name(c) || c == '.'; }
bool continues_character(char c) { return (static_cast<unsigned char>(c) & 0xc0) == 0x80; }

/// The length of the name that `text` starts with. A dot joins a data set's name to a variable's.
std::size_t name_length(std::string_view text) {
  if (text.empty() || !starts_name(text[0])) return 0;
  std::size_t length = 1;
  while (length < text.size() &&
         (continues_name(text[length]) ||
          (text[length] == '.' && length + 1 < text.size() && starts_name(text[length + 1])))) {
    ++length;
  }
  return length;
}

std::size_t characters(std::string_view text) {
  return text.size() - std::count_if(text.begin(), text.end(), continues_character);
}

std::size_t line_number(std::string_view before) {
  std::size_t line = 1;
  for (std::size_t n = 0; n < before.size(); ++n) {
    if (before[n] == '\r' || (before[n] == '\n' && (n == 0 || before[n - 1] != '\r'))) ++line;
  }
  return line;
}

/// The length of the start of `text` if it fits `pattern`, in which 0 stands for any digit; else 0.
std::size_t fitting(std::string_view text, std::string_view pattern) {
  const auto fits = [](char c, char wanted) { return wanted == '0' ? is_digit(c) : c == wanted; };
  return std::ranges::equal(text.substr(0, pattern.size()), pattern, fits) ? pattern.size() : 0;
}

/// The length of the date that `text` starts with, with its time of day and zone; or 0.
std::size_t date_length(std::string_view text) {
  std::size_t length = 0;
  const auto takes = [&](std::initializer_list<std::string_view> patterns) {
    return std::ranges::any_of(patterns, [&](std::string_view pattern) {
      const std::size_t more = fitting(text.substr(length), pattern);
      length += more;
      return more > 0;
    });
  };
  if (!takes({"0000-00-00", "0000-00-0", "0000-0-00", "0000-0-0"})) return 0;
  if (!takes({"T00:00", " 00:00", "T00"})) return length;
  if (takes({":00"}) && takes({".0"}))
    length = std::min(text.find_first_not_of("0123456789", length), text.size());
  takes({"Z", "+00:00", "-00:00"});
  return length;
}

std::string locate(std::string_view source, std::size_t offset, const std::string& cause) {
  constexpr std::size_t kContext = 60;
  const std::string_view before = source.substr(0, offset);
  const std::size_t line_start = before.find_last_of(kLineEnds) + 1;
  std::size_t first = std::max(line_start, offset - std::min(offset, kContext));
  std::size_t last =
      std::min({source.find_first_of(kLineEnds, offset), source.size(), offset + kContext});
  while (first < offset && continues_character(source[first])) ++first;
  while (last < source.size() && continues_character(source[last])) ++last;
  std::string excerpt(source.substr(first, last - first));
  std::replace(excerpt.begin(), excerpt.end(), '\t', ' ');
  return fmt::format("line {}, column {}: {}\n  {}\n  {}^", line_number(before),
                     characters(before.substr(line_start)) + 1, cause, excerpt,
                     std::string(characters(before.substr(first)), ' '));
}

class Lexer {
 public:
  explicit Lexer(std::string_view source) : source_(source) {
    // The mark that some editors put before UTF-8.
    if (source.starts_with("\xef\xbb\xbf")) at_ = 3;
  }

  Token next() {
    skip_space();
    if (rest().empty()) return take(Token::Kind::end, 0);
    const char c = rest()[0];
    if (const std::size_t length = date_length(rest());
        length > 0 && run(length, continues_number) == length) {
      return take(Token::Kind::date, length);
    }
    if (is_digit(c) || (c == '.' && rest().size() > 1 && is_digit(rest()[1]))) return number();
    if (starts_name(c)) return take(Token::Kind::name, name_length(rest()));
    if (c == '`') return quoted(Token::Kind::quoted_name, "this backquote is never closed");
    if (c == '"') return quoted(Token::Kind::text, "this quotation is never closed");
    for (const char* pair : {"<=", ">=", "==", "!=", "&&", "||", "<<", ">>", "**"}) {
      if (rest().starts_with(pair)) return take(Token::Kind::symbol, 2);
    }
    if (std::string_view("+-*/%<>!~&|^?:,()[]{}=;").find(c) != std::string_view::npos) {
      return take(Token::Kind::symbol, 1);
    }
    fail(fmt::format("unexpected character '{}'; a name that holds it goes in `backquotes`",
                     rest().substr(0, run(1, continues_character))));
  }

 private:
  std::string_view rest() const { return source_.substr(at_); }

  std::size_t run(std::size_t length, bool (*belongs)(char)) const {
    while (length < rest().size() && belongs(rest()[length])) ++length;
    return length;
  }

  Token take(Token::Kind kind, std::size_t length) {
    const Token token{kind, rest().substr(0, length), at_};
    at_ += length;
    return token;
  }

  [[noreturn]] void fail(std::string cause) const {
    throw SourceError(source_, at_, std::move(cause));
  }

  void skip_space() {
    while (true) {
      at_ = std::min(source_.find_first_not_of(" \t\r\n", at_), source_.size());
      if (rest().starts_with("//")) {
        at_ = std::min(source_.find_first_of(kLineEnds, at_), source_.size());
      } else if (rest().starts_with("/*")) {
        const std::size_t close = source_.find("*/", at_ + 2);
        if (close == std::string_view::npos) fail("this comment is never closed");
        at_ = close + 2;
      } else {
        return;
      }
    }
  }

  Token number() {
    const char* first = rest().data();
    const char* last = first + rest().size();
    double value = 0;
    std::from_chars_result parsed{};
    if (rest().starts_with("0x") || rest().starts_with("0X")) {
      std::uint64_t bits = 0;
      parsed = std::from_chars(first + 2, last, bits, 16);
      value = static_cast<double>(bits);
    } else {
      parsed = std::from_chars(first, last, value);
      if (parsed.ptr != last && *parsed.ptr == 'f') ++parsed.ptr;
    }
    if (parsed.ec == std::errc::result_out_of_range) fail("this number is out of range");
    const auto length = static_cast<std::size_t>(parsed.ptr - first);
    if (parsed.ec != std::errc() || run(length, continues_name) != length) {
      fail("this is not a number; a name that starts with a digit goes in `backquotes`");
    }
    Token token = take(Token::Kind::number, length);
    token.number = value;
    return token;
  }

  Token quoted(Token::Kind kind, const char* unclosed) {
    const std::size_t close = rest().find(rest()[0], 1);
    if (close == std::string_view::npos) fail(unclosed);
    Token token = take(kind, close + 1);
    token.text = token.text.substr(1, close - 1);
    return token;
  }

  std::string_view source_;
  std::size_t at_ = 0;
};

}  // namespace

SourceError::SourceError(std::string_view source, std::size_t offset, std::string cause)
    : UsageError(locate(source, offset, cause)), cause_(std::move(cause)), offset_(offset) {}

std::vector<Token> tokenize(std::string_view source) {
  if (source.size() > kLargestSource) throw UsageError("the source is beyond the limit of 1 MB");
  Lexer lexer(source);
  std::vector<Token> tokens;
  do {
    tokens.push_back(lexer.next());
  } while (tokens.back().kind != Token::Kind::end);
  return tokens;
}

std::string quote_name(std::string_view name) {
  const bool plain = !name.empty() && name_length(name) == name.size();
  return plain ? std::string(name) : fmt::format("`{}`", name);
}

}  // namespace sounder
