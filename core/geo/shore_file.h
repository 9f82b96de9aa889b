#pragma once

#include <cstdint>
#include <functional>
#include <mutex>
#include <string>

#include "core/geo/projection.h"

namespace sounder {

/// One resolution of the GSHHG shorelines in GMT's binned form: the globe is cut into square
/// bins, in rows from the north and from 0°E, and each bin lists its pieces of shore.
class ShoreFile {
 public:
  /// Reads and checks the whole file. Throws DataError.
  explicit ShoreFile(const std::string& path);

  /// Calls `visit` for each piece in the bins that touch `range`, if it belongs to a landmass
  /// or lake of at least that many km². Antarctica's shore is its ice front.
  void for_each_piece(const GeoRange& range, double least_land, double least_lake,
                      const std::function<void(const std::vector<LonLat>&)>& visit) const;

  /// A whole shore. Longitudes don't jump, and Antarctica's is closed over the pole.
  struct Shore {
    GeoLine ring;
    bool is_inland;
    /// In km².
    float area;
  };
  /// Joins the pieces on first use.
  const std::vector<Shore>& shores() const;

 private:
  struct Piece {
    std::int32_t first_point;
    std::int32_t point_count;
    bool is_inland;
    /// The area of the whole polygon, in km².
    float area;
    std::uint32_t polygon;
  };

  GeoLine places_of(const Piece& piece, int row, int column) const;

  /// In degrees.
  double bin_size_;
  int columns_;
  std::vector<std::vector<Piece>> bins_;
  /// Each point's offset from its bin's south-west corner, in 65,535ths of its side.
  std::vector<std::uint16_t> east_;
  std::vector<std::uint16_t> north_;
  mutable std::once_flag joined_;
  mutable std::vector<Shore> shores_;
};

}  // namespace sounder
