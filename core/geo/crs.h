#pragma once

#include <memory>
#include <span>
#include <string>

namespace sounder {

struct CrsInfo {
  std::string name;
  std::string wkt;
  /// The dialect of ENVI's headers.
  std::string esri_wkt;
  /// "+proj=utm +zone=12 …"
  std::string proj;
  bool is_geographic = false;
  bool is_projected = false;
  /// The unit of the coordinates: in degrees if geographic, else in metres.
  double unit = 1;
  std::string unit_name;
  double semi_major_axis = 0;
  /// 0 for a sphere.
  double inverse_flattening = 0;
};

/// A coordinate reference system. Any thread.
class Crs {
 public:
  virtual ~Crs() = default;
  virtual const CrsInfo& info() const = 0;
  /// Replaces map coordinates by degrees, or by NaN where they lie off the Earth.
  virtual void to_lon_lat(std::span<double> x, std::span<double> y) const = 0;
  /// The reverse; NaN for places that the map doesn't have.
  virtual void from_lon_lat(std::span<double> x, std::span<double> y) const = 0;
};

/// From well-known text, "+proj=…" or "EPSG:n"; null if it isn't understood. Throws DataError.
std::shared_ptr<const Crs> find_crs(const std::string& definition);

}  // namespace sounder
