#include "core/io/gdal/hdf4_packing.h"

#include <fmt/core.h>

#include <cmath>
#include <filesystem>

#include "core/base/text.h"
#include "core/io/encoding.h"
#include "core/io/envi/header.h"

namespace sounder::gdal {
namespace {

double stated_number(const RasterInfo& array, std::string_view key, double absent) {
  const double value = parse_number(attribute(array.metadata, key)).value_or(absent);
  return std::isfinite(value) && value != 0 ? value : absent;
}

std::vector<io::Exact> numbers_of(const std::vector<Attribute>& attributes, std::string_view name) {
  std::vector<io::Exact> numbers;
  for (const std::string_view word :
       io::words(envi::without_brackets(attribute(attributes, name)))) {
    const std::optional<io::Exact> number = io::parse_exact(word);
    if (!number) return {};
    numbers.push_back(*number);
  }
  return numbers;
}

/// An integer's attributes often have the other signedness than the integer.
io::Exact with_sign_of(io::StoredType type, io::Exact number) {
  using io::StoredType;
  if (number != std::floor(number)) return number;
  if (type == StoredType::i8 && number > 127 && number <= 255) return number - 256;
  const io::Exact span = type == StoredType::u8    ? 0x1p8
                         : type == StoredType::u16 ? 0x1p16
                         : type == StoredType::u32 ? 0x1p32
                                                   : 0;
  return number < 0 && number >= -span / 2 ? number + span : number;
}

}  // namespace

Hdf4Packing packing_of(double scale, const std::vector<Attribute>& metadata,
                       const std::string& path) {
  std::string product = to_lower(attribute(metadata, "SHORTNAME"));
  if (product.empty()) product = to_lower(attribute(metadata, "LOCALGRANULEID"));
  if (product.empty()) product = to_lower(std::filesystem::path(path).filename().string());
  const std::string family = product.substr(0, 5);
  if (io::is_one_of(family, "mod11 myd11 mod21 myd21 mod41 myd41")) return Hdf4Packing::offset_last;
  const bool is_divisor = scale == 10 || scale == 100 || scale == 1000 || scale == 10'000;
  return is_divisor && io::is_one_of(family, "mod09 myd09 mod13 myd13") ? Hdf4Packing::divided
                                                                        : Hdf4Packing::offset_first;
}

double scale_of(const RasterInfo& array) { return stated_number(array, "scale_factor", 1); }

bool limit_values(const std::vector<Attribute>& attributes, io::Decoder& decoder) {
  std::optional<io::Exact> least;
  std::optional<io::Exact> most;
  if (const auto own = numbers_of(attributes, "valid_min"); own.size() == 1) least = own[0];
  if (const auto own = numbers_of(attributes, "valid_max"); own.size() == 1) most = own[0];
  if (const auto range = numbers_of(attributes, "valid_range"); range.size() == 2) {
    least = range[0];
    most = range[1];
  }
  // GDAL gives attributes as text, so only a fraction shows that they are floats.
  const auto is_fraction = [](std::optional<io::Exact> v) { return v && *v != std::floor(*v); };
  const bool floats = is_fraction(least) || is_fraction(most);
  const auto fitted = [&](std::optional<io::Exact> limit) {
    return limit ? std::optional(with_sign_of(decoder.type, *limit)) : std::nullopt;
  };
  return (!floats && decoder.set_valid_range(fitted(least), fitted(most), false)) ||
         decoder.set_valid_range(least, most, true);
}

io::Decoder hdf4_decoder(const RasterInfo& array, Hdf4Packing packing, const std::string& name,
                         io::Notices& notices) {
  io::Decoder decoder{array.type};
  for (const char* key : {"_FillValue", "missing_value"}) {
    for (const io::Exact fill : numbers_of(array.metadata, key)) {
      io::mask_or_add_notice(decoder, with_sign_of(array.type, fill),
                             fmt::format("{} of {}", key, name), notices);
    }
  }
  decoder.scale = packing == Hdf4Packing::divided ? 1 / scale_of(array) : scale_of(array);
  decoder.offset = stated_number(array, "add_offset", 0) *
                   (packing == Hdf4Packing::offset_last ? 1 : -decoder.scale);
  // NASA's ocean colour and temperature products.
  if (to_lower(attribute(array.metadata, "Scaling")) == "linear" && decoder.scale == 1) {
    decoder.scale = stated_number(array, "Slope", 1);
    decoder.offset = stated_number(array, "Intercept", 0);
  }
  if (!limit_values(array.metadata, decoder))
    notices.push_back(fmt::format("The valid range of {} is empty, and is ignored.", name));
  return decoder;
}

}  // namespace sounder::gdal
