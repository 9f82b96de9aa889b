#include "core/io/raw/decoder.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>

#include "core/base/text.h"

namespace sounder::io {
namespace {

/// Cells that pass through all the loops together, few enough to stay in the first-level cache.
constexpr Index kBatch = 1024;

template <class S>
using Working = std::conditional_t<sizeof(S) <= 2 || std::is_same_v<S, float>, float, double>;

template <class S>
void load(const std::byte* stored, Index stride, Index count, S* __restrict cells) {
  if (stride == sizeof(S)) {
    std::memcpy(cells, stored, count * sizeof(S));
    return;
  }
  for (Index i = 0; i < count; ++i) std::memcpy(cells + i, stored + i * stride, sizeof(S));
}

/// Reverses 16-bit words and then the bytes in each: unlike a byte swap, this vectorises with the
/// baseline instructions of x86-64.
template <class S>
void swap_bytes(S* cells, Index count) {
  if constexpr (sizeof(S) > 1) {
    constexpr Index kWords = sizeof(S) / 2;
    std::array<std::uint16_t, kBatch * kWords> words;
    std::memcpy(words.data(), cells, count * sizeof(S));
    for (Index i = 0; i < count * kWords; ++i) words[i] = (words[i] << 8) | (words[i] >> 8);
    for (Index i = 0; i < count; ++i) {
      for (Index w = 0; w < kWords / 2; ++w) {
        std::swap(words[i * kWords + w], words[i * kWords + kWords - 1 - w]);
      }
    }
    std::memcpy(cells, words.data(), count * sizeof(S));
  }
}

/// The limits as values of the stored type. For floats they leave out the infinities.
template <class S>
std::pair<S, S> stored_limits(Exact low, Exact high) {
  constexpr S kLowest = std::numeric_limits<S>::lowest();
  constexpr S kHighest = std::numeric_limits<S>::max();
  if (low <= kLowest && high >= kHighest) return {kLowest, kHighest};
  if constexpr (std::is_integral_v<S>) {
    low = std::ceil(low);
    high = std::floor(high);
  }
  if (low > kHighest || high < kLowest) return {kHighest, kLowest};
  return {static_cast<S>(std::max<Exact>(low, kLowest)),
          static_cast<S>(std::min<Exact>(high, kHighest))};
}

template <class S, class T>
void decode_as(const Decoder& decoder, const std::byte* stored, Index stride, Index count, T* out) {
  constexpr T kMissing = std::numeric_limits<T>::quiet_NaN();
  const auto limits = stored_limits<S>(decoder.low, decoder.high);
  const S low = limits.first;
  const S high = limits.second;
  const double scale = decoder.scale;
  const double offset = decoder.offset;
  std::array<S, kBatch> cells;
  for (Index done = 0; done < count; done += kBatch, out += kBatch) {
    const Index n = std::min(kBatch, count - done);
    load(stored + done * stride, stride, n, cells.data());
    if (decoder.swap) swap_bytes(cells.data(), n);
    for (Index i = 0; i < n; ++i) {
      const S cell = cells[i];
      const T value = static_cast<T>(cell);
      const T above = cell >= low ? value : kMissing;
      out[i] = cell <= high ? above : kMissing;
    }
    for (const Exact sentinel : decoder.sentinels) {
      const S missing = static_cast<S>(sentinel);
      for (Index i = 0; i < n; ++i) {
        const T value = out[i];
        out[i] = cells[i] == missing ? kMissing : value;
      }
    }
    if (scale == 1 && offset == 0) continue;
    for (Index i = 0; i < n; ++i) {
      // A double would round a 64-bit integer before the offset brings it into range.
      constexpr bool kLong = std::is_integral_v<S> && sizeof(S) == 8;
      const T value = kLong && !std::isnan(out[i])
                          ? static_cast<T>(static_cast<Exact>(cells[i]) * scale + offset)
                          : static_cast<T>(out[i] * scale + offset);
      out[i] = std::abs(value) <= std::numeric_limits<T>::max() ? value : kMissing;
    }
  }
}

// Wide vectors make these loops much faster, but the program must start without them.
#if defined(__x86_64__) && !defined(__clang__)
[[gnu::target_clones("avx2", "default"), gnu::flatten]]
#endif
void decode_any(const Decoder& decoder, const std::byte* stored, Index stride, Index count, void* out) {
  with_stored_type(decoder.type, [&]<class S>(S) {
    if (decoder.wide)
      return decode_as<S>(decoder, stored, stride, count, static_cast<double*>(out));
    decode_as<S>(decoder, stored, stride, count, static_cast<Working<S>*>(out));
  });
}

std::pair<Exact, Exact> type_limits(StoredType type) {
  return with_stored_type(type, []<class S>(S) {
    return std::pair<Exact, Exact>(std::numeric_limits<S>::lowest(), std::numeric_limits<S>::max());
  });
}

/// Whether the valid limits of packed integers are unpacked values, against CF's rule. A limit that
/// the file doesn't give is NaN.
bool limits_are_physical(const Decoder& decoder, Exact least, Exact most, bool floats) {
  const bool has_least = !std::isnan(least);
  const bool has_most = !std::isnan(most);
  if (!has_least && !has_most) return false;
  const auto [lowest, highest] = type_limits(decoder.type);
  const Exact low = has_least ? least : lowest;
  const Exact high = has_most ? most : highest;
  if (low > highest || high < lowest) return true;
  if (!floats) return false;
  if (low < lowest || high > highest || low != std::floor(low) || high != std::floor(high))
    return true;
  // Whole floats may be either. Stored limits tend to fill the type, and physical ones to lie near
  // the values that the type can hold.
  const Exact a = ((has_least ? least : most) - decoder.offset) / decoder.scale;
  const Exact b = ((has_most ? most : least) - decoder.offset) / decoder.scale;
  const Exact first = std::min(a, b);
  const Exact last = std::max(a, b);
  const Exact codes = highest - lowest;
  const bool meets_type = first <= highest && last >= lowest;
  if (!has_least || !has_most) {
    const bool masks_nothing = (first < lowest) == (has_least == (decoder.scale > 0));
    return meets_type || (decoder.offset != 0 && masks_nothing);
  }
  if (!meets_type || high - low >= codes / 4) return false;
  return last - first <= 4 * codes || decoder.offset != 0;
}

}  // namespace

std::optional<Exact> parse_exact(std::string_view text) {
  if (const auto whole = parse_integer(text)) return *whole;
  std::uint64_t large = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), large);
  if (error == std::errc() && end == text.end()) return large;
  return parse_number(text);
}

Index stored_size(StoredType type) {
  return with_stored_type(type, []<class S>(S) { return Index{sizeof(S)}; });
}

std::string type_name(StoredType type) {
  const bool is_signed = with_stored_type(type, []<class S>(S) { return std::is_signed_v<S>; });
  const char* kind = !is_integer(type) ? "float" : is_signed ? "int" : "uint";
  return fmt::format("{}{}", kind, 8 * stored_size(type));
}

bool Decoder::mask(Exact value) {
  if (!std::isfinite(value)) return !is_integer(type);
  return with_stored_type(type, [&]<class S>(S) {
    constexpr Exact kLowest = std::numeric_limits<S>::lowest();
    constexpr Exact kHighest = std::numeric_limits<S>::max();
    if constexpr (std::is_integral_v<S>) {
      if (value < kLowest || value > kHighest || value != std::floor(value)) return false;
    } else {
      // The largest float is a common sentinel, and headers round it to as few as six digits.
      const Exact excess = std::abs(value) / kHighest - 1;
      if (excess > 2e-6) return false;
      if (excess > -2e-6) sentinels.push_back(std::copysign(kHighest, value));
      value = static_cast<S>(std::clamp(value, kLowest, kHighest));
    }
    if (std::find(sentinels.begin(), sentinels.end(), value) == sentinels.end()) {
      sentinels.push_back(value);
    }
    return true;
  });
}

bool Decoder::set_valid_range(std::optional<Exact> lower, std::optional<Exact> upper, bool floats) {
  Exact least = lower && std::isfinite(*lower) ? *lower : NAN;
  Exact most = upper && std::isfinite(*upper) ? *upper : NAN;
  if (least > most) return false;
  const bool packed = is_integer(type) && scale != 0 && (scale != 1 || offset != 0);
  if (packed && limits_are_physical(*this, least, most, floats)) {
    if (scale < 0) std::swap(least, most);
    // The limit and the scale are rounded floats, and a value on the limit is valid.
    const auto slack = [&](Exact limit) {
      return std::min<Exact>(0.5, 3e-7 * (std::abs(limit) + std::abs(offset)) / std::abs(scale));
    };
    least = (least - offset) / scale - slack(least);
    most = (most - offset) / scale + slack(most);
  }
  if (!std::isnan(least)) low = least;
  if (!std::isnan(most)) high = most;
  return true;
}

void Decoder::fit_precision() {
  if (!is_integer(type) || scale == 0) return;
  const Exact largest = std::abs(offset) + std::abs(scale) * type_limits(type).second;
  wide = 4 * largest * std::numeric_limits<float>::epsilon() > std::abs(scale);
}

Precision Decoder::precision() const {
  if (wide) return Precision::f64;
  return with_stored_type(
      type, []<class S>(S) { return sizeof(Working<S>) == 4 ? Precision::f32 : Precision::f64; });
}

void Decoder::decode(const std::byte* stored, Index stride, Index count, void* out) const {
  decode_any(*this, stored, stride, count, out);
}

void mask_or_add_notice(Decoder& decoder, Exact value, const std::string& what,
                        std::vector<std::string>& notices) {
  if (decoder.mask(value)) return;
  notices.push_back(fmt::format("{} is {}, which {} can't hold, so it masks nothing.", what,
                                static_cast<double>(value), type_name(decoder.type)));
}

}  // namespace sounder::io
