#include "core/geo/shore_file.h"

#include <fmt/core.h>
#include <netcdf.h>

#include <cmath>
#include <filesystem>
#include <map>

#include "core/base/error.h"
#include "core/geo/rings.h"
#include "core/io/netcdf/library.h"

namespace sounder {
namespace {

// A shore's level: 1 between sea and land, 2 to 4 for lakes and what lies in them, 5 for
// Antarctica's ice front and 6 for its grounding line.
constexpr int kGroundingLine = 6;

class Tables {
 public:
  explicit Tables(const std::string& path) : path_(path) {
    // The library would take a relative path that looks like a URL for one.
    check(nc_open(std::filesystem::absolute(path).lexically_normal().c_str(), NC_NOWRITE, &file_));
  }
  ~Tables() { nc_close(file_); }
  Tables(const Tables&) = delete;
  Tables& operator=(const Tables&) = delete;

  /// The bits of a list that is stored as `type`, which has the size of T.
  template <class T>
  std::vector<T> read(const char* name, nc_type type) const {
    int variable = 0;
    int rank = 0;
    int dimension = 0;
    nc_type stored = NC_NAT;
    std::size_t size = 0;
    check(nc_inq_varid(file_, name, &variable));
    check(nc_inq_var(file_, variable, nullptr, &stored, &rank, nullptr, nullptr));
    require(rank == 1 && stored == type);
    check(nc_inq_vardimid(file_, variable, &dimension));
    check(nc_inq_dimlen(file_, dimension, &size));
    require(size > 0 && size < (1U << 28));
    std::vector<T> values(size);
    check(nc_get_var(file_, variable, values.data()));
    return values;
  }

  void require(bool holds) const {
    if (!holds) throw DataError(fmt::format("{}: not a binned GSHHG shoreline file", path_));
  }

 private:
  void check(int status) const {
    if (status != NC_NOERR) throw DataError(fmt::format("{}: {}", path_, nc_strerror(status)));
  }

  std::string path_;
  int file_ = -1;
};

/// Follows pieces from one's end to the nearest start, until the ring's own start is the nearest.
GeoLine take_ring(std::vector<GeoLine>& pieces) {
  GeoLine ring = std::move(pieces.back());
  pieces.pop_back();
  const auto gap = [&](const GeoLine& next) {
    return std::abs(std::remainder(next.front().longitude - ring.back().longitude, 360)) +
           std::abs(next.front().latitude - ring.back().latitude);
  };
  while (!pieces.empty()) {
    const auto next = std::ranges::min_element(pieces, {}, gap);
    if (gap(ring) < gap(*next)) break;
    ring.insert(ring.end(), next->begin(), next->end());
    pieces.erase(next);
  }
  ring.push_back(ring.front());
  return closed_over_pole(without_jumps(std::move(ring)));
}

}  // namespace

ShoreFile::ShoreFile(const std::string& path) {
  const auto lock = lock_netcdf();
  const Tables tables(path);
  const int minutes = tables.read<int>("Bin_size_in_minutes", NC_INT)[0];
  const auto first_piece = tables.read<int>("Id_of_first_segment_in_a_bin", NC_INT);
  const auto piece_count = tables.read<std::uint16_t>("N_segments_in_a_bin", NC_SHORT);
  const auto packed =
      tables.read<unsigned>("Embedded_npts_levels_exit_entry_for_a_segment", NC_INT);
  const auto first_point = tables.read<int>("Id_of_first_point_in_a_segment", NC_INT);
  const auto polygon = tables.read<unsigned>("Id_of_GSHHS_ID", NC_INT);
  const auto area = tables.read<double>("The_km_squared_area_of_polygons", NC_DOUBLE);
  east_ = tables.read<std::uint16_t>("Relative_longitude_from_SW_corner_of_bin", NC_SHORT);
  north_ = tables.read<std::uint16_t>("Relative_latitude_from_SW_corner_of_bin", NC_SHORT);

  tables.require(minutes > 0 && 180 * 60 % minutes == 0);
  bin_size_ = minutes / 60.0;
  columns_ = 360 * 60 / minutes;
  tables.require(std::ssize(first_piece) == columns_ * columns_ / 2 &&
                 piece_count.size() == first_piece.size() && first_point.size() == packed.size() &&
                 polygon.size() == packed.size() && east_.size() == north_.size());
  bins_.resize(first_piece.size());
  for (std::size_t bin = 0; bin < bins_.size(); ++bin) {
    for (Index n = first_piece[bin]; n < Index{first_piece[bin]} + piece_count[bin]; ++n) {
      tables.require(n >= 0 && n < std::ssize(packed) && polygon[n] < area.size());
      const auto points = static_cast<int>(packed[n] >> 9);
      const auto level = static_cast<int>((packed[n] >> 6) & 7);
      tables.require(first_point[n] >= 0 && Index{first_point[n]} + points <= std::ssize(east_));
      // Wide rivers are listed as lakes of negative area.
      if (level == kGroundingLine || area[polygon[n]] < 0) continue;
      bins_[bin].push_back({first_point[n], points, level >= 2 && level <= 4,
                            static_cast<float>(area[polygon[n]]), polygon[n]});
    }
  }
}

void ShoreFile::for_each_piece(const GeoRange& range, double least_land, double least_lake,
                               const std::function<void(const std::vector<LonLat>&)>& visit) const {
  const auto bin_of = [&](double degrees) {
    return static_cast<int>(std::floor(degrees / bin_size_));
  };
  const int last_row = std::min(bin_of(90 - range.south), columns_ / 2 - 1);
  const int first_column = bin_of(range.west);
  const int last_column = std::min(bin_of(range.east), first_column + columns_ - 1);
  for (int row = std::max(bin_of(90 - range.north), 0); row <= last_row; ++row) {
    for (int column = first_column; column <= last_column; ++column) {
      for (const Piece& piece : bins_[row * columns_ + (column % columns_ + columns_) % columns_]) {
        if (piece.area >= (piece.is_inland ? least_lake : least_land))
          visit(places_of(piece, row, column));
      }
    }
  }
}

GeoLine ShoreFile::places_of(const Piece& piece, int row, int column) const {
  const double unit = bin_size_ / 65535;
  const LonLat corner{column * bin_size_, 90 - (row + 1) * bin_size_};
  GeoLine line;
  for (int n = piece.first_point; n < piece.first_point + piece.point_count; ++n)
    line.push_back({corner.longitude + east_[n] * unit, corner.latitude + north_[n] * unit});
  return line;
}

const std::vector<ShoreFile::Shore>& ShoreFile::shores() const {
  std::call_once(joined_, [this] {
    std::map<std::uint32_t, std::pair<const Piece*, std::vector<GeoLine>>> polygons;
    for (int bin = 0; bin < std::ssize(bins_); ++bin) {
      for (const Piece& piece : bins_[bin]) {
        if (piece.point_count == 0) continue;
        auto& [any, lines] = polygons[piece.polygon];
        any = &piece;
        lines.push_back(places_of(piece, bin / columns_, bin % columns_));
      }
    }
    for (auto& [number, polygon] : polygons) {
      while (!polygon.second.empty())
        shores_.push_back(
            {take_ring(polygon.second), polygon.first->is_inland, polygon.first->area});
    }
  });
  return shores_;
}

}  // namespace sounder
