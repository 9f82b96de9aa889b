#include "core/io/netcdf/classic_header.h"

#include <algorithm>
#include <array>
#include <limits>

#include "core/io/raw/input_file.h"

namespace sounder::netcdf {
namespace {

constexpr Index kDimensionList = 10;
constexpr Index kVariableList = 11;
constexpr Index kAttributeList = 12;
/// NC_MAX_NAME and NC_MAX_VAR_DIMS: callers of netcdf-c size their buffers by these.
constexpr Index kLongestName = 256;
constexpr Index kLargestRank = 1024;

struct EndOfBytes {};

struct Extent {
  Index begin = 0;
  /// The size of the whole variable or, if it has records, of one record.
  Index bytes = 0;
  bool has_records = false;
};

/// Follows the grammar in the NetCDF user's guide, "File Format Specifications".
class Parser {
 public:
  Parser(std::string_view bytes, std::string_view path)
      : size_(bytes.size()), rest_(bytes.substr(4)), path_(path), version_(bytes[3]) {}

  ClassicLayout parse() {
    if (rest_.starts_with("\xff\xff\xff\xff")) {
      io::refuse(path_, "this NetCDF file is an unfinished stream, with no count of its records");
    }
    const Index records = count();
    for (Index n = list(kDimensionList); n > 0; --n) {
      skip_name();
      lengths_.push_back(count());
    }
    skip_attributes();
    std::vector<Extent> extents;
    for (Index n = list(kVariableList); n > 0; --n) extents.push_back(variable());

    ClassicLayout layout{{}, record_size(extents), static_cast<Index>(size_ - rest_.size())};
    const Index header_end = layout.end;
    for (const Extent& extent : extents) {
      require(extent.begin >= header_end);
      layout.begins.push_back(extent.begin);
      if (extent.has_records && records == 0) continue;
      const Index last = extent.has_records ? times(records - 1, layout.record_size) : 0;
      layout.end = std::max(layout.end, plus(plus(extent.begin, last), extent.bytes));
    }
    return layout;
  }

 private:
  void require(bool holds) const {
    if (!holds) io::refuse(path_, "the NetCDF header is damaged");
  }
  [[noreturn]] void overflow() const {
    io::refuse(path_, "the size of a variable overflows the limit of 2^63 bytes");
  }
  Index times(Index a, Index b) const {
    if (__builtin_mul_overflow(a, b, &a)) overflow();
    return a;
  }
  Index plus(Index a, Index b) const {
    if (__builtin_add_overflow(a, b, &a)) overflow();
    return a;
  }
  Index padded(Index bytes) const { return plus(bytes, 3) / 4 * 4; }

  std::string_view take(std::size_t bytes) {
    if (bytes > rest_.size()) throw EndOfBytes();
    const std::string_view taken = rest_.substr(0, bytes);
    rest_.remove_prefix(bytes);
    return taken;
  }
  Index number(std::size_t bytes) {
    std::uint64_t value = 0;
    for (const char byte : take(bytes)) value = value << 8 | static_cast<unsigned char>(byte);
    require(value <= std::numeric_limits<Index>::max());
    return static_cast<Index>(value);
  }
  Index count() { return number(version_ == 5 ? 8 : 4); }

  Index list(Index tag) {
    const Index found = number(4);
    const Index length = count();
    require(found == tag || (found == 0 && length == 0));
    return length;
  }
  void skip_name() {
    const Index length = count();
    require(length >= 1 && length <= kLongestName);
    take(padded(length));
  }
  Index type_size() {
    constexpr std::array kSizes{0, 1, 1, 2, 4, 4, 8, 1, 2, 4, 8, 8};
    const Index type = number(4);
    require(type >= 1 && type <= (version_ == 5 ? 11 : 6));
    return kSizes[type];
  }
  void skip_attributes() {
    for (Index n = list(kAttributeList); n > 0; --n) {
      skip_name();
      const Index size = type_size();
      take(padded(times(count(), size)));
    }
  }

  Extent variable() {
    skip_name();
    Extent extent{0, 1};
    const Index rank = count();
    require(rank <= kLargestRank);
    for (Index d = 0; d < rank; ++d) {
      const Index id = count();
      require(id < static_cast<Index>(lengths_.size()) && (lengths_[id] > 0 || d == 0));
      extent.has_records |= lengths_[id] == 0;
      extent.bytes = times(extent.bytes, std::max<Index>(lengths_[id], 1));
    }
    skip_attributes();
    extent.bytes = times(extent.bytes, type_size());
    take(version_ == 5 ? 8 : 4);  // The stated size, which is wrong for variables over 4 GB.
    extent.begin = number(version_ == 1 ? 4 : 8);
    return extent;
  }

  Index record_size(const std::vector<Extent>& extents) const {
    const auto has_records = [](const Extent& extent) { return extent.has_records; };
    const bool alone = std::count_if(extents.begin(), extents.end(), has_records) == 1;
    Index size = 0;
    for (const Extent& extent : extents) {
      if (extent.has_records) size = plus(size, alone ? extent.bytes : padded(extent.bytes));
    }
    return size;
  }

  std::size_t size_;
  std::string_view rest_;
  std::string_view path_;
  char version_;
  /// The length of each dimension; that of the record dimension is 0.
  std::vector<Index> lengths_;
};

}  // namespace

bool is_classic(std::string_view bytes) {
  return bytes.starts_with("CDF\1") || bytes.starts_with("CDF\2") || bytes.starts_with("CDF\5");
}

std::optional<ClassicLayout> parse_classic_header(std::string_view bytes, std::string_view path) {
  if (!is_classic(bytes)) io::refuse(path, "not a classic NetCDF file");
  try {
    return Parser(bytes, path).parse();
  } catch (const EndOfBytes&) {
    return std::nullopt;
  }
}

}  // namespace sounder::netcdf
