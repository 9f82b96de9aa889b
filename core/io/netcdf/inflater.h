#pragma once

#include <memory>

#include "core/data/chunking.h"
#include "core/io/netcdf/chunk_spool.h"
#include "core/io/netcdf/handle.h"
#include "core/io/netcdf/stored_chunks.h"
#include "core/io/raw/decoder.h"

namespace sounder::netcdf {

/// netcdf-c inflates one chunk at a time, under its lock. This takes only the compressed bytes, and
/// inflates, verifies and decodes them on all cores. A chunk that is read in part stays inflated
/// until as many cells have been taken as it has, or others push it out.
class Inflater {
 public:
  struct Variable {
    /// For messages.
    std::string name;
    /// HDF5's name for it.
    std::string stored_name;
    Chunks chunks;
    io::Decoder decoder;
  };

  /// `handle` must outlive it.
  Inflater(const Handle& handle, Variable variable, Packing packing);
  ~Inflater();
  Inflater(const Inflater&) = delete;
  Inflater& operator=(const Inflater&) = delete;

  /// As `Field::read`. Any thread that doesn't hold the netcdf-c lock.
  void read(const Box& box, void* out) const;
  Chunking chunking() const;
  /// Whether the chunks have a filter that HDF5 must undo, one at a time.
  bool needs_library() const { return !packing_.filters; }

  /// How many chunks this process has inflated.
  static Index inflations();

 private:
  struct Chunk;
  struct Shelf;
  struct Part;

  static Shelf& shelf();
  /// From the shelf, the spool or the file, not yet inflated.
  std::vector<Part> fetch(const Box& box, const Box& numbers) const;
  std::shared_ptr<Chunk> load(const StoredChunks& file, const Box& cells) const;
  /// The first thread to ask does the work.
  const ChunkBytes& inflated(Chunk& chunk, const io::InputFile& file) const;
  /// Decodes `cells` of a chunk to their place in `box`. `values` start at its cell number `first`.
  void place(const ChunkBytes& values, Index first, const Box& chunk, const Box& cells,
             const Box& box, std::byte* out) const;
  void place_spooled(std::uint64_t offset, const Box& chunk, const Box& cells, const Box& box,
                     std::byte* out) const;
  [[noreturn]] void refuse(const Box& chunk, std::string_view fault) const;

  const Handle& handle_;
  Variable variable_;
  Packing packing_;
  mutable ChunkSpool spool_;
};

}  // namespace sounder::netcdf
