// The layout of messages, by the WMO's Manual on Codes, FM 92.

#include "core/io/grib/records.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/base/error.h"

namespace sounder::grib {
namespace {

constexpr Index kLargestMessage = Index{1} << 31;
constexpr std::size_t kMostRecords = 1 << 20;
/// Padding and headings between messages are far shorter.
constexpr Index kLongestGap = 1 << 20;

std::size_t find_start(std::string_view bytes) {
  for (auto at = bytes.find("GRIB"); at != std::string_view::npos;
       at = bytes.find("GRIB", at + 1)) {
    if (at + 7 < bytes.size() && (bytes[at + 7] == 1 || bytes[at + 7] == 2)) return at;
  }
  return std::string_view::npos;
}

class Scanner {
 public:
  Scanner(Index size, const ReadBytes& read) : size_(size), read_(read) {}

  std::vector<Record> scan() {
    for (Index from = 0; seek_message(from); from = end_) {
      ++number_;
      end_ = size_;
      number_at(start_ + 7, 1) == 1 ? read_edition_1() : read_edition_2();
      if (number_at(end_ - 4, 4) != 0x37373737) fail("doesn't end where it says");
    }
    return std::move(records_);
  }

 private:
  bool seek_message(Index from) {
    std::array<unsigned char, 512> bytes{};
    for (Index at = from; at < size_; at += std::ssize(bytes) - 7) {
      if (at - from > kLongestGap)
        throw DataError(fmt::format("no message follows within 1 MB of byte {}", from));
      const Index count = std::min(std::ssize(bytes), size_ - at);
      read_({at, count}, bytes.data());
      const std::string_view text(reinterpret_cast<const char*>(bytes.data()), count);
      if (const std::size_t found = find_start(text); found != std::string_view::npos) {
        start_ = at + static_cast<Index>(found);
        return true;
      }
      if (at + count == size_ &&
          text.substr(std::max<Index>(count - 7, 0)).find("GRIB") != std::string_view::npos)
        throw DataError(fmt::format("the file is cut short within message {}", number_ + 1));
    }
    return false;
  }

  [[noreturn]] void fail(std::string_view fault) const {
    throw DataError(fmt::format("message {}, at byte {}, {}", number_, start_, fault));
  }

  /// Reads a big-endian number of `count` bytes. The result is below 2^62.
  Index number_at(Index at, Index count) const {
    if (at < start_ || at + count > end_) fail(end_ == size_ ? "is cut short" : "is damaged");
    std::array<unsigned char, 8> bytes{};
    read_({at, count}, bytes.data());
    std::uint64_t value = 0;
    for (Index n = 0; n < count; ++n) value = value << 8 | bytes[n];
    return static_cast<Index>(std::min(value, UINT64_MAX >> 2));
  }

  void set_length(Index length) {
    if (length > size_ - start_)
      fail(fmt::format("is cut short: it has {} of its {} bytes", size_ - start_, length));
    if (length > kLargestMessage) fail("is beyond the limit of 2 GB");
    if (length < 20) fail("is damaged");
    end_ = start_ + length;
  }

  void add(Record record) {
    if (records_.size() == kMostRecords) fail("is beyond the limit of 2^20 fields");
    records_.push_back(std::move(record));
  }

  void read_edition_1() {
    Index at = start_ + 8;
    const Index present = number_at(at + 7, 1);
    const auto section = [&](bool is_there) {
      const Range own{at, is_there ? number_at(at, 3) : 0};
      at = own.end();
      return own;
    };
    section(true);
    const Range grid = section((present & 128) != 0);
    section((present & 64) != 0);
    // ECMWF's messages of over 8 MB count in 120s, and the last section's length has the excess.
    const Index stated = number_at(start_ + 4, 3);
    const Index excess = number_at(at, 3);
    set_length(stated >= 1 << 23 && excess < 120 ? (stated - (1 << 23)) * 120 - excess + 4
                                                 : stated);
    const auto bits = static_cast<int>(number_at(at + 10, 1));
    add({number_,
         1,
         {{start_, grid.end() - start_}, {grid.end(), end_ - 4 - grid.end()}},
         1,
         grid,
         bits});
  }

  void read_edition_2() {
    set_length(number_at(start_ + 8, 8));
    // The latest section of each number. A section stays in force until the next with its number.
    std::array<Range, 8> latest{Range{start_, 16}};
    Range bitmap;
    Index kind = 0;
    for (Index at = start_ + 16; at < end_ - 4;) {
      const Range own{at, number_at(at, 4)};
      const Index before = std::exchange(kind, number_at(at + 4, 1));
      const bool follows = kind == before + 1 || (before == 1 && kind == 3) ||
                           (before == 7 && kind >= 2 && kind <= 4);
      if (!follows || kind > 7 || own.count < 5 || own.end() > end_ - 4) fail("is damaged");
      latest[kind] = own;
      at = own.end();
      if (kind == 6 && number_at(own.begin + 5, 1) == 0) bitmap = own;
      if (kind == 6 && number_at(own.begin + 5, 1) == 254) latest[6] = bitmap;
      if (kind != 7) continue;
      if (latest[6].count == 0) fail("refers to a bitmap that it lacks");
      // Template 5.4 holds plain floats, of 32 bits or more.
      const Index packing = latest[5].begin;
      const Index bits = number_at(packing + 9, 2) == 4 ? (number_at(packing + 11, 1) > 1 ? 64 : 24)
                         : latest[5].count > 19         ? number_at(packing + 19, 1)
                                                        : 0;
      add({number_, 2, {latest.begin(), latest.end()}, 6, latest[3], static_cast<int>(bits)});
    }
    if (kind != 7) fail("is damaged");
  }

  Index size_;
  const ReadBytes& read_;
  std::vector<Record> records_;
  /// The number and the byte range of the current message.
  Index number_ = 0;
  Index start_ = 0;
  Index end_ = 0;
};

}  // namespace

bool starts_message(std::string_view head) { return find_start(head) != std::string_view::npos; }

std::vector<Record> find_records(Index file_size, const ReadBytes& read) {
  return Scanner(file_size, read).scan();
}

std::vector<unsigned char> message_of(const Record& record, bool is_whole, const ReadBytes& read) {
  std::vector<unsigned char> bytes;
  std::uint64_t length = 4;
  for (std::size_t n = 0; n < record.sections.size(); ++n) {
    const Range& section = record.sections[n];
    length += section.count;
    if (!is_whole && n >= record.headers) continue;
    bytes.resize(bytes.size() + section.count);
    read(section, bytes.data() + bytes.size() - section.count);
  }
  for (int n = 0; record.edition == 2 && n < 8; ++n) bytes[15 - n] = length >> (8 * n) & 0xff;
  if (is_whole) bytes.insert(bytes.end(), 4, '7');
  return bytes;
}

}  // namespace sounder::grib
