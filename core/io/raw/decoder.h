#pragma once

#include <limits>
#include <optional>
#include <string_view>

#include "core/data/types.h"

namespace sounder::io {

enum class StoredType : std::uint8_t { i8, u8, i16, u16, i32, u32, i64, u64, f32, f64 };

/// Holds every value of every stored type exactly, which a double does not for 64-bit integers.
using Exact = long double;
static_assert(std::numeric_limits<Exact>::digits >= 64);

/// A number in text, with every digit if it is a whole one.
std::optional<Exact> parse_exact(std::string_view text);

/// Calls `body` with a value of the stored type, as a tag.
template <class Body>
decltype(auto) with_stored_type(StoredType type, Body&& body) {
  switch (type) {
    case StoredType::i8: return body(std::int8_t{});
    case StoredType::u8: return body(std::uint8_t{});
    case StoredType::i16: return body(std::int16_t{});
    case StoredType::u16: return body(std::uint16_t{});
    case StoredType::i32: return body(std::int32_t{});
    case StoredType::u32: return body(std::uint32_t{});
    case StoredType::i64: return body(std::int64_t{});
    case StoredType::u64: return body(std::uint64_t{});
    case StoredType::f32: return body(float{});
    case StoredType::f64: break;
  }
  return body(double{});
}

Index stored_size(StoredType type);
constexpr bool is_integer(StoredType type) { return type < StoredType::f32; }
/// "int16", "float32".
std::string type_name(StoredType type);

/// Turns stored values into physical ones: masks in the stored type, then unpacks in double.
struct Decoder {
  StoredType type = StoredType::f32;
  /// The bytes of each value are in the other order than this machine's.
  bool swap = false;
  /// Stored values outside these limits are missing.
  Exact low = -std::numeric_limits<Exact>::infinity();
  Exact high = std::numeric_limits<Exact>::infinity();
  double scale = 1;
  double offset = 0;
  /// Stored values that are missing. Add to them with `mask`.
  std::vector<Exact> sentinels;
  /// Works in double whatever the stored type.
  bool wide = false;

  /// Makes `value` missing. Returns false, and masks nothing, if the stored type can't hold it.
  bool mask(Exact value);
  /// Sets `low` and `high`, after `scale` and `offset`. The limits are stored values unless they
  /// can't be; `floats` tells whether they were given as floats. Returns false, and sets nothing,
  /// if they leave no value.
  bool set_valid_range(std::optional<Exact> lower, std::optional<Exact> upper, bool floats);
  /// Sets `wide` if float32 would blur the step between packed integers.
  void fit_precision();
  /// The working type. It is never narrower than the stored type.
  Precision precision() const;
  /// Decodes `count` values that lie `stride` bytes apart, at any alignment. To work in place,
  /// put the stored values side by side at the very end of `out`.
  void decode(const std::byte* stored, Index stride, Index count, void* out) const;
};

/// Masks `value`, or else says in `notices` that `what` masks nothing.
void mask_or_add_notice(Decoder& decoder, Exact value, const std::string& what,
                        std::vector<std::string>& notices);

}  // namespace sounder::io
