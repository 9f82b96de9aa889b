#include "core/geo/coastlines.h"

#include <fmt/core.h>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <mutex>

#include "core/base/error.h"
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

/// The coarsest file that is true to half a pixel, else the finest that there is; or "".
std::string choose_file(const std::string& folder, double pixel_km) {
  std::string chosen;
  for (const auto& [letter, tolerance] : kResolutions) {
    const std::string path = fmt::format("{}/binned_GSHHS_{}.nc", folder, letter);
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(path, ignored)) continue;
    chosen = path;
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

}  // namespace

Coastlines coastlines(const MapProjection& map, const MapWindow& window, int width) {
  const char* chosen = std::getenv("SOUNDER_COASTLINES");
  const std::string folder = chosen != nullptr && *chosen != 0 ? chosen : "/usr/share/gmt-gshhg";
  const double pixel = std::abs(window.x1 - window.x0) / std::max(width, 1);
  const double pixel_km = pixel * kDegree * kEarthRadius / 1000;
  const std::string path = choose_file(folder, pixel_km);
  if (path.empty()) {
    return {{},
            fmt::format("No coastlines: {} holds no GSHHG files. Install gmt-gshhg-low, or set "
                        "SOUNDER_COASTLINES to their folder.",
                        folder)};
  }
  const auto range = map.visible_range(window);
  if (!range) return {};
  MapPen pen(map, window, pixel);
  try {
    // Islets and small lakes would be specks that hide the data.
    const double pixel_area = pixel_km * pixel_km;
    load(path).for_each_piece(*range, pixel_area, 12 * pixel_area,
                              [&](const std::vector<LonLat>& line) { pen.draw(line); });
  } catch (const DataError& error) {
    return {{}, fmt::format("No coastlines: {}.", error.what())};
  }
  return {pen.take()};
}

}  // namespace sounder
