#pragma once

#include <memory>
#include <span>
#include <string>

// Projections and datums. PROJ knows them, and is loaded with plugins/proj on first use. Every
// function is for any thread, and throws DataError if that plug-in can't be loaded.

namespace sounder {

struct CrsInfo {
  std::string name;
  /// Well-known text, version 2.
  std::string wkt;
  /// "+proj=utm +zone=12 …", which may lack the datum; or "".
  std::string proj;
  /// All three flags are false for a local grid, an unknown projection or another planet.
  bool is_geographic = false;
  bool is_projected = false;
  /// Longitude and latitude round a rotated pole.
  bool is_rotated = false;
  /// The unit of the coordinates: in degrees if they are angles, else in metres.
  double unit = 1;
  double semi_major_axis = 0;
  /// 0 for a sphere.
  double inverse_flattening = 0;

  bool is_on_earth() const { return is_geographic || is_projected || is_rotated; }
};

/// A coordinate reference system. Its x comes first where it has an easting or a longitude.
class Crs {
 public:
  enum class Dialect { esri, gdal };

  virtual ~Crs() = default;
  virtual const CrsInfo& info() const = 0;
  /// Well-known text of version 1; "" if that can't state it.
  virtual std::string old_wkt(Dialect dialect) const = 0;
  /// Replaces map coordinates by degrees of WGS 84, or by NaN where they lie off the Earth. Where
  /// no shift is known for the datum, as for a model's sphere, its own degrees are taken.
  virtual void to_lon_lat(std::span<double> x, std::span<double> y) const = 0;
  /// The reverse; NaN for places that the map doesn't have.
  virtual void from_lon_lat(std::span<double> x, std::span<double> y) const = 0;
};

/// From well-known text, "+proj=…" or "EPSG:n"; null if it isn't understood. Each is read once.
std::shared_ptr<const Crs> find_crs(const std::string& definition);

/// The same projection on a datum that is given by its name or as "EPSG:n" of its geographic
/// system; "" if either is unknown.
std::string on_datum(const std::string& definition, const std::string& datum);
/// The same projection with coordinates in a unit of so many metres.
std::string in_length_unit(const std::string& definition, double metres);

/// Whether the text plainly names WGS 84 longitude and latitude, which can be told without loading
/// PROJ.
bool names_wgs84(std::string_view definition);
/// Whether its coordinates near (x, y) are degrees of WGS 84, to within a few metres.
bool counts_wgs84_degrees(const Crs& crs, double x, double y);

/// What the plug-in offers.
struct ProjPlugin {
  /// The name of the plug-in's one exported function, which returns this struct. The number rises
  /// with any change to this header.
  static constexpr const char* kEntryPoint = "sounder_proj_plugin_1";

  std::shared_ptr<const Crs> (*make_crs)(const std::string&);
  std::string (*on_datum)(const std::string&, const std::string&);
  std::string (*in_length_unit)(const std::string&, double);
};

}  // namespace sounder
