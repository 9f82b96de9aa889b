#pragma once

#include <nlohmann/json_fwd.hpp>

#include <array>

#include "core/io/chunks/chunk_bytes.h"
#include "core/io/raw/decoder.h"

namespace sounder::zarr {

using Json = nlohmann::ordered_json;

/// How an array is stored, by its metadata in either version of Zarr.
struct Array {
  enum class Kind : std::uint8_t {
    number,
    half,   ///< Floats of 16 bits, which are read as `type`
    utf32,  ///< Texts of `value_size` bytes
    bytes,
    utf8,  ///< Texts of any length
    other,
  };
  /// Several chunks in one item, with an index of where they lie.
  struct Shards {
    std::vector<Index> lengths;
    bool index_is_first = false;
    bool index_has_checksum = false;
  };

  int version = 2;
  std::vector<Index> shape;
  /// A chunk's length along each axis.
  std::vector<Index> lengths;
  Kind kind = Kind::other;
  io::StoredType type = io::StoredType::u8;
  Index value_size = 1;
  bool is_big_endian = false;
  /// CF's units, if the type itself is a date or a duration.
  std::string units;
  /// What cells hold where no chunk was written; none if that isn't defined.
  std::optional<io::Exact> fill;
  /// The axes as a chunk stores them, slowest first.
  std::vector<std::size_t> order;
  /// In the order in which they were applied.
  std::vector<io::Filter> filters;
  std::optional<Shards> shards;
  /// A chunk's key is this, and then its numbers with the separator between them.
  std::string key_start;
  std::string separator = ".";
  /// The names of the dimensions; empty if they have none.
  std::vector<std::string> dimensions;
  /// Why its values can't be read, as a clause; or "".
  std::string problem;

  /// The key of the chunk, or the shard, with these numbers.
  std::string key(const std::vector<Index>& numbers) const;
};

/// JSON as Python writes it, with NaN and Infinity, which become strings. Throws DataError with the
/// cause alone.
Json parse_json(std::string_view text);
/// From a .zarray and its attributes, or from a zarr.json. Throws DataError with the cause alone.
Array parse_array(const Json& metadata, const Json& attributes);
/// A fill value in any of its spellings; none if it is no number.
std::optional<io::Exact> parse_fill(const Json& value, io::StoredType type);

}  // namespace sounder::zarr
