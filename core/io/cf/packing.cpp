#include "core/io/cf/packing.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "core/io/encoding.h"

namespace sounder::cf {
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
    case StoredType::i16: return -32767;
    case StoredType::u16: return 65535;
    case StoredType::i32: return -2147483647;
    case StoredType::u32: return 4294967295U;
    case StoredType::i64: return -9223372036854775806LL;
    case StoredType::u64: return 18446744073709551614ULL;
    case StoredType::f32:
    case StoredType::f64: return 0x1.ep122;  // 9.96921e+36
    default: return std::nullopt;
  }
}

void set_sentinels(io::Decoder& decoder, const Variable& variable, io::Notices& notices) {
  for (const char* key : {"_FillValue", "missing_value"}) {
    for (const Exact value : numbers_of(variable, key, notices).values) {
      io::mask_or_add_notice(decoder, reinterpreted(value, variable.type, decoder.type),
                             fmt::format("{}:{}", variable.name, key), notices);
    }
  }
  const std::optional<Exact> fill = default_fill(variable.type);
  if (fill && variable.has_default_fill && !variable.numbers.contains("_FillValue")) {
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

/// Whether its offset is taken off before scaling, as HDF4 has it, and not added afterwards.
bool subtracts_offset(const Schema& schema, const Variable& variable) {
  const auto spells_it = [](const Attribute& attribute) {
    std::string text = to_lower(attribute.value.substr(0, 1000));
    std::erase(text, ' ');
    return text.find("scale_factor*(") != std::string::npos &&
           text.find("-add_offset)") != std::string::npos;
  };
  // Converters that restate the packing by CF's rule keep the old numbers under this name.
  if (!variable.text("orig_add_offset").empty()) return false;
  if (std::ranges::any_of(schema.attributes, spells_it) ||
      std::ranges::any_of(variable.attributes, spells_it)) {
    return true;
  }
  // The attribute `calibrated_nt` marks HDF4's rule. MODIS's land temperatures have it too, but
  // follow CF's rule.
  const bool land_temperature = std::ranges::any_of(schema.attributes, [](const Attribute& own) {
    return std::ranges::any_of(std::array{"MOD11", "MYD11", "MOD21", "MYD21"}, [&](const char* id) {
      return own.value.find(id) != std::string::npos;
    });
  });
  return !variable.text("calibrated_nt").empty() && !land_temperature;
}

void set_range(io::Decoder& decoder, const Variable& variable, io::Notices& notices) {
  std::array<std::optional<Exact>, 2> limits;
  bool floats = false;
  const auto take = [&](std::size_t end, const Numbers& numbers, Exact value) {
    floats = floats || !io::is_integer(numbers.type);
    limits[end] =
        numbers.type == variable.type ? reinterpreted(value, variable.type, decoder.type) : value;
  };
  const Numbers range = numbers_of(variable, "valid_range", notices);
  if (!range.values.empty() && range.values.size() != 2) {
    notices.push_back(
        fmt::format("{}:valid_range is not two numbers, and is ignored.", variable.name));
  }
  for (const std::size_t end : {0, 1}) {
    if (range.values.size() == 2) {
      take(end, range, range.values[end]);
      continue;
    }
    const Numbers limit = numbers_of(variable, end == 1 ? "valid_max" : "valid_min", notices);
    if (!limit.values.empty()) take(end, limit, limit.values[0]);
  }
  if (!decoder.set_valid_range(limits[0], limits[1], floats)) {
    notices.push_back(
        fmt::format("The valid range of {} is empty, and is ignored.", variable.name));
  }
}

}  // namespace

io::Decoder decoder_of(const Schema& schema, const Variable& variable, io::Notices& notices) {
  io::Decoder decoder{meant_type(variable, notices)};
  set_sentinels(decoder, variable, notices);
  set_packing(decoder, variable, notices);
  if (decoder.offset != 0 && subtracts_offset(schema, variable)) {
    decoder.offset *= -decoder.scale;
    notices.push_back(fmt::format(
        "{} is unpacked as scale × (stored − offset), by the rule of HDF4.", variable.name));
  }
  set_range(decoder, variable, notices);
  decoder.fit_precision();
  return decoder;
}

}  // namespace sounder::cf
