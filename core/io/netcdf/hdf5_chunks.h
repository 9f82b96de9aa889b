#pragma once

#include "core/io/chunks/chunk_reader.h"
#include "core/io/netcdf/handle.h"
#include "core/io/netcdf/stored_chunks.h"

namespace sounder::netcdf {

/// netcdf-c inflates one chunk at a time, under its lock. This asks HDF5 only for the compressed
/// bytes, or for where they lie, unless they have a filter that only it can undo.
class Hdf5Chunks final : public io::ChunkSource {
 public:
  /// `handle` must outlive it. `stored_name` is HDF5's name for the variable.
  Hdf5Chunks(const Handle& handle, std::string name, std::string stored_name, Chunks chunks,
             Packing packing);

  std::vector<Load> find(std::span<const Box> chunks) override;
  bool loads_in_parallel() const override { return packing_.filters.has_value(); }

 private:
  ChunkBytes inflate(StoredChunk& stored, const Box& cells, const io::InputFile& file) const;

  const Handle& handle_;
  std::string name_;
  std::string stored_name_;
  Chunks chunks_;
  Packing packing_;
};

}  // namespace sounder::netcdf
