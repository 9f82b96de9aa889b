#pragma once

#include <string>
#include <string_view>

namespace sounder::io {

/// Valid UTF-8 without NULs. Bytes that aren't UTF-8 already are taken for Latin-1.
std::string to_utf8(std::string_view bytes);

/// A text file's contents as UTF-8 with "\n" line ends, and plain spaces for no-break ones.
/// A byte-order mark may announce UTF-16 or UTF-32.
std::string decode_text(std::string_view bytes);

/// The ASCII letters and digits of `text` in lower case, so that spellings can be compared:
/// "Degrees East" and "degrees_east" are both "degreeseast".
std::string lower_alnum(std::string_view text);

/// Whether `word` is among `words`, which are separated by single spaces.
bool is_one_of(std::string_view word, std::string_view words);

/// Removes the first line from `text` and returns it, without its end.
std::string_view take_line(std::string_view& text);

}  // namespace sounder::io
