#include "core/cluster/lines.h"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <array>
#include <new>

#include "core/cluster/wire.h"

namespace sounder::cluster {
namespace {

/// As base 64 with its mark, this fits the 1024 bytes in which Slurm passes lines on.
constexpr std::size_t kLineBytes = 720;
/// zlib counts in 32 bits.
constexpr std::size_t kAtOnce = 1 << 20;
constexpr std::size_t kLongestMessage = std::size_t{1} << 32;
constexpr char kMore = '+';
constexpr char kEnd = '.';
constexpr std::string_view kDigits =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

constexpr auto kValues = [] {
  std::array<std::uint8_t, 256> values{};
  values.fill(64);
  for (std::uint8_t i = 0; i < 64; ++i) values[kDigits[i]] = i;
  return values;
}();

std::string mark(Direction direction) {
  return std::string("@sndr") + static_cast<char>(direction);
}

/// Runs `step`, which deflates or inflates, until the stream ends. Nothing if it doesn't.
template <class Step>
std::optional<std::string> pump(z_stream& stream, std::string_view input, Step step) {
  std::string output;
  int status = Z_OK;
  while (status == Z_OK && output.size() <= kLongestMessage) {
    const std::size_t offered = std::min(kAtOnce, input.size() - stream.total_in);
    const std::size_t room = std::min(kAtOnce, input.size() + output.size() + 64);
    output.resize(stream.total_out + room);
    stream.next_in = reinterpret_cast<const Bytef*>(input.data()) + stream.total_in;
    stream.avail_in = offered;
    stream.next_out = reinterpret_cast<Bytef*>(output.data()) + stream.total_out;
    stream.avail_out = room;
    status = step(stream.total_in + offered == input.size());
  }
  if (status != Z_STREAM_END || stream.total_in != input.size()) return std::nullopt;
  output.resize(stream.total_out);
  return output;
}

std::string deflated(std::string_view bytes) {
  z_stream stream{};
  // Bins and planes mostly repeat in runs, so looking for longer matches would cost more than it
  // saves.
  if (deflateInit2(&stream, 1, Z_DEFLATED, MAX_WBITS, 8, Z_RLE) != Z_OK) throw std::bad_alloc();
  auto packed = pump(stream, bytes,
                     [&](bool last) { return deflate(&stream, last ? Z_FINISH : Z_NO_FLUSH); });
  deflateEnd(&stream);
  if (!packed) throw DataError("a message is beyond the limit of 4 GB");
  return std::move(*packed);
}

std::string inflated(std::string_view packed) {
  z_stream stream{};
  if (inflateInit(&stream) != Z_OK) throw std::bad_alloc();
  auto bytes = pump(stream, packed, [&](bool /*last*/) { return inflate(&stream, Z_NO_FLUSH); });
  inflateEnd(&stream);
  require(bytes.has_value());
  return std::move(*bytes);
}

}  // namespace

std::string to_lines(std::string_view message, Direction direction) {
  const std::string packed = deflated(message);
  std::string text;
  for (std::size_t first = 0; first < packed.size(); first += kLineBytes) {
    text += mark(direction);
    text += first + kLineBytes < packed.size() ? kMore : kEnd;
    unsigned bits = 0;
    int held = 0;
    for (const char byte : std::string_view(packed).substr(first, kLineBytes)) {
      bits = bits << 8 | static_cast<unsigned char>(byte);
      for (held += 8; held >= 6; held -= 6) text += kDigits[bits >> (held - 6) & 63];
    }
    if (held > 0) text += kDigits[bits << (6 - held) & 63];
    text += '\n';
  }
  return text;
}

LineReader::Line LineReader::read(std::string_view line) {
  while (line.ends_with('\r')) line.remove_suffix(1);
  const std::string own = mark(direction_);
  const std::size_t start = line.find(own);
  Line result{line.substr(0, start)};
  if (start == std::string_view::npos) return result;
  line.remove_prefix(start + own.size());
  require((line.starts_with(kMore) || line.starts_with(kEnd)) && packed_.size() < kLongestMessage);
  unsigned bits = 0;
  int held = 0;
  for (const char digit : line.substr(1)) {
    const unsigned value = kValues[static_cast<unsigned char>(digit)];
    require(value < 64);
    bits = bits << 6 | value;
    held += 6;
    if (held >= 8) packed_ += static_cast<char>(bits >> (held -= 8));
  }
  if (line.front() == kEnd) result.message = inflated(std::exchange(packed_, {}));
  return result;
}

}  // namespace sounder::cluster
