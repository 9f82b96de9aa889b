#include "core/io/encoding.h"

#include <algorithm>

#include "core/base/text.h"

namespace sounder::io {
namespace {

constexpr bool is_surrogate(char32_t point) { return point >= 0xd800 && point < 0xe000; }

void append(std::string& text, char32_t point) {
  if (point < 0x80) {
    if (point != 0) text += static_cast<char>(point);
    return;
  }
  const int more = point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
  text += static_cast<char>((0xff80 >> more) | (point >> (6 * more)));
  for (int i = more - 1; i >= 0; --i) text += static_cast<char>(0x80 | ((point >> (6 * i)) & 0x3f));
}

/// The length of the well-formed sequence of several bytes that `bytes` starts with, or 0.
std::size_t sequence_length(std::string_view bytes) {
  const auto lead = static_cast<unsigned char>(bytes[0]);
  const std::size_t length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
  if (lead < 0xc2 || lead > 0xf4 || bytes.size() < length) return 0;
  char32_t point = lead & (0x7f >> length);
  for (std::size_t i = 1; i < length; ++i) {
    if ((bytes[i] & 0xc0) != 0x80) return 0;
    point = (point << 6) | (bytes[i] & 0x3f);
  }
  const char32_t least = length == 2 ? 0x80 : length == 3 ? 0x800 : 0x10000;
  return point >= least && point <= 0x10ffff && !is_surrogate(point) ? length : 0;
}

std::string from_utf16(std::string_view bytes, bool big_endian) {
  const auto unit = [&](std::size_t at) -> char32_t {
    return static_cast<unsigned char>(bytes[at + (big_endian ? 0 : 1)]) << 8 |
           static_cast<unsigned char>(bytes[at + (big_endian ? 1 : 0)]);
  };
  std::string text;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    char32_t point = unit(at);
    if (point >> 10 == 0x36 && at + 3 < bytes.size() && unit(at + 2) >> 10 == 0x37) {
      at += 2;
      point = 0x10000 + ((point & 0x3ff) << 10) + (unit(at) & 0x3ff);
    }
    append(text, is_surrogate(point) ? 0xfffd : point);
  }
  return text;
}

}  // namespace

std::string to_utf8(std::string_view bytes) {
  std::string text;
  text.reserve(bytes.size());
  while (!bytes.empty()) {
    const std::size_t length = sequence_length(bytes);
    if (length == 0) {
      append(text, static_cast<unsigned char>(bytes[0]));
    } else {
      text += bytes.substr(0, length);
    }
    bytes.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return text;
}

std::string decode_text(std::string_view bytes) {
  const bool big_endian = bytes.starts_with("\xfe\xff");
  std::string text = big_endian || bytes.starts_with("\xff\xfe")
                         ? from_utf16(bytes.substr(2), big_endian)
                         : to_utf8(bytes.substr(bytes.starts_with("\xef\xbb\xbf") ? 3 : 0));
  std::size_t kept = 0;
  char previous = 0;
  for (const char c : text) {
    if (c == '\xa0' && previous == '\xc2') {
      text[kept - 1] = ' ';
    } else if (c != '\n' || previous != '\r') {
      text[kept++] = c == '\r' ? '\n' : c;
    }
    previous = c;
  }
  text.resize(kept);
  return text;
}

std::string squeeze(std::string_view text) {
  std::string kept = to_lower(text);
  std::erase_if(kept, [](char c) { return (c < 'a' || c > 'z') && (c < '0' || c > '9'); });
  return kept;
}

bool is_one_of(std::string_view word, std::string_view words) {
  while (true) {
    const std::size_t end = words.find(' ');
    if (words.substr(0, end) == word) return true;
    if (end == std::string_view::npos) return false;
    words.remove_prefix(end + 1);
  }
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(text.size(), line.size() + 1));
  return line;
}

}  // namespace sounder::io
