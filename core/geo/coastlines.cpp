#include "core/geo/coastlines.h"

#include <fmt/core.h>

#include <array>
#include <filesystem>
#include <map>
#include <mutex>

#include "core/base/error.h"
#include "core/base/installation.h"
#include "core/geo/map_pen.h"
#include "core/geo/shore_file.h"
#include "core/geo/sphere.h"

namespace sounder {
namespace {

struct Resolution {
  char letter;
  /// How far its lines may stray from the full data, in km.
  double tolerance;
};
constexpr std::array<Resolution, 5> kResolutions{
    {{'c', 25}, {'l', 5}, {'i', 1}, {'h', 0.2}, {'f', 0}}};

/// The coarsest file that is true to half a pixel, else the finest that there is; or "". The second
/// member is how far its lines may stray in km.
std::pair<std::string, double> choose_file(const std::string& folder, double pixel_km) {
  std::pair<std::string, double> chosen;
  for (const auto& [letter, tolerance] : kResolutions) {
    const std::string path = fmt::format("{}/binned_GSHHS_{}.nc", folder, letter);
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(path, ignored)) continue;
    chosen = {path, tolerance};
    if (tolerance <= pixel_km / 2) break;
  }
  return chosen;
}

const ShoreFile& load(const std::string& path) {
  static std::mutex mutex;
  static std::map<std::string, ShoreFile> files;
  const std::scoped_lock lock(mutex);
  return files.try_emplace(path, path).first->second;
}

/// Calls `read` with the file that suits pixels of that many degrees, and the least areas in km² of
/// the islands and the lakes that are more than specks; unless its lines stray by over `most_stray`
/// pixels. Returns an error message, or "".
template <class Read>
std::string read_shores(double pixel, double most_stray, Read read) {
  const std::string folder = coastline_folder();
  const double pixel_km = pixel * kDegree * kEarthRadius / 1000;
  const auto [path, stray] = choose_file(folder, pixel_km);
  if (path.empty()) {
    return fmt::format(
        "No coastlines: {} holds no GSHHG files. Set SOUNDER_COASTLINES to their folder.", folder);
  }
  if (stray > most_stray * pixel_km) return "";
  try {
    read(load(path), pixel_km * pixel_km, 12 * pixel_km * pixel_km);
  } catch (const DataError& error) {
    return fmt::format("No coastlines: {}.", error.what());
  }
  return "";
}

}  // namespace

Coastlines coastlines(const MapProjection& map, const MapWindow& window, int width) {
  const double pixel = std::abs(window.x1 - window.x0) / std::max(width, 1);
  MapPen pen(map, window, pixel);
  // On a map of an estuary, a coarse coast would be straight lines across the water.
  std::string problem =
      read_shores(pixel, width / 20.0, [&](const ShoreFile& file, double land, double lake) {
        if (const auto range = map.visible_range(window))
          file.for_each_piece(*range, land, lake, [&](const GeoLine& line) { pen.draw(line); });
      });
  return {pen.take(), std::move(problem)};
}

std::string for_each_shore(double pixel, const std::function<void(const GeoLine&)>& visit) {
  return read_shores(pixel, INFINITY, [&](const ShoreFile& file, double land, double lake) {
    for (const ShoreFile::Shore& shore : file.shores()) {
      if (shore.area >= (shore.is_inland ? lake : land)) visit(shore.ring);
    }
  });
}

}  // namespace sounder
