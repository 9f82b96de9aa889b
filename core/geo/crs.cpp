#include "core/geo/crs.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>

#include "core/base/error.h"
#include "core/base/plugin.h"

namespace sounder {
namespace {

const ProjPlugin& proj_plugin() {
  static const LoadedPlugin module = load_plugin("libsounder_proj.so", ProjPlugin::kEntryPoint);
  if (module.entry == nullptr)
    throw DataError("projections need the PROJ plug-in, but " + module.problem);
  return *reinterpret_cast<const ProjPlugin* (*)()>(module.entry)();
}

/// Caches `find()` under `question`. The files of a series ask the same questions, and each answer
/// takes a search of PROJ's database.
template <class Answer, class Find>
Answer memoized(const std::string& question, Find find) {
  static std::mutex mutex;
  // Never destroyed, as PROJ's own state may be gone by then.
  static auto* const answers = new std::map<std::string, Answer>;
  const std::scoped_lock lock(mutex);
  const auto known = answers->find(question);
  return known != answers->end() ? known->second : answers->emplace(question, find()).first->second;
}

}  // namespace

std::shared_ptr<const Crs> find_crs(const std::string& definition) {
  if (definition.empty()) return nullptr;
  return memoized<std::shared_ptr<const Crs>>(definition,
                                              [&] { return proj_plugin().make_crs(definition); });
}

std::string on_datum(const std::string& definition, const std::string& datum) {
  return memoized<std::string>(definition + '\n' + datum,
                               [&] { return proj_plugin().on_datum(definition, datum); });
}

std::string in_length_unit(const std::string& definition, double metres) {
  return proj_plugin().in_length_unit(definition, metres);
}

bool names_wgs84(std::string_view definition) {
  const auto starts = [&](std::string_view text) { return definition.starts_with(text); };
  const bool is_wkt = starts("GEOGCS[\"WGS 84\",") || starts("GEOGCRS[\"WGS 84\",") ||
                      starts("GEOGCS[\"GCS_WGS_1984\",");
  // GDAL gives a rotated pole this name too.
  return (is_wkt && definition.find("ob_tran") == std::string_view::npos &&
          definition.find("DERIVING") == std::string_view::npos) ||
         definition == "EPSG:4326" || definition == "+proj=longlat +datum=WGS84";
}

bool counts_wgs84_degrees(const Crs& crs, double x, double y) {
  constexpr double kFewMetres = 5e-5;  // degrees
  if (!crs.info().is_geographic || crs.info().unit != 1) return false;
  // The commonest datum after WGS 84 lies within 2 m of it, and is slow to look up.
  if (crs.info().proj.starts_with("+proj=longlat +datum=NAD83")) return true;
  y = std::clamp(y, -89.0, 89.0);
  double east = x;
  double north = y;
  crs.to_lon_lat({&east, 1}, {&north, 1});
  return !(std::hypot(std::remainder(east - x, 360), north - y) > kFewMetres);
}

}  // namespace sounder
