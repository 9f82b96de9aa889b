#pragma once

#include <string>

#include "core/io/netcdf/chunks.h"

namespace sounder::netcdf {

/// A variable's chunks as they lie in the file, which only HDF5 gives. It needs the netcdf-c lock
/// for all its life, and the file open in netcdf-c, whose metadata HDF5 then shares. What it can't
/// do it leaves to netcdf-c to explain.
class StoredChunks {
 public:
  enum class Packing : std::uint8_t { other, deflated, shuffled_and_deflated };

  StoredChunks(const std::string& location, const std::string& variable);
  ~StoredChunks();
  StoredChunks(const StoredChunks&) = delete;
  StoredChunks& operator=(const StoredChunks&) = delete;

  /// What was written along each axis, which may be less than an unlimited dimension has.
  std::vector<Index> sizes() const;
  /// `other` too if the values aren't in this machine's byte order, or aren't cut as `chunks` says.
  Packing packing(const Chunks& chunks) const;
  /// None if the chunk was never written, skipped a filter, or has more than `most` bytes.
  std::vector<std::byte> bytes(const Box& chunk, Index most) const;

 private:
  std::int64_t file_;
  std::int64_t variable_;
};

}  // namespace sounder::netcdf
