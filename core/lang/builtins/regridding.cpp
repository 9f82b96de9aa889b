#include "core/lang/regridding.h"

#include <fmt/core.h>

#include "core/base/error.h"
#include "core/geo/regrid/track.h"
#include "core/io/csv/columns.h"
#include "core/lang/builtins/builtin.h"

namespace sounder::lang {
namespace {

std::optional<RegridMethod> regrid_method(const Arguments& a) {
  const auto given = a.labelled.find("method");
  if (given == a.labelled.end()) return std::nullopt;
  const auto* name = std::get_if<std::string>(&given->second);
  if (name != nullptr && *name == "conservative") return RegridMethod::conservative;
  if (name != nullptr && *name == "linear") return RegridMethod::linear;
  if (name != nullptr && *name == "nearest") return RegridMethod::nearest;
  throw UsageError(R"(the method is "conservative", "linear" or "nearest")");
}

Value regrid_like(const Arguments& a) {
  const auto given = a.labelled.find("like");
  if (given == a.labelled.end())
    throw UsageError("regrid needs a field to take the cells of, as in regrid(f, like: g)");
  const auto* shape = std::get_if<Shape>(&given->second);
  const Expr like = shape != nullptr ? shape->spread(constant(0)) : as_number(given->second);
  if (like->grid.rank() == 0 && !like->main_field)
    throw UsageError("like: takes a field, and not one number");
  if (like->field && csv::is_in_plain_table(a.data, like->field->name()))
    throw UsageError(csv::lacks_positions(like->field->name()));
  return regrid(a[0], describe(*like), like->extent, regrid_method(a));
}

const std::string& track_of(const Arguments& a) {
  const auto* track = std::get_if<std::string>(&a.values[1]);
  if (track == nullptr) throw UsageError(R"(a track is text, as in "-60,26 -15,26")");
  return *track;
}

Value section_along(const Arguments& a) {
  return section_of(a[0], track_of(a), a.data, regrid_method(a));
}

Value distance_along(const Arguments& a) {
  const FieldInfo like = describe(*a[0]);
  const FieldPtr distance = distance_along_track(track_of(a), like);
  if (!distance) throw UsageError(like.name + " has no longitudes and latitudes");
  return load(distance);
}

Value regular_grid(const Arguments& a) {
  const auto degrees = [&](std::size_t n) {
    return as_constant(a.values[n], "a number of degrees");
  };
  if (a.values.size() != 1 && a.values.size() != 5)
    throw UsageError("lonlat takes a step, and then either all four limits or none");
  const GeoRange range = a.values.size() == 1
                             ? GeoRange{-180, 180, -90, 90}
                             : GeoRange{degrees(1), degrees(2), degrees(3), degrees(4)};
  return lon_lat_grid(degrees(0), range, a.data);
}

Value fill_holes(const Arguments& a) {
  const double cells = as_constant(a.values[1], "the number of cells");
  if (cells < 0 || cells != std::floor(cells))
    throw UsageError(fmt::format("fill reaches a whole number of cells from 0 up, not {}", cells));
  return filled(a[0], static_cast<Index>(std::min(cells, 1e9)));
}

template <Regridding::Kind kind>
Value flow_derivative(const Arguments& a) {
  return of_flow(kind, a[0], a[1]);
}

constexpr auto kRegridding = std::to_array<Builtin>({
    {"along_track", "f, \"track\"",
     "The km along a track, in the cells of f that it passes through", distance_along},
    {"divergence", "u, v", "The divergence of a horizontal flow",
     flow_derivative<Regridding::Kind::divergence>},
    {"fill", "f, cells", "f with holes and coasts filled from its neighbours", fill_holes},
    {"lonlat", "step[, west, east, south, north]", "A regular grid in degrees, to regrid onto",
     regular_grid},
    {"regrid", "f, like: g[, method: \"linear\"]", "f on the cells, levels and dates of g",
     regrid_like},
    {"section", "f, \"track\"[, method: \"nearest\"]",
     "f along great circles through \"lon,lat lon,lat …\"", section_along},
    {"vorticity", "u, v", "The vertical vorticity of a horizontal flow",
     flow_derivative<Regridding::Kind::vorticity>},
});

}  // namespace

std::span<const Builtin> regridding_builtins() { return kRegridding; }

}  // namespace sounder::lang
