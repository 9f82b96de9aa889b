#include "core/io/netcdf/packing.h"

#include <fmt/core.h>
#include <netcdf.h>

#include <algorithm>
#include <cmath>

#include "core/base/text.h"

namespace sounder::netcdf {
namespace {

using io::Exact;
using io::StoredType;

/// An attribute's numbers, also where they were written as text: "-999", "1.e+20f".
Numbers numbers_of(const Variable& variable, std::string_view key, io::Notices& notices) {
  if (const auto found = variable.numbers.find(key); found != variable.numbers.end()) {
    return found->second;
  }
  const std::string_view text = variable.text(key);
  Numbers numbers{text.find('.') == std::string_view::npos ? StoredType::i64 : StoredType::f64};
  for (const std::string_view word : io::words(text.substr(0, 4096))) {
    std::optional<Exact> value = io::parse_exact(word);
    if (!value && word.ends_with('f')) value = io::parse_exact(word.substr(0, word.size() - 1));
    if (!value) {
      notices.push_back(fmt::format("{}:{} is no number, and is ignored.", variable.name, key));
      return {};
    }
    numbers.values.push_back(*value);
  }
  return numbers;
}

StoredType with_sign(StoredType type, bool is_signed) {
  if (!io::is_integer(type)) return type;
  // Each signed type is followed by its unsigned one.
  return static_cast<StoredType>(static_cast<int>(type) / 2 * 2 + (is_signed ? 0 : 1));
}

StoredType meant_type(const Variable& variable, io::Notices& notices) {
  const std::string flag = to_lower(variable.text("_Unsigned"));
  if (flag == "true" || flag == "false") return with_sign(variable.type, flag == "false");
  // The user's guide's older way to declare unsigned bytes.
  const auto range = variable.numbers.find("valid_range");
  if (variable.type == StoredType::i8 && range != variable.numbers.end() &&
      io::is_integer(range->second.type) && range->second.values.front() >= 0 &&
      range->second.values.back() > 127 && range->second.values.back() <= 255) {
    notices.push_back(fmt::format(
        "The bytes of {} are read as unsigned, as its valid_range implies.", variable.name));
    return StoredType::u8;
  }
  return variable.type;
}

/// What the bits of `value` in the type `declared` mean in `meant`, which differs at most in sign.
Exact reinterpreted(Exact value, StoredType declared, StoredType meant) {
  if (declared == meant) return value;
  const Exact whole = std::ldexp(Exact{1}, 8 * static_cast<int>(io::stored_size(meant)));
  if (meant == with_sign(meant, false))
    return value < 0 && value >= -whole / 2 ? value + whole : value;
  return value >= whole / 2 && value < whole ? value - whole : value;
}

/// What netcdf-c puts in cells that were never written. Bytes have none: they use all their values.
std::optional<Exact> default_fill(StoredType type) {
  switch (type) {
    case StoredType::i16: return NC_FILL_SHORT;
    case StoredType::u16: return NC_FILL_USHORT;
    case StoredType::i32: return NC_FILL_INT;
    case StoredType::u32: return NC_FILL_UINT;
    case StoredType::i64: return NC_FILL_INT64;
    case StoredType::u64: return NC_FILL_UINT64;
    case StoredType::f32: return NC_FILL_FLOAT;
    case StoredType::f64: return NC_FILL_DOUBLE;
    default: return std::nullopt;
  }
}

void set_sentinels(io::Decoder& decoder, const Variable& variable, io::Notices& notices) {
  for (const char* key : {"_FillValue", "missing_value"}) {
    for (const Exact value : numbers_of(variable, key, notices).values) {
      io::mask_or_tell(decoder, reinterpreted(value, variable.type, decoder.type),
                       fmt::format("{}:{}", variable.name, key), notices);
    }
  }
  const std::optional<Exact> fill = default_fill(variable.type);
  if (fill && !variable.numbers.contains("_FillValue")) {
    decoder.mask(reinterpreted(*fill, variable.type, decoder.type));
  }
}

void set_packing(io::Decoder& decoder, const Variable& variable, io::Notices& notices) {
  for (const auto& [key, target] :
       {std::pair{"scale_factor", &decoder.scale}, {"add_offset", &decoder.offset}}) {
    const std::vector<Exact> values = numbers_of(variable, key, notices).values;
    if (values.empty()) continue;
    if (values.size() > 1 || !std::isfinite(values[0])) {
      notices.push_back(
          fmt::format("{}:{} is not one finite number, and is ignored.", variable.name, key));
      continue;
    }
    *target = static_cast<double>(values[0]);
  }
  if (decoder.scale == 0) {
    notices.push_back(
        fmt::format("{}:scale_factor is 0, so all its values are equal.", variable.name));
  }
}

/// Narrows the decoder's range by one limit, which is given in the type `type`.
void add_limit(io::Decoder& decoder, const Variable& variable, Exact limit, StoredType type,
               bool upper) {
  if (!std::isfinite(limit)) return;
  const bool packed = decoder.scale != 1 || decoder.offset != 0;
  if (packed && io::is_integer(decoder.type) && !io::is_integer(type)) {
    if (decoder.scale == 0) return;
    // The limit and the scale are rounded floats, and a value on the limit is valid.
    const Exact slack = std::min<Exact>(
        0.5, 3e-7 * (std::abs(limit) + std::abs(decoder.offset)) / std::abs(decoder.scale));
    upper = upper == (decoder.scale > 0);
    limit = (limit - decoder.offset) / decoder.scale + (upper ? slack : -slack);
  } else if (type == variable.type) {
    limit = reinterpreted(limit, variable.type, decoder.type);
  }
  (upper ? decoder.high : decoder.low) = limit;
}

void set_range(io::Decoder& decoder, const Variable& variable, io::Notices& notices) {
  const Numbers range = numbers_of(variable, "valid_range", notices);
  if (range.values.size() == 2) {
    add_limit(decoder, variable, range.values[0], range.type, false);
    add_limit(decoder, variable, range.values[1], range.type, true);
  } else {
    if (!range.values.empty()) {
      notices.push_back(
          fmt::format("{}:valid_range is not two numbers, and is ignored.", variable.name));
    }
    for (const bool upper : {false, true}) {
      const Numbers limit = numbers_of(variable, upper ? "valid_max" : "valid_min", notices);
      if (!limit.values.empty()) add_limit(decoder, variable, limit.values[0], limit.type, upper);
    }
  }
  if (decoder.low > decoder.high) {
    notices.push_back(
        fmt::format("The valid range of {} is empty, and is ignored.", variable.name));
    decoder.low = io::Decoder().low;
    decoder.high = io::Decoder().high;
  }
}

}  // namespace

io::Decoder decoder_of(const Variable& variable, io::Notices& notices) {
  io::Decoder decoder{meant_type(variable, notices)};
  set_sentinels(decoder, variable, notices);
  set_packing(decoder, variable, notices);
  set_range(decoder, variable, notices);
  return decoder;
}

}  // namespace sounder::netcdf
