#include "core/io/envi/header.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "core/io/encoding.h"
#include "core/io/raw/input_file.h"

namespace sounder::envi {
namespace {

constexpr std::size_t kMostEntries = 10'000;

std::string normal_key(std::string_view text) {
  std::string key;
  for (const char c : to_lower(trim(text))) {
    const bool space = c == ' ' || c == '\t' || c == '_';
    if (!space || !key.ends_with(' ')) key += space ? ' ' : c;
  }
  return key;
}

/// Takes "{…}" from the front of `text`, and gives what it encloses without comment lines.
std::optional<std::string> take_braced(std::string_view& text) {
  std::string value;
  int depth = 0;
  while (!text.empty()) {
    const std::string_view line = trim(io::take_line(text));
    if (line.starts_with(';')) {
      // A comment may hold the closing brace, but only as its last character.
      if (depth == 1 && line.ends_with('}') && line.find('{') == line.npos)
        return std::string(trim(value));
      continue;
    }
    for (const char c : line) {
      if (c == '}' && --depth == 0) return std::string(trim(value));
      if (c != '{' || depth++ > 0) value += c;
    }
    value += ' ';
  }
  return std::nullopt;
}

std::string wrong_count(std::string_view key, Index found, Index count) {
  return fmt::format("\"{}\" has {} items instead of {}, and is ignored.", key, found, count);
}

/// The length of a list of numbers in square brackets at the front of `text`, or 0.
std::size_t bracketed_length(std::string_view text) {
  if (!text.starts_with('[')) return 0;
  const std::size_t end = text.find_first_not_of("0123456789+-.eE, \t\n", 1);
  return end != std::string_view::npos && text[end] == ']' ? end + 1 : 0;
}

}  // namespace

std::string_view without_brackets(std::string_view list) {
  list = trim(list);
  while (list.size() > 1 && (list.front() == '[' || list.front() == '{') &&
         list.find(list.front() == '[' ? ']' : '}') == list.size() - 1) {
    list = trim(list.substr(1, list.size() - 2));
  }
  return list;
}

bool is_header(std::string_view bytes) {
  const std::string text = io::decode_text(bytes.substr(0, 4096));
  std::string_view rest = trim(text);
  while (rest.starts_with(';')) {
    io::take_line(rest);
    rest = trim(rest);
  }
  const std::string first = to_lower(trim(io::take_line(rest)));
  return first == "envi" || (first.starts_with("envi ") && rest.find('=') != rest.npos);
}

Header::Header(std::string path, std::string_view bytes, io::Notices& notices)
    : path_(std::move(path)) {
  if (!is_header(bytes)) io::refuse(path_, "not an ENVI header: its first line is not \"ENVI\"");
  const std::string text = io::decode_text(bytes);
  std::size_t count = 0;
  std::size_t strays = 0;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view start = rest;
    const std::string_view line = io::take_line(rest);
    const std::size_t equals = line.find('=');
    if (trim(line).empty() || trim(line).starts_with(';')) continue;
    if (equals == std::string_view::npos) {
      // The first line without "=" is the signature "ENVI", and needs no notice.
      if (++strays == 2)
        notices.push_back(fmt::format(
            "Header lines with no \"=\", such as \"{:.40}\", are ignored.", trim(line)));
      continue;
    }
    if (++count > kMostEntries) io::refuse(path_, "the header exceeds the limit of 10,000 entries");
    Attribute entry{normal_key(line.substr(0, equals)), std::string(trim(line.substr(equals + 1)))};
    const std::size_t first = start.find_first_not_of(" \t\n", equals + 1);
    if (first != std::string_view::npos && start[first] == '{') {
      rest = start.substr(first);
      std::optional<std::string> value = take_braced(rest);
      if (!value)
        io::refuse(path_, fmt::format("the brace after \"{} =\" is never closed", entry.name));
      entry.value = std::move(*value);
    } else if (const std::size_t length =
                   first == start.npos ? 0 : bracketed_length(start.substr(first))) {
      entry.value = start.substr(first, length);
      std::ranges::replace_if(
          entry.value, [](char c) { return c == '\n' || c == '\t'; }, ' ');
      rest = start.substr(first + length);
      io::take_line(rest);
    }
    const auto [known, fresh] = positions_.emplace(io::lower_alnum(entry.name), entries_.size());
    if (fresh) {
      entries_.push_back(std::move(entry));
    } else if (!entry.value.empty() && entries_[known->second].value != entry.value) {
      notices.push_back(
          fmt::format("The header gives \"{}\" twice; the last is used.", entry.name));
      entries_[known->second] = std::move(entry);
    }
  }
}

Header Header::read(const std::string& path, io::Notices& notices) {
  const io::InputFile file(path);
  if (file.size() > kLargestHeader) {
    io::refuse(path, fmt::format("an ENVI header of {} exceeds the limit of 16 MB",
                                 format_bytes(file.size())));
  }
  return {path, file.head(kLargestHeader), notices};
}

void Header::add(std::string key, std::string_view value) {
  if (value.empty() || !text(key).empty()) return;
  positions_[io::lower_alnum(key)] = entries_.size();
  entries_.push_back({std::move(key), std::string(value)});
}

bool Header::describes_tiff() const {
  return io::is_one_of(io::lower_alnum(scalar("file type")), "tiff geotiff");
}

std::string_view Header::text(std::string_view key) const {
  const auto found = positions_.find(io::lower_alnum(key));
  return found == positions_.end() ? std::string_view() : entries_[found->second].value;
}

std::string_view Header::scalar(std::string_view key) const {
  const std::string_view value = text(key);
  return trim(value.substr(0, value.find(';')));
}

std::optional<Index> Header::integer(std::string_view key) const {
  const std::string_view value = scalar(key);
  if (value.empty()) return std::nullopt;
  if (const auto whole = parse_integer(value)) return whole;
  const double number = parse_number(value).value_or(0.5);
  if (number != std::floor(number)) {
    io::refuse(path_, fmt::format("\"{} = {:.40}\" is not a whole number", key, value));
  }
  if (std::abs(number) >= 0x1p63) {
    io::refuse(path_, fmt::format("\"{} = {:.40}\" overflows the limit of 2^63", key, value));
  }
  return static_cast<Index>(number);
}

std::vector<std::string> Header::list(std::string_view key, Index count,
                                      io::Notices& notices) const {
  std::string_view value = text(key);
  const bool is_pythons = value.starts_with("['");
  if (is_pythons) value = without_brackets(value);
  if (value.ends_with(',')) value.remove_suffix(1);
  if (trim(value).empty()) return {};
  // Counted before it is split, so that a wrong list costs no memory.
  const Index found = std::count(value.begin(), value.end(), ',') + 1;
  if (found != count) {
    notices.push_back(wrong_count(key, found, count));
    return {};
  }
  std::vector<std::string_view> items = split(value, ',');
  for (std::string_view& item : items) {
    if (is_pythons && item.size() > 1) item = item.substr(1, item.size() - 2);
  }
  return {items.begin(), items.end()};
}

std::vector<double> Header::numbers(std::string_view key, Index count, io::Notices& notices) const {
  constexpr std::string_view kSeparators = ", \t";
  const std::string_view all = without_brackets(text(key));
  std::vector<double> values;
  Index found = 0;
  for (std::size_t at = all.find_first_not_of(kSeparators); at != std::string_view::npos; ++found) {
    const std::size_t end = all.find_first_of(kSeparators, at);
    const std::string_view item = all.substr(at, end - at);
    const std::optional<double> value = parse_number(item);
    if (!value || !std::isfinite(*value)) {
      notices.push_back(
          fmt::format("\"{}\" holds \"{:.40}\", which is no number, and is ignored.", key, item));
      return {};
    }
    // Surplus values are counted but not stored, so that an overlong list costs no memory.
    if (found < count) values.push_back(*value);
    at = all.find_first_not_of(kSeparators, end);
  }
  if (found == 0 || found == count) return values;
  notices.push_back(wrong_count(key, found, count));
  return {};
}

}  // namespace sounder::envi
