#pragma once

#include <bit>
#include <compare>
#include <cstdint>
#include <string_view>
#include <type_traits>

namespace sounder {

/// A 128-bit fingerprint of a description, for use as a cache key.
class Digest {
 public:
  Digest() = default;

  template <class... Parts>
  static Digest of(const Parts&... parts) {
    return Digest().add(parts...);
  }

  /// Mixes in numbers, enumerators, text and other digests.
  template <class... Parts>
  Digest& add(const Parts&... parts) {
    (add_one(parts), ...);
    return *this;
  }

  std::uint64_t word() const { return low_; }
  bool operator==(const Digest&) const = default;
  bool operator<(const Digest& other) const {
    return low_ != other.low_ ? low_ < other.low_ : high_ < other.high_;
  }

 private:
  static std::uint64_t scramble(std::uint64_t x) {
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
    x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
    return x ^ (x >> 31);
  }

  void mix(std::uint64_t bits) {
    low_ = scramble((low_ ^ bits) + high_);
    high_ = scramble(high_ + std::rotl(bits, 32) + 0x9e3779b97f4a7c15) ^ low_;
  }

  template <class Part>
  void add_one(const Part& part) {
    if constexpr (std::is_same_v<Part, Digest>) {
      mix(part.low_);
      mix(part.high_);
    } else if constexpr (std::is_floating_point_v<Part>) {
      mix(std::bit_cast<std::uint64_t>(static_cast<double>(part)));
    } else if constexpr (std::is_integral_v<Part> || std::is_enum_v<Part>) {
      mix(static_cast<std::uint64_t>(part));
    } else {
      const std::string_view text = part;
      mix(text.size());
      for (const char c : text) mix(static_cast<unsigned char>(c));
    }
  }

  std::uint64_t low_ = 1;
  std::uint64_t high_ = 2;
};

}  // namespace sounder
