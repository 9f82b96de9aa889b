#include "core/io/zarr/array.h"

#include <boost/beast/core/detail/base64.hpp>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstring>
#include <numeric>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/encoding.h"

namespace sounder::zarr {
namespace {

using io::Filter;

constexpr std::size_t kMostAxes = 32;
constexpr Index kMostChunkBytes = INT32_MAX - 64;
constexpr Index kMostChunksInShard = 1 << 22;

/// Null if it isn't there.
const Json& member(const Json& object, const char* key) {
  static const Json none;
  return object.is_object() && object.contains(key) ? object[key] : none;
}

std::string text_in(const Json& object, const char* key, const std::string& otherwise = "") {
  const Json& value = member(object, key);
  return value.is_string() ? value.get<std::string>() : otherwise;
}

/// Reads a list of sizes. Throws DataError if one is below `least` or their product exceeds `most`.
std::vector<Index> sizes_of(const Json& list, const char* what, Index least, Index most) {
  if (!list.is_array() || list.size() > kMostAxes)
    throw DataError(fmt::format("its {} is no list of up to {} numbers", what, kMostAxes));
  std::vector<Index> sizes;
  for (const Json& size : list) {
    if (!size.is_number_integer() || sizes.emplace_back(size.get<Index>()) < least)
      throw DataError(fmt::format("its {} has {}", what, size.dump().substr(0, 40)));
    most /= std::max<Index>(sizes.back(), 1);
  }
  if (most == 0) throw DataError(fmt::format("its {} is beyond the limit", what));
  return sizes;
}

/// `code` is NumPy's letter for the kind of type.
void set_type(Array& array, char code, Index size) {
  const bool is_integer = code == 'i' || code == 'u' || code == 'b' || code == 'M' || code == 'm';
  array.value_size = std::clamp<Index>(size, 1, 1 << 16);
  if (is_integer && (size == 1 || size == 2 || size == 4 || size == 8)) {
    array.kind = Array::Kind::number;
    array.type = static_cast<io::StoredType>(2 * std::countr_zero(static_cast<unsigned>(size)) +
                                             (code == 'u' || code == 'b' ? 1 : 0));
  } else if (code == 'f' && (size == 2 || size == 4 || size == 8)) {
    array.kind = size == 2 ? Array::Kind::half : Array::Kind::number;
    array.type = size == 8 ? io::StoredType::f64 : io::StoredType::f32;
  } else if ((code == 'U' || code == 'S') && size == array.value_size) {
    array.kind = code == 'U' ? Array::Kind::utf32 : Array::Kind::bytes;
  }
}

void set_time_type(Array& array, bool is_date, std::string_view unit) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 9> kUnits{
      {{"Y", "years"},
       {"M", "months"},
       {"D", "days"},
       {"h", "hours"},
       {"m", "minutes"},
       {"s", "seconds"},
       {"ms", "milliseconds"},
       {"us", "microseconds"},
       {"ns", "nanoseconds"}}};
  const auto* found = std::ranges::find(kUnits, unit, [](const auto& own) { return own.first; });
  if (found == kUnits.end()) return;
  set_type(array, 'M', 8);
  array.units = std::string(found->second) + (is_date ? " since 1970-01-01" : "");
}

/// From "<f4", "|b1" or "<M8[ns]".
void set_numpy_type(Array& array, const std::string& name) {
  if (name.size() < 3) return;
  array.is_big_endian = name[0] == '>';
  if (name.substr(2).starts_with("8[") && name.ends_with(']'))
    return set_time_type(array, name[1] == 'M', name.substr(4, name.size() - 5));
  const Index count = std::clamp<Index>(parse_integer(name.substr(2)).value_or(0), 0, 1 << 20);
  set_type(array, name[1], name[1] == 'U' ? 4 * count : count);
}

void set_named_type(Array& array, const Json& type) {
  const std::string name = type.is_string() ? type.get<std::string>() : text_in(type, "name");
  const Json& details = member(type, "configuration");
  const Json& length = member(details, "length_bytes");
  if (name == "bool") set_type(array, 'b', 1);
  if (length.is_number_integer() &&
      (name == "fixed_length_utf32" || name == "null_terminated_bytes"))
    set_type(array, name[0] == 'f' ? 'U' : 'S', length.get<Index>());
  if ((name == "numpy.datetime64" || name == "numpy.timedelta64") &&
      member(details, "scale_factor") == 1)
    set_time_type(array, name[6] == 'd', text_in(details, "unit"));
  for (const std::string_view start : {"int", "uint", "float"}) {
    if (name.starts_with(start))
      set_type(array, start[0], parse_integer(name.substr(start.size())).value_or(0) / 8);
  }
}

/// For a codec that works on bytes, or leaves the values as they are to be read.
void add_filter(Array& array, std::string name, const Json& details) {
  constexpr std::array<std::pair<std::string_view, Filter>, 8> kFilters{
      {{"blosc", Filter::blosc},
       {"zstd", Filter::zstandard},
       {"gzip", Filter::gzip},
       {"zlib", Filter::deflate},
       {"lz4", Filter::lz4},
       {"crc32c", Filter::crc32c},
       {"fletcher32", Filter::fletcher32},
       {"shuffle", Filter::shuffle}}};
  if (name.starts_with("numcodecs.")) name.erase(0, name.find('.') + 1);
  if (name == "vlen-utf8") array.kind = Array::Kind::utf8;
  if (name == "vlen-utf8" || name == "bitround") return;
  const auto* found = std::ranges::find(kFilters, name, [](const auto& own) { return own.first; });
  const bool is_odd =
      (name == "shuffle" && (!array.filters.empty() || array.kind != Array::Kind::number ||
                             member(details, "elementsize") != array.value_size)) ||
      member(details, "location") == "start";
  if (found != kFilters.end() && !is_odd) return array.filters.push_back(found->second);
  if (array.problem.empty()) {
    array.problem = fmt::format("its codec {} isn't supported{}", name.substr(0, 100),
                                is_odd ? " with these settings" : "");
  }
}

void transpose(Array& array, const Json& order) {
  const std::vector<Index> stated = sizes_of(order, "order of axes", 0, INT64_MAX);
  if (!std::ranges::is_permutation(stated, array.order, [](Index a, Index b) { return a == b; }))
    throw DataError("its order of axes doesn't name each once");
  const std::vector<std::size_t> before = array.order;
  for (std::size_t d = 0; d < stated.size(); ++d) array.order[d] = before[stated[d]];
}

void add_codecs(Array& array, const Json& codecs);

void add_shards(Array& array, const Json& details) {
  if (array.shards || !std::ranges::is_sorted(array.order)) {
    array.problem = "its codec sharding_indexed isn't supported within another codec";
    return;
  }
  Array::Shards shards{array.lengths, text_in(details, "index_location") == "start"};
  array.lengths = sizes_of(member(details, "chunk_shape"), "shape of chunks", 1, kMostChunkBytes);
  Index room = kMostChunksInShard;
  for (std::size_t d = 0; d < shards.lengths.size(); ++d) {
    if (array.lengths.size() != shards.lengths.size() || shards.lengths[d] % array.lengths[d] != 0)
      throw DataError("its shards aren't made of whole chunks");
    room /= shards.lengths[d] / array.lengths[d];
  }
  if (room == 0) throw DataError("a shard has more chunks than the limit of 2^22");
  Array index;
  add_codecs(index, member(details, "index_codecs"));
  shards.index_has_checksum = index.filters == std::vector{Filter::crc32c};
  if (!index.problem.empty() || index.is_big_endian ||
      (!index.filters.empty() && !shards.index_has_checksum))
    array.problem = "the codecs of its shards' index aren't supported";
  array.shards = std::move(shards);
  add_codecs(array, member(details, "codecs"));
}

void add_codecs(Array& array, const Json& codecs) {
  if (!codecs.is_array()) throw DataError("it has no list of codecs");
  for (const Json& codec : codecs) {
    const std::string name = codec.is_string() ? codec.get<std::string>() : text_in(codec, "name");
    const Json& details = member(codec, "configuration");
    if (name == "bytes" || name == "endian") {
      array.is_big_endian = text_in(details, "endian") == "big";
    } else if (name == "transpose") {
      transpose(array, member(details, "order"));
    } else if (name == "sharding_indexed") {
      add_shards(array, details);
      if (&codec != &codecs.back()) array.problem = "no codec is supported after sharding_indexed";
    } else {
      add_filter(array, name, details);
    }
  }
}

void read_version_2(Array& array, const Json& metadata) {
  set_numpy_type(array, text_in(metadata, "dtype"));
  if (text_in(metadata, "order") == "F") std::ranges::reverse(array.order);
  array.separator = text_in(metadata, "dimension_separator", ".");
  if (const Json& filters = member(metadata, "filters"); filters.is_array()) {
    for (const Json& filter : filters) add_filter(array, text_in(filter, "id"), filter);
  }
  const Json& compressor = member(metadata, "compressor");
  if (!compressor.is_null()) add_filter(array, text_in(compressor, "id"), compressor);
}

void read_version_3(Array& array, const Json& metadata) {
  set_named_type(array, member(metadata, "data_type"));
  const Json& keys = member(metadata, "chunk_key_encoding");
  const std::string scheme = text_in(keys, "name", "default");
  array.separator = text_in(member(keys, "configuration"), "separator", scheme == "v2" ? "." : "/");
  if (scheme != "v2") array.key_start = "c";
  add_codecs(array, member(metadata, "codecs"));
  if (scheme != "v2" && scheme != "default")
    array.problem = fmt::format("its encoding of keys, {}, isn't supported", scheme.substr(0, 100));
  if (!member(metadata, "storage_transformers").empty())
    array.problem = "its storage transformers aren't supported";
}

}  // namespace

std::string Array::key(const std::vector<Index>& numbers) const {
  if (numbers.empty()) return key_start.empty() ? "0" : key_start;
  return fmt::format("{}{}{}", key_start, key_start.empty() ? "" : separator,
                     fmt::join(numbers, separator));
}

Json parse_json(std::string_view text) {
  constexpr int kDeepest = 64;
  std::string strict;
  bool in_string = false;
  for (int depth = 0; !text.empty();) {
    std::size_t length = in_string && text[0] == '\\' ? 2 : 1;
    const char* quote = "";
    for (const std::string_view word : {"NaN", "Infinity", "-Infinity"}) {
      if (!in_string && text.starts_with(word))
        std::tie(length, quote) = std::pair(word.size(), "\"");
    }
    if (text[0] == '"') in_string = !in_string;
    if (!in_string)
      depth += (text[0] == '[' || text[0] == '{') - (text[0] == ']' || text[0] == '}');
    if (depth > kDeepest) throw DataError("it is nested beyond the limit of 64");
    strict.append(quote).append(text.substr(0, length)).append(quote);
    text.remove_prefix(std::min(length, text.size()));
  }
  Json parsed = Json::parse(strict, nullptr, false);
  if (!parsed.is_object()) throw DataError("it is cut short, or isn't JSON");
  return parsed;
}

std::optional<io::Exact> parse_fill(const Json& value, io::StoredType type) {
  if (value.is_boolean()) return value.get<bool>() ? 1 : 0;
  if (value.is_number()) return io::parse_exact(value.dump());
  if (!value.is_string()) return std::nullopt;
  const auto text = value.get<std::string>();
  if (text == "NaN") return NAN;
  if (text == "NaT") return INT64_MIN;
  if (text == "Infinity" || text == "-Infinity") return text[0] == '-' ? -INFINITY : INFINITY;
  std::uint64_t bits = 0;
  if (text.starts_with("0x") && !io::is_integer(type)) {
    std::from_chars(text.data() + 2, text.data() + text.size(), bits, 16);
    if (type == io::StoredType::f64) return std::bit_cast<double>(bits);
    return text.size() > 6 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits)) : NAN;
  }
  // In version 3 xarray writes a float's _FillValue as the bytes of a double, in base 64.
  if (text.size() != 12 || !text.ends_with('=')) return std::nullopt;
  std::array<char, 9> bytes{};
  boost::beast::detail::base64::decode(bytes.data(), text.data(), text.size());
  std::memcpy(&bits, bytes.data(), sizeof bits);
  return std::bit_cast<double>(bits);
}

Array parse_array(const Json& metadata, const Json& attributes) {
  Array array;
  const Json& format = member(metadata, "zarr_format");
  if (format != 2 && format != 3)
    throw DataError("it is of neither version 2 nor version 3 of Zarr");
  array.version = format.get<int>();
  array.shape = sizes_of(member(metadata, "shape"), "shape", 0, INT64_MAX / 8);
  const Json& grid = member(metadata, "chunk_grid");
  if (array.version == 3 && text_in(grid, "name") != "regular")
    throw DataError(fmt::format("its grid of chunks, {}, isn't supported",
                                text_in(grid, "name").substr(0, 100)));
  array.lengths =
      sizes_of(array.version == 2 ? member(metadata, "chunks")
                                  : member(member(grid, "configuration"), "chunk_shape"),
               "shape of chunks", 0, INT64_MAX / 8);
  if (array.lengths.size() != array.shape.size())
    throw DataError("its chunks have another number of axes than it has");
  for (std::size_t d = 0; d < array.shape.size(); ++d) {
    if (array.lengths[d] == 0 && array.shape[d] > 0) throw DataError("its shape of chunks has 0");
    array.lengths[d] = std::max<Index>(array.lengths[d], 1);
  }
  array.order.resize(array.shape.size());
  std::iota(array.order.begin(), array.order.end(), 0);
  array.version == 2 ? read_version_2(array, metadata) : read_version_3(array, metadata);
  if (array.separator != "." && array.separator != "/")
    throw DataError("the separator in its keys is neither . nor /");
  const Index cells =
      std::reduce(array.lengths.begin(), array.lengths.end(), Index{1}, std::multiplies());
  if (cells > kMostChunkBytes / std::max(array.value_size, io::stored_size(array.type)))
    throw DataError("its chunks are beyond the limit of 2 GB");
  array.fill = parse_fill(member(metadata, "fill_value"), array.type);
  const Json& names = array.version == 2 ? member(attributes, "_ARRAY_DIMENSIONS")
                                         : member(metadata, "dimension_names");
  if (names.is_array() && names.size() != array.shape.size())
    throw DataError(fmt::format("it has {} axes, and names {}", array.shape.size(), names.size()));
  array.dimensions.resize(array.shape.size());
  for (std::size_t d = 0; names.is_array() && d < names.size(); ++d)
    array.dimensions[d] = names[d].is_string() ? io::to_utf8(names[d].get<std::string>()) : "";
  return array;
}

}  // namespace sounder::zarr
