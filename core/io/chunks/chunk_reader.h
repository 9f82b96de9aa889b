#pragma once

#include <functional>
#include <memory>
#include <span>

#include "core/data/chunking.h"
#include "core/io/chunks/chunk_spool.h"
#include "core/io/chunks/chunks.h"
#include "core/io/raw/decoder.h"

namespace sounder::io {

/// Where the chunks of one variable come from: a NetCDF-4 file, a Zarr store, GRIB messages.
class ChunkSource {
 public:
  /// Reads and inflates one chunk, on any thread, to all its stored values, also those beyond the
  /// variable. Throws DataError; or std::bad_alloc, and may then be called again.
  using Load = std::function<ChunkBytes()>;

  virtual ~ChunkSource() = default;
  /// Returns a Load for each of the chunks, which are given by their cells. One thread at a time
  /// calls it, so it leaves the slow work to the loads. Throws DataError.
  virtual std::vector<Load> find(std::span<const Box> chunks) = 0;
  /// False if `find` itself must inflate them.
  virtual bool loads_in_parallel() const { return true; }
};

/// Throws DataError, which names the file, the variable and the chunk's first cell.
[[noreturn]] void refuse_chunk(std::string_view path, std::string_view variable, const Box& chunk,
                               std::string_view fault);

/// Loads and decodes a variable's chunks on all cores. A chunk that is read in part stays inflated
/// until as many cells have been taken as it has, or others push it out.
class ChunkReader {
 public:
  ChunkReader(std::unique_ptr<ChunkSource> source, Chunks chunks, Decoder decoder);
  ~ChunkReader();
  ChunkReader(const ChunkReader&) = delete;
  ChunkReader& operator=(const ChunkReader&) = delete;

  /// As `Field::read`. Any thread that holds no lock which the source takes.
  void read(const Box& box, void* out) const;
  Chunking chunking() const;

  /// How many chunks this process has inflated.
  static Index inflations();

 private:
  struct Chunk;
  struct Cache;
  struct Part;

  static Cache& cache();
  /// Finds the chunks with those numbers in the cache, the spool or the source, without inflating
  /// them.
  std::vector<Part> fetch(const Box& box, const Box& numbers) const;
  /// Decodes `cells` of a chunk to their place in `box`. `values` start at its cell number `first`.
  void place(const ChunkBytes& values, Index first, const Box& chunk, const Box& cells,
             const Box& box, std::byte* out) const;
  void place_spooled(std::uint64_t offset, const Box& chunk, const Box& cells, const Box& box,
                     std::byte* out) const;

  std::unique_ptr<ChunkSource> source_;
  Chunks chunks_;
  Decoder decoder_;
  /// Held while chunks are fetched, so that two threads don't both load one.
  mutable std::mutex fetching_;
  mutable ChunkSpool spool_;
};

/// A field whose reads go straight to a ChunkReader. Sets `info.precision`.
FieldPtr chunked_field(FieldInfo info, std::unique_ptr<ChunkSource> source, Chunks chunks,
                       Decoder decoder);

}  // namespace sounder::io
