#include "core/io/encoding.h"

#include <unicode/ucnv.h>
#include <unicode/ucnv_cb.h>
#include <unicode/unistr.h>

#include <algorithm>

#include "core/base/text.h"

namespace sounder::io {
namespace {

/// ICU calls this with the bytes that aren't UTF-8.
void keep_as_latin1(const void* /*context*/, UConverterToUnicodeArgs* arguments, const char* bytes,
                    int count, UConverterCallbackReason reason, UErrorCode* status) {
  if (reason > UCNV_IRREGULAR) return;
  *status = U_ZERO_ERROR;
  for (const char byte : std::string_view(bytes, count)) {
    const UChar letter = static_cast<unsigned char>(byte);
    ucnv_cbToUWriteUChars(arguments, &letter, 1, 0, status);
  }
}

std::string convert_text(std::string_view bytes, std::string_view encoding) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer converter(ucnv_open(encoding.data(), &status));
  if (encoding == "UTF-8")
    ucnv_setToUCallBack(converter.getAlias(), keep_as_latin1, nullptr, nullptr, nullptr, &status);
  std::string text;
  icu::UnicodeString(bytes.data(), static_cast<int>(bytes.size()), converter.getAlias(), status)
      .toUTF8String(text);
  std::erase(text, '\0');
  return text;
}

}  // namespace

std::string to_utf8(std::string_view bytes) { return convert_text(bytes, "UTF-8"); }

std::string decode_text(std::string_view bytes) {
  UErrorCode status = U_ZERO_ERROR;
  int mark = 0;
  const char* marked =
      ucnv_detectUnicodeSignature(bytes.data(), static_cast<int>(bytes.size()), &mark, &status);
  std::string text = convert_text(bytes.substr(mark), marked != nullptr ? marked : "UTF-8");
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

std::string lower_alnum(std::string_view text) {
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
