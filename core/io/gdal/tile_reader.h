#pragma once

#include <functional>

#include "core/io/gdal/plugin.h"
#include "core/io/raw/input_file.h"

namespace sounder::gdal {

/// The stored values of one band of a tile, row after row.
using TilePlane = std::shared_ptr<std::byte[]>;

/// Reads an image by its tiles: the file's own, or its strips, a few together if they are small.
/// Any thread. Its functions throw DataError, with the cause alone.
class TileReader {
 public:
  /// `name` is the file's location or one of its subdatasets.
  TileReader(io::KnownFile file, std::string name, std::optional<int> overview, Index value_size);
  ~TileReader();
  TileReader(const TileReader&) = delete;
  TileReader& operator=(const TileReader&) = delete;

  const Storage& storage() const { return storage_; }
  Index value_size() const { return value_size_; }
  /// The bands, rows and columns of the tile that holds a cell.
  Window tile_at(Index band, Index row, Index column) const;

  using Take = std::function<void(Index band, TilePlane)>;
  /// Decompresses a tile once, and hands on each of `bands`, which ascend. If they will be let go
  /// `together`, their planes may share memory.
  void read(const Window& tile, std::span<const Index> bands, bool together,
            const Take& take) const;
  /// As `Raster::read_mask`.
  void read_mask(const Window& window, std::uint8_t* out) const;
  std::vector<std::array<Index, 2>> overviews() const;

 private:
  class Lease;

  /// Where each of the tile's blocks lies; none if GDAL has to read them.
  std::vector<Range> deflated_blocks(const Window& tile) const;
  void inflate(const Window& tile, const std::vector<Range>& places, std::span<const Index> bands,
               bool together, const Take& take) const;

  io::KnownFile file_;
  std::string name_;
  std::optional<int> overview_;
  Index value_size_;
  Storage storage_;
  Index tile_rows_ = 1;
  bool big_endian_ = false;
};

}  // namespace sounder::gdal
