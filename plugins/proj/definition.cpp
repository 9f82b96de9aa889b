// From the text of a coordinate system to PROJ's object, and back.

#include <proj_experimental.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "plugins/proj/context.h"
#include "plugins/proj/database.h"

namespace sounder::proj {
namespace {

std::string text_of(const char* text) { return text != nullptr ? text : ""; }

Object from_proj_string(PJ_CONTEXT* context, std::string text) {
  // Refuses paths and URLs, so that a data file can name only the grids and init files that come
  // with PROJ.
  for (const char* path : {"=/", ",/", "@/", "..", "~", "\"", "://", "./"}) {
    if (text.find(path) != std::string::npos) return nullptr;
  }
  // Before PROJ 6, a rotated pole needed this to count in degrees.
  if (const auto unit = text.find("+to_meter=0.01745"); unit != std::string::npos)
    text.erase(unit, text.find(' ', unit) - unit);
  return Object(proj_create(context, (text + " +type=crs").c_str()));
}

/// Avoids proj_create for general text, since it would take unknown text for the name of the most
/// similar system.
Object from_text(PJ_CONTEXT* context, const std::string& text) {
  if (text.starts_with('+') || text.starts_with("proj=")) return from_proj_string(context, text);
  if (text.starts_with("EPSG:") || text.starts_with("ESRI:")) {
    return Object(proj_create_from_database(context, text.substr(0, 4).c_str(), text.c_str() + 5,
                                            PJ_CATEGORY_CRS, 0, nullptr));
  }
  constexpr std::array<const char*, 2> kLenient{"STRICT=NO", nullptr};
  return Object(proj_create_from_wkt(context, text.c_str(), kLenient.data(), nullptr, nullptr));
}

/// The semi-major axis in metres, and the inverse flattening.
std::pair<double, double> ellipsoid_of(PJ_CONTEXT* context, const PJ* system) {
  std::pair<double, double> shape;
  if (const Object ellipsoid{proj_get_ellipsoid(context, system)}) {
    proj_ellipsoid_get_parameters(context, ellipsoid.get(), &shape.first, nullptr, nullptr,
                                  &shape.second);
  }
  return shape;
}

Object geographic_system_named(PJ_CONTEXT* context, std::string name) {
  if (name.starts_with("EPSG:")) return from_text(context, name);
  const std::array types{PJ_TYPE_GEOGRAPHIC_2D_CRS, PJ_TYPE_GEODETIC_REFERENCE_FRAME};
  // GDAL and ESRI write underscores for spaces.
  for (int attempt = 0; attempt < 2; ++attempt) {
    const std::unique_ptr<PJ_OBJ_LIST, Destroy> found(proj_create_from_name(
        context, "EPSG", name.c_str(), types.data(), types.size(), 0, 1, nullptr));
    if (found && proj_list_get_count(found.get()) > 0) {
      Object object(proj_list_get(context, found.get(), 0));
      if (proj_is_crs(object.get()) != 0) return object;
      const Object axes(
          proj_create_ellipsoidal_2D_cs(context, PJ_ELLPS2D_LONGITUDE_LATITUDE, nullptr, 0));
      return Object(
          proj_create_geographic_crs_from_datum(context, name.c_str(), object.get(), axes.get()));
    }
    std::ranges::replace(name, '_', ' ');
  }
  return nullptr;
}

}  // namespace

Context make_context() {
  Context context(proj_context_create());
  if (!context) throw std::bad_alloc();
  proj_log_func(context.get(), nullptr, [](void*, int, const char*) {});
  proj_context_set_enable_network(context.get(), 0);
  static const std::string folder = proj_folder_beside(proj_context_create);
  if (const char* path = folder.c_str(); !folder.empty())
    proj_context_set_search_paths(context.get(), 1, &path);
  return context;
}

Object unbound(PJ_CONTEXT* context, const PJ* system) {
  return Object(proj_get_type(system) == PJ_TYPE_BOUND_CRS ? proj_get_source_crs(context, system)
                                                           : proj_clone(context, system));
}

Object parse(PJ_CONTEXT* context, const std::string& definition) {
  Object system = from_text(context, definition);
  if (!system || proj_is_crs(system.get()) == 0) return nullptr;
  if (proj_get_type(system.get()) == PJ_TYPE_COMPOUND_CRS)
    system.reset(proj_crs_get_sub_crs(context, system.get(), 0));
  return system;
}

CrsInfo describe(PJ_CONTEXT* context, const PJ* system) {
  constexpr std::array<const char*, 2> kOneLine{"MULTILINE=NO", nullptr};
  const Object own = unbound(context, system);
  CrsInfo info;
  info.name = text_of(proj_get_name(own.get()));
  info.wkt = text_of(proj_as_wkt(context, system, PJ_WKT2_2019, kOneLine.data()));
  info.proj = text_of(proj_as_proj_string(context, system, PJ_PROJ_4, nullptr));
  std::tie(info.semi_major_axis, info.inverse_flattening) = ellipsoid_of(context, own.get());

  const PJ_TYPE type = proj_get_type(own.get());
  const bool angular = type == PJ_TYPE_GEOGRAPHIC_2D_CRS || type == PJ_TYPE_GEOGRAPHIC_3D_CRS;
  // PROJ's own rule: other bodies differ from the Earth's radius by more than half a percent.
  const bool on_earth = std::abs(info.semi_major_axis / 6378137 - 1) < 0.005;
  info.is_rotated = on_earth && angular && proj_crs_is_derived(context, own.get()) != 0;
  info.is_geographic = on_earth && angular && !info.is_rotated;
  // Well-known text may name a projection that PROJ has no formulas for.
  info.is_projected = on_earth && type == PJ_TYPE_PROJECTED_CRS && !info.proj.empty();
  if (const Object axes{proj_crs_get_coordinate_system(context, own.get())}) {
    proj_cs_get_axis_info(context, axes.get(), 0, nullptr, nullptr, nullptr, &info.unit, nullptr,
                          nullptr, nullptr);
  }
  if (angular) info.unit *= 180 / std::numbers::pi;
  if (std::abs(info.unit - 1) < 1e-12) info.unit = 1;
  return info;
}

std::string change_datum(const std::string& definition, const std::string& datum) {
  const Context context = make_context();
  const Object system = parse(context.get(), definition);
  const Object base = geographic_system_named(context.get(), datum);
  if (!system || !base) return "";
  const Object changed(proj_crs_alter_geodetic_crs(context.get(), system.get(), base.get()));
  return changed ? describe(context.get(), changed.get()).wkt : "";
}

std::string change_unit(const std::string& definition, double metres) {
  const Context context = make_context();
  const Object system = parse(context.get(), definition);
  if (!system) return "";
  const Object own = unbound(context.get(), system.get());
  const char* name = metres == 1 ? "metre" : metres == 1000 ? "kilometre" : "unit of the axes";
  Object changed(
      proj_crs_alter_cs_linear_unit(context.get(), own.get(), name, metres, nullptr, nullptr));
  if (changed && proj_get_type(system.get()) == PJ_TYPE_BOUND_CRS) {
    const Object hub(proj_get_target_crs(context.get(), system.get()));
    const Object shift(proj_crs_get_coordoperation(context.get(), system.get()));
    changed.reset(proj_crs_create_bound_crs(context.get(), changed.get(), hub.get(), shift.get()));
  }
  return changed ? describe(context.get(), changed.get()).wkt : "";
}

}  // namespace sounder::proj
