// The Models-3 I/O API of CMAQ, SMOKE and CAMx: no coordinates, but global attributes that give the
// projection, the grid's south-west corner and its cells' size, and each step's date in TFLAG.

#include <fmt/core.h>

#include "core/base/text.h"
#include "core/data/memory_field.h"
#include "core/geo/crs.h"
#include "core/io/image_plane.h"
#include "core/io/models/family.h"
#include "core/io/time/time_axis.h"

namespace sounder::models {
namespace {

constexpr Index kLongestIoapiAxis = 1 << 22;

bool is_ioapi(const Dataset& dataset) {
  return global_number(dataset, "GDTYP") && global_number(dataset, "XORIG");
}

double seconds_of_hhmmss(double digits) {
  return 3600 * std::trunc(digits / 10'000) + 60 * std::trunc(std::fmod(digits, 10'000) / 100) +
         std::fmod(digits, 100);
}

/// None for the zeros of a file that has no time, and for steps that were never written.
std::optional<double> ioapi_instant(double yyyyddd, double hhmmss) {
  if (!(yyyyddd > 1000 && yyyyddd < 1e7 && std::abs(hhmmss) < 1e9)) return std::nullopt;
  const auto date = static_cast<std::int64_t>(yyyyddd);
  return static_cast<double>(day_number({date / 1000}, Calendar::standard) + date % 1000 - 1) *
             kSecondsPerDay +
         seconds_of_hhmmss(hhmmss);
}

void date_ioapi(Dataset& file) {
  const AxisPtr steps = file.find_axis("TSTEP");
  if (!steps || steps->size == 0 || steps->size > kLongestIoapiAxis) return;
  const FieldPtr flags = file.find("TFLAG");
  const bool flagged = flags && flags->grid().rank() == 3 && flags->grid().axes[0] == steps &&
                       flags->grid().axes[1]->size > 0 && flags->grid().axes[2]->size == 2;
  const std::vector<double> stamps =
      flagged ? read_values(*flags, {{0, steps->size}, {0, 1}, {0, 2}}) : std::vector<double>();
  const auto number = [&](const char* name) { return global_number(file, name).value_or(0); };
  const std::optional<double> start = ioapi_instant(number("SDATE"), number("STIME"));
  std::vector<double> instants;
  for (Index n = 0; n < steps->size; ++n) {
    std::optional<double> instant =
        flagged ? ioapi_instant(stamps[2 * n], stamps[2 * n + 1]) : std::nullopt;
    if (!instant && start && std::abs(number("TSTEP")) < 1e9)
      instant = *start + n * seconds_of_hhmmss(number("TSTEP"));
    if (instant) instants.push_back(*instant);
  }
  Axis time = std::ssize(instants) == steps->size ? dated_axis(instants)
                                                  : Axis{"", steps->size, Role::time};
  time.name = steps->name;
  set_axis(file, std::move(time));
}

/// For PROJ, on the sphere that these models use; "" for a type that none of them runs on.
std::string ioapi_projection(const Dataset& file) {
  const auto number = [&](const char* name) { return global_number(file, name).value_or(0); };
  const double alpha = number("P_ALP");
  const double beta = number("P_BET");
  const double type = number("GDTYP");
  if (type == 5) {
    return fmt::format("+proj=utm +zone={} +datum=WGS84", alpha);
  }
  std::string text;
  if (type == 2 || type == 9) {
    text = fmt::format("+proj={} +lat_1={} +lat_2={} +lat_0={}", type == 2 ? "lcc" : "aea", alpha,
                       beta, number("YCENT"));
  }
  if (type == 6) text = fmt::format("+proj=stere +lat_0={} +lat_ts={}", alpha < 0 ? -90 : 90, beta);
  if (type == 7) text = fmt::format("+proj=merc +lat_ts={}", alpha);
  if (type == 8) text = fmt::format("+proj=tmerc +lat_0={} +k_0={}", alpha, beta);
  if (type == 10) text = fmt::format("+proj=laea +lat_0={}", alpha);
  return text.empty() ? "" : fmt::format("{} +lon_0={} +R=6370000", text, number("P_GAM"));
}

void place_ioapi(Dataset& file) {
  const AxisPtr columns = file.find_axis("COL");
  const AxisPtr rows = file.find_axis("ROW");
  const auto number = [&](const char* name) { return global_number(file, name).value_or(0); };
  if (!columns || !rows || std::max(columns->size, rows->size) > kLongestIoapiAxis ||
      number("XCELL") == 0 || number("YCELL") == 0) {
    return;
  }
  const bool geographic = number("GDTYP") == 1;
  // The grid's coordinates count from (XCENT, YCENT): a place, or in UTM an easting and a northing.
  std::array<double, 1> east{geographic ? 0 : number("XCENT")};
  std::array<double, 1> north{geographic ? 0 : number("YCENT")};
  const std::string projection = geographic ? "" : ioapi_projection(file);
  const auto crs = projection.empty() ? nullptr : find_crs(projection);
  if (crs && number("GDTYP") != 5) crs->from_lon_lat(east, north);
  if (crs && std::isfinite(east[0] + north[0])) {
    file.auxiliary.push_back(memory_field(
        {.name = "crs", .attributes = {{"crs_wkt", crs->info().wkt}}}, std::vector{0.0}));
  } else if (!geographic) {
    east = north = {0};
    file.notices.push_back(fmt::format(
        "The projection GDTYP = {} isn't understood, so the grid has no place on a map.",
        number("GDTYP")));
  }
  Axis x{columns->name, columns->size, Role::x};
  Axis y{rows->name, rows->size, Role::y};
  io::set_coordinates(x, east[0] + number("XORIG"), number("XCELL"));
  io::set_coordinates(y, north[0] + number("YORIG"), number("YCELL"));
  io::name_map_axes(x, y, geographic, "m");
  set_axis(file, std::move(x));
  set_axis(file, std::move(y));
}

/// Layers are numbered from the ground. VGLVLS has their interfaces: in metres for types 5 and 6.
void prepare_ioapi(Dataset& file) {
  date_ioapi(file);
  place_ioapi(file);
  const AxisPtr layers = file.find_axis("LAY");
  if (!layers) return;
  Axis z{layers->name, layers->size, Role::z};
  const std::vector<std::string_view> edges = io::words(attribute(file.attributes, "VGLVLS"));
  const double type = global_number(file, "VGTYP").value_or(0);
  if ((type == 5 || type == 6) && std::ssize(edges) == z.size + 1) {
    Axis heights = z;
    heights.units = "m";
    for (const std::string_view edge : edges)
      heights.bounds.push_back(parse_number(edge).value_or(0));
    for (Index k = 0; k < z.size; ++k)
      heights.values.push_back((heights.bounds[k] + heights.bounds[k + 1]) / 2);
    if (heights.is_monotonic() && heights.bounds.back() > heights.bounds[0]) z = std::move(heights);
  }
  set_axis(file, std::move(z));
}

}  // namespace

const Family ioapi_family{is_ioapi, "TFLAG ETFLAG", prepare_ioapi, nullptr, -9.999e36};

}  // namespace sounder::models
