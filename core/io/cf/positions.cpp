#include "core/io/cf/positions.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "core/geo/sphere.h"
#include "core/io/cell_bounds.h"
#include "core/io/cf/grid_mapping.h"
#include "core/io/cf/roles.h"
#include "core/io/encoding.h"
#include "core/io/fields.h"

namespace sounder::cf {
namespace {

bool holds_longitudes(const Field& field) {
  return is_longitude(field.name(), field.info().attributes);
}
bool holds_latitudes(const Field& field) {
  return is_latitude(field.name(), field.info().attributes);
}

/// What is left of a name without the longest of `words` in it: "t" of TLONG and TLAT, "_u" of
/// lon_u and lat_u. None if it has none of them.
std::optional<std::string> name_without(std::string_view name,
                                        std::initializer_list<std::string_view> words) {
  std::string rest = to_lower(name);
  for (const std::string_view word : words) {
    if (const auto at = rest.rfind(word); at != std::string::npos)
      return rest.erase(at, word.size());
  }
  return std::nullopt;
}

/// The point of a staggered cell that a longitude's name tells: "u" of lon_u and ULONG, and "" for
/// the centre.
std::string point_of_positions(std::string_view name) {
  std::string rest =
      io::lower_alnum(name_without(bare_name(name), {"longitude", "long", "lon"}).value_or(""));
  for (const std::string_view prefix : {"nav", "geo", "x"}) {
    if (rest.starts_with(prefix)) rest.erase(0, prefix.size());
  }
  return io::is_one_of(rest, "t h m s rho") ? "" : rest;
}

bool is_staggered(const FieldPtr& longitude) {
  return io::is_one_of(point_of_positions(longitude->name()), "u v psi");
}

/// Likewise for a variable; none for a component of a vector that doesn't tell.
std::optional<std::string> point_of_variable(const FieldInfo& info) {
  std::vector<std::string_view> listed = io::words(attribute(info.attributes, "coordinates"));
  std::erase_if(listed, [](std::string_view word) {
    return to_lower(word).find("lon") == std::string::npos;
  });
  if (listed.size() == 1) return point_of_positions(listed[0]);
  const std::string name = to_lower(bare_name(info.name));
  std::string last = name.substr(name.rfind('_') + 1);
  if (io::is_one_of(last, "u v psi")) return last;
  const std::string text =
      to_lower(info.long_name).append(attribute(info.attributes, "standard_name"));
  const bool is_component = std::ranges::any_of(
      std::array{"velocity", "stress", "ward", "current", "zonal", "meridional"},
      [&](const char* word) { return text.find(word) != std::string::npos; });
  if (name.starts_with('u') || name.starts_with('v')) return name.substr(0, 1);
  return is_component ? std::nullopt : std::optional<std::string>("");
}

FieldPtr in_degrees(const FieldPtr& field) {
  if (!io::is_radians(field->info().units)) return field;
  FieldInfo info = field->info();
  // The attribute keeps the stored units, by which `io::cell_bounds` converts the corners.
  info.units = holds_longitudes(*field) ? "degrees_east" : "degrees_north";
  return io::derived("degrees", std::move(info), {field},
                     [](std::span<const double> at) { return at[0] / kDegree; });
}

/// The middle, first and last rows of the first plane.
std::vector<Box> sample_rows(const Grid& grid) {
  constexpr Index kLongestRow = 1 << 14;
  std::vector<Box> rows;
  const Index count = grid.axes[grid.rank() - 2]->size;
  for (const Index row : {count / 2, Index{0}, count - 1}) {
    Box& box = rows.emplace_back(grid.rank(), Range{0, 1});
    box[grid.rank() - 2].begin = row;
    box.back().count = std::min(grid.axes.back()->size, kLongestRow);
  }
  return rows;
}

/// Whether positions on a plane are places, with more than one longitude and latitude among them.
bool tell_places_apart(const Field& longitude, const Field& latitude) {
  constexpr Index kMostSearched = 1 << 26;
  const Grid& grid = longitude.grid();
  if (grid.rank() < 2 || cell_count(grid.whole()) == 0) return true;
  const AxisPtr x = grid.find(Role::x);
  const AxisPtr y = grid.find(Role::y);
  // A single row or column may well follow a parallel or a meridian.
  const bool is_line = !x || !y || x->size == 1 || y->size == 1;
  std::optional<LonLat> first;
  bool east = is_line;
  bool north = is_line;
  const auto settles = [&](const Box& box) {
    const std::vector<double> lon = read_values(longitude, box);
    const std::vector<double> lat = read_broadcast(latitude, grid, box);
    for (std::size_t n = 0; n < lon.size(); ++n) {
      if (!(std::abs(lon[n]) <= 720 && std::abs(lat[n]) <= 90.5)) continue;
      if (!first) first = {lon[n], lat[n]};
      east = east || lon[n] != first->longitude;
      north = north || lat[n] != first->latitude;
    }
    return first && east && north;
  };
  return std::ranges::any_of(sample_rows(grid), settles) ||
         (cell_count(grid.whole()) <= kMostSearched &&
          std::ranges::any_of(split_box(grid.whole(), 1 << 18), settles));
}

}  // namespace

Positions::Positions(const Dataset& dataset, const FieldIndex& fields) : fields_(fields) {
  for (const auto* list : {&dataset.auxiliary, &dataset.variables}) {
    for (const FieldPtr& field : *list) {
      if (!first_mapping_ && field->grid().rank() == 0 && is_grid_mapping(field->info().attributes))
        first_mapping_ = field;
      // Positions that follow from a projection need no check, which would load PROJ.
      if (const Geometry& own = field->info().geometry;
          own.projection && own.projection->gives_positions && own.longitude) {
        usable_[{own.longitude->id(), own.latitude->id()}] = true;
      }
      const auto east = name_without(field->name(), {"longitude", "long", "lon"});
      const auto north = name_without(field->name(), {"latitude", "lat"});
      if (east && holds_longitudes(*field)) pairs_[*east].first = field;
      if (north && holds_latitudes(*field)) pairs_[*north].second = field;
    }
  }
  std::erase_if(pairs_, [](const auto& entry) {
    const auto& [longitude, latitude] = entry.second;
    return !longitude || !latitude || longitude->grid().rank() == 0 ||
           longitude->grid().axes != latitude->grid().axes;
  });
}

Positions::Pair Positions::checked(const Pair& stored, io::Notices& notices) {
  if (!stored.first || !stored.second) return {};
  Pair pair{in_degrees(stored.first), in_degrees(stored.second)};
  const std::pair key{pair.first->id(), pair.second->id()};
  if (!usable_.contains(key)) usable_[key] = tell_places_apart(*pair.first, *pair.second);
  if (usable_[key]) return pair;
  notices.push_back(fmt::format("{} and {} are unwritten or constant, and aren't used.",
                                pair.first->name(), pair.second->name()));
  return {};
}

Positions::Pair Positions::named(const FieldInfo& info) const {
  std::array<std::vector<FieldPtr>, 2> found;
  for (const std::string_view word : io::words(attribute(info.attributes, "coordinates"))) {
    const FieldPtr field = fields_.resolve(word, info.name);
    if (!field || field->grid().rank() == 0 || !io::lies_within(field->grid(), info.grid) ||
        (!holds_longitudes(*field) && !holds_latitudes(*field))) {
      continue;
    }
    std::vector<FieldPtr>& list = found[holds_longitudes(*field) ? 0 : 1];
    if (!list.empty() && field->grid().rank() > list[0]->grid().rank()) list.clear();
    if (list.empty() || field->grid().rank() == list[0]->grid().rank()) list.push_back(field);
  }
  // xarray lists every pair that fits a variable's axes, so such a list doesn't tell which pair is
  // the variable's.
  const bool lists_staggered = found[0].size() > 1 && std::ranges::any_of(found[0], is_staggered);
  if (found[0].empty() || found[1].empty() || lists_staggered) return {};
  return {found[0][0], found[1][0]};
}

Positions::Pair Positions::implied(const FieldInfo& info, io::Notices& notices) {
  std::vector<Pair> fitting;
  for (const auto& [rest, pair] : pairs_) {
    if (!io::lies_within(pair.first->grid(), info.grid)) continue;
    if (pair.first->name() == info.name || pair.second->name() == info.name) return pair;
    fitting.push_back(pair);
  }
  const auto prefer = [&](auto test) {
    if (std::ranges::any_of(fitting, test)) std::erase_if(fitting, std::not_fn(test));
  };
  prefer([&](const Pair& pair) { return group_of(pair.first->name()) == group_of(info.name); });
  prefer([](const Pair& pair) { return pair.first->grid().rank() >= 2; });
  if (fitting.empty()) return {};
  const std::optional<std::string> point = point_of_variable(info);
  const auto is_own = [&](const Pair& pair) {
    return point_of_positions(pair.first->name()) == point;
  };
  // If only one pair fits the variable's axes, it is the variable's, even if it is staggered.
  if (fitting.size() == 1) return fitting[0];
  if (std::ranges::any_of(fitting, is_own) ||
      std::ranges::none_of(fitting, is_staggered, &Pair::first)) {
    prefer(is_own);
    notices.push_back(
        fmt::format("Variables that don't name their coordinates are placed by {} and {}.",
                    fitting[0].first->name(), fitting[0].second->name()));
    return fitting[0];
  }
  notices.push_back(fmt::format(
      "{} doesn't say which of the staggered positions are its own, and is shown by its indices.",
      info.name));
  return {};
}

bool Positions::departs_from_axes(const Pair& pair) {
  const Grid& grid = pair.first->grid();
  if (!grid.find(Role::x) || !grid.find(Role::y) || cell_count(grid.whole()) == 0) return false;
  const auto departs = [&](const Box& box) {
    const std::vector<Vector> own = read_vectors(*pair.first, *pair.second, grid, box);
    const std::vector<Vector> nominal = read_vectors(
        *coordinate_field(grid.find(Role::x)), *coordinate_field(grid.find(Role::y)), grid, box);
    return !std::ranges::equal(own, nominal,
                               [](Vector a, Vector b) { return !(length(a - b) > 1e-6); });
  };
  const std::uint64_t key = pair.first->id();
  if (!departs_.contains(key)) departs_[key] = std::ranges::any_of(sample_rows(grid), departs);
  return departs_[key];
}

void Positions::project(FieldInfo& info, io::Notices& notices) {
  const AxisPtr x = info.grid.find(Role::x);
  const AxisPtr y = info.grid.find(Role::y);
  if (!x || !y) return;
  const std::string_view text = attribute(info.attributes, "grid_mapping");
  const FieldPtr own = fields_.resolve(trim(text.substr(0, text.find(':'))), info.name);
  const FieldPtr mapping = own ? own : first_mapping_;
  if (!mapping || (!own && (x->values.empty() || x->units == "degrees_east"))) return;
  // Fields on one grid share the work of PROJ.
  const FieldPtr longitude = info.geometry.longitude;
  const auto [known, fresh] = projected_.try_emplace(fmt::format(
      "{}\n{}\n{}\n{}", mapping->name(), x->name, y->name, longitude ? longitude->id() : 0));
  auto& [placed, remarks] = known->second;
  if (fresh) {
    apply_grid_mapping(info, mapping->info().attributes, remarks);
    placed = info.geometry;
  }
  notices.insert(notices.end(), remarks.begin(), remarks.end());
  info.geometry.longitude = placed.longitude;
  info.geometry.latitude = placed.latitude;
  info.geometry.projection = placed.projection;
}

void Positions::locate(FieldInfo& info, io::Notices& notices) {
  Geometry& geometry = info.geometry;
  const AxisPtr x = info.grid.find(Role::x);
  const AxisPtr y = info.grid.find(Role::y);
  const bool geographic = x && y && x->units == "degrees_east" && y->units == "degrees_north";
  Pair pair = checked({geometry.longitude, geometry.latitude}, notices);
  const Pair stated = named(info);
  if (!pair.first) pair = checked(stated, notices);
  const bool on_plane = pair.first && pair.first->grid().rank() >= 2;
  if (geographic && !on_plane) {
    // Some models give nominal longitudes and latitudes as axes, and the true ones in 2-D.
    io::Notices remarks;
    pair = checked(implied(info, remarks), remarks);
    if (pair.first && !departs_from_axes(pair)) pair = {};
    if (pair.first) notices.insert(notices.end(), remarks.begin(), remarks.end());
  } else if (!pair.first && !stated.first) {
    pair = checked(implied(info, notices), notices);
  }
  std::tie(geometry.longitude, geometry.latitude) = pair;
  project(info, notices);
}

}  // namespace sounder::cf
