#pragma once

#include <list>
#include <map>

#include "core/io/gdal/tile_reader.h"

namespace sounder::gdal {

/// Lets any box be read at the cost of decompressing each tile once, or at worst twice. The unread
/// part of a tile stays in memory, within `reader_cache_bytes`. A tile that has to be decompressed
/// again although not all of it was used goes to a temporary file, band by band. Any thread.
class TileCache {
 public:
  /// Stored values of one band.
  struct Part {
    Index band;
    Range rows;
    Range columns;
    const std::byte* values;
    /// Bytes from one row to the next.
    Index pitch;
  };
  using Visit = std::function<void(const Part&)>;

  /// `alpha` is a band that is read with each of the others.
  TileCache(const TileReader& reader, std::optional<Index> alpha);
  ~TileCache();
  TileCache(const TileCache&) = delete;
  TileCache& operator=(const TileCache&) = delete;

  /// Visits each cell once, on all cores. `bands` ascend. Throws as TileReader does.
  void read(std::span<const Index> bands, Range rows, Range columns, const Visit& visit);

 private:
  struct Tile;
  struct Memory;
  struct Disk;
  /// What one read wants of one tile.
  struct TileRequest {
    Window tile;
    std::span<const Index> bands;
    Range rows;
    Range columns;

    std::array<Index, 3> key() const {
      return {tile.bands.begin, tile.rows.begin, tile.columns.begin};
    }
  };

  static Memory& memory();
  /// False, with nothing done, if another thread is decompressing the tile.
  bool serve(const TileRequest& order, const Visit& visit);
  void decompress(const TileRequest& order, Tile& tile, const std::vector<Index>& bands, Disk* disk,
                  const Visit& visit);
  Part part_of(const TileRequest& order, Index band, const std::byte* first_row) const;
  /// Counts the cells as taken, and lets go of what is used up. With the lock held.
  void settle(const TileRequest& order, Tile& tile);

  const TileReader& reader_;
  std::optional<Index> alpha_;
  /// A small image keeps all the bands of its tiles, and a large one those that are asked for.
  bool keeps_all_;

  // The lock of `memory()` guards these.
  std::vector<bool> wanted_;
  std::map<std::array<Index, 3>, std::shared_ptr<Tile>> tiles_;
  std::shared_ptr<Disk> disk_;
};

}  // namespace sounder::gdal
