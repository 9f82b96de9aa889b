#include "core/io/raw/gzip.h"

#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <array>

namespace sounder::io {
namespace {

constexpr std::uint64_t kLargestRatio = 1032;  // of deflate
constexpr std::uint64_t kMostMarks = 1024;     // of about 40 kB each
constexpr std::uint64_t kLeastSpacing = 1 << 20;
constexpr std::uint64_t kQuicklyInflated = 64 << 20;
constexpr std::size_t kPiece = 1 << 16;

/// The size of the last member modulo 2^32, from its trailer.
std::uint32_t stated_size(const InputFile& file) {
  std::array<unsigned char, 4> bytes{};
  if (file.size() >= bytes.size()) file.read(file.size() - 4, bytes.data(), bytes.size());
  return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | std::uint32_t{bytes[3]} << 24;
}

}  // namespace

/// A position in the file, in both compressed and inflated bytes.
class GzipIndex::Inflater {
 public:
  Inflater() {
    if (inflateInit2(&stream_, MAX_WBITS + 16) != Z_OK) throw std::bad_alloc();
  }
  Inflater(Inflater& other) : consumed_(other.consumed_), produced_(other.produced_) {
    if (inflateCopy(&stream_, &other.stream_) != Z_OK) throw std::bad_alloc();
  }
  Inflater& operator=(const Inflater&) = delete;
  ~Inflater() { inflateEnd(&stream_); }

  std::uint64_t position() const { return produced_; }

  /// Inflates up to `count` bytes, fewer only at the end of the file. False if it is damaged.
  bool run(const InputFile& file, std::byte* out, std::size_t count) {
    std::array<Bytef, kPiece> input;
    stream_.next_out = reinterpret_cast<Bytef*>(out);
    stream_.avail_out = count;
    while (stream_.avail_out > 0) {
      const std::size_t offered = std::min<std::uint64_t>(
          {input.size(), file.size() - consumed_, stream_.avail_out + std::uint64_t{1024}});
      file.read(consumed_, input.data(), offered);
      stream_.next_in = input.data();
      stream_.avail_in = offered;
      const int status = inflate(&stream_, Z_NO_FLUSH);
      consumed_ += offered - stream_.avail_in;
      if (status == Z_BUF_ERROR) break;
      if (status != Z_OK && status != Z_STREAM_END) return false;
      if (status == Z_STREAM_END) inflateReset(&stream_);  // Another member may follow.
    }
    produced_ += count - stream_.avail_out;
    return true;
  }

 private:
  z_stream stream_{};
  std::uint64_t consumed_ = 0;
  std::uint64_t produced_ = 0;
};

GzipIndex::GzipIndex(const InputFile& file, std::uint64_t expected)
    : path_(file.known().path),
      expected_(expected),
      spacing_(std::max(kLeastSpacing, expected / kMostMarks)) {
  if (expected / kLargestRatio > file.size()) {
    refuse(path_, fmt::format("the file is cut short: expected {} bytes, which its {} compressed "
                              "bytes can't hold",
                              expected, file.size()));
  }
  marks_.push_back(std::make_unique<Inflater>());
  // A trailer that disagrees proves nothing, since the file may have several members.
  if (expected <= kQuicklyInflated && stated_size(file) != expected) {
    std::byte last{};
    read(file, expected - 1, &last, 1);
  }
}

GzipIndex::~GzipIndex() = default;

void GzipIndex::read(const InputFile& file, std::uint64_t offset, std::byte* out,
                     std::size_t count) {
  const std::lock_guard lock(mutex_);
  Inflater& mark = *marks_[std::min<std::uint64_t>(offset / spacing_, marks_.size() - 1)];
  if (!current_ || current_->position() > offset || current_->position() < mark.position()) {
    current_ = std::make_unique<Inflater>(mark);
  }
  advance(file, nullptr, offset - current_->position());
  advance(file, out, count);
}

void GzipIndex::advance(const InputFile& file, std::byte* out, std::uint64_t count) {
  std::vector<std::byte> skipped(out == nullptr ? std::min<std::uint64_t>(count, kPiece) : 0);
  for (std::uint64_t done = 0; done < count;) {
    const std::uint64_t start = current_->position();
    const std::uint64_t next_mark = marks_.size() * spacing_;
    const std::size_t step = std::min({count - done, next_mark - start, std::uint64_t{kPiece}});
    if (!current_->run(file, out == nullptr ? skipped.data() : out + done, step)) {
      current_.reset();
      refuse(path_, "its gzip-compressed data are damaged");
    }
    if (current_->position() < start + step) {
      refuse(path_, fmt::format("the file is cut short: expected {} bytes, but it inflates to {}",
                                expected_, current_->position()));
    }
    if (start + step == next_mark) marks_.push_back(std::make_unique<Inflater>(*current_));
    done += step;
  }
}

}  // namespace sounder::io
