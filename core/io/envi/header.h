#pragma once

#include <map>
#include <optional>

#include "core/io/metadata.h"

namespace sounder::envi {

constexpr std::size_t kLargestHeader = 16'000'000;  // bytes

/// Whether a file that starts with these bytes is an ENVI header.
bool is_header(std::string_view bytes);

/// A list without the square brackets or braces round it, which Python and GDAL write.
std::string_view without_brackets(std::string_view list);

/// The entries of a header. Keys are in lower case with single spaces; values have no braces.
class Header {
 public:
  /// `path` is for messages. Throws DataError.
  Header(std::string path, std::string_view bytes, io::Notices& notices);

  Header() = default;
  /// Throws DataError.
  static Header read(const std::string& path, io::Notices& notices);
  /// Does nothing if the key has a value already.
  void add(std::string key, std::string_view value);

  /// Whether the data are in a TIFF.
  bool describes_tiff() const;
  const std::string& path() const { return path_; }
  const std::vector<Attribute>& entries() const { return entries_; }
  /// "" if the key is absent or has no value. Spaces don't count: SARscape writes "headeroffset".
  std::string_view text(std::string_view key) const;
  /// A single value, less any comment after it.
  std::string_view scalar(std::string_view key) const;
  /// None if the key is absent or has no value. Throws DataError if it isn't a whole number.
  std::optional<Index> integer(std::string_view key) const;
  /// The items of a list. Empty if it is absent or, with a notice, hasn't `count` of them.
  std::vector<std::string> list(std::string_view key, Index count, io::Notices& notices) const;
  /// As `list`, for finite numbers, which spaces may part too.
  std::vector<double> numbers(std::string_view key, Index count, io::Notices& notices) const;

 private:
  std::string path_;
  std::vector<Attribute> entries_;
  /// Positions in `entries_`, by the `lower_alnum` of their keys.
  std::map<std::string, std::size_t> positions_;
};

}  // namespace sounder::envi
