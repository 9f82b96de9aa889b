#include "views/layers/overlay_file.h"

#include <fmt/core.h>

#include "core/base/error.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/geo/crs.h"
#include "core/geo/rings.h"
#include "core/geo/sphere.h"
#include "core/io/encoding.h"
#include "core/io/open.h"
#include "core/io/raw/input_file.h"
#include "core/io/vectors/vector_file.h"
#include "views/points/point_table.h"

namespace sounder {
namespace {

/// A straight line of a projection is bent on the globe, so a long one gets more points first.
GeoLine in_degrees(const Polyline& line, const Crs* crs, bool is_joined) {
  constexpr double kLongestMetres = 2e4;
  std::vector<double> x;
  std::vector<double> y;
  for (std::size_t n = 0; n < line.size(); ++n) {
    const Point from = line[n > 0 ? n - 1 : 0];
    const double length = std::hypot(line[n].x - from.x, line[n].y - from.y);
    const bool bends = is_joined && crs != nullptr && crs->info().is_projected;
    const int steps =
        bends ? 1 + static_cast<int>(std::fmin(length * crs->info().unit / kLongestMetres, 500))
              : 1;
    for (int step = 1; step <= steps; ++step) {
      x.push_back(std::lerp(from.x, line[n].x, 1.0 * step / steps));
      y.push_back(std::lerp(from.y, line[n].y, 1.0 * step / steps));
    }
  }
  if (crs != nullptr) crs->to_lon_lat(x, y);
  GeoLine places;
  for (std::size_t n = 0; n < x.size(); ++n) {
    if (std::isfinite(x[n] + y[n])) places.push_back({x[n], y[n]});
  }
  return crs != nullptr && crs->info().is_projected ? without_jumps(std::move(places)) : places;
}

OverlayShapes read_shapes(const OverlayLayer& layer) {
  const auto layers = io::read_features(layer.file);
  OverlayShapes shapes;
  bool has_column = layer.colored_by.empty();
  std::map<const io::FeatureLayer*, std::shared_ptr<const Crs>> systems;
  for (const auto& [own, feature] : io::chosen_features(
           *layers, std::vector(layer.choice.empty() ? 0 : 1, layer.choice), layer.file)) {
    if (!systems.contains(own)) systems[own] = find_crs(own->crs);
    const Crs* crs = systems[own].get();
    const std::optional<std::size_t> column = io::find_attribute(*own, layer.colored_by);
    has_column = has_column || column;
    const double value = column ? parse_number(feature->values[*column]).value_or(NAN) : NAN;
    for (const LonLat place : in_degrees(feature->points, crs, false))
      shapes.spots.push_back({place, value});
    for (const Polyline& line : feature->lines) shapes.lines.push_back(in_degrees(line, crs, true));
    for (const std::vector<Polyline>& rings : feature->polygons) {
      for (const Polyline& ring : rings) shapes.lines.push_back(in_degrees(ring, crs, true));
    }
  }
  if (!has_column)
    throw UsageError(fmt::format("{} has no attribute '{}'", layer.file, layer.colored_by));
  return shapes;
}

/// Splits the rows into runs, starting a new run wherever the date steps back. Without dates all
/// rows are one run.
std::vector<GeoLine> runs_in_time(const GeoLine& places, const std::vector<double>& dates) {
  std::vector<GeoLine> runs(1);
  double last = -INFINITY;
  for (std::size_t n = 0; n < places.size(); ++n) {
    if (to_vector(places[n]).is_missing()) continue;
    if (!dates.empty() && dates[n] < last) runs.emplace_back();
    last = dates.empty() ? last : dates[n];
    if (runs.back().empty() || to_vector(runs.back().back()) != to_vector(places[n]))
      runs.back().push_back(places[n]);
  }
  return runs;
}

/// Whether runs look like the paths of things that move: long, and in short steps for their size.
bool are_tracks(const std::vector<GeoLine>& runs) {
  double gone = 0;
  double reach = 0;
  double steps = 0;
  for (const GeoLine& run : runs) {
    for (std::size_t n = 1; n < run.size(); ++n) {
      gone += length(to_vector(run[n]) - to_vector(run[n - 1]));
      reach = std::max(reach, length(to_vector(run[n]) - to_vector(run[0])));
      ++steps;
    }
  }
  return steps >= 4 * static_cast<double>(runs.size()) && gone / steps < 0.3 * reach;
}

FieldPtr column_named(const Dataset& data, const OverlayLayer& layer) {
  std::vector<std::string> names;
  if (FieldPtr own = data.find(layer.colored_by)) return own;
  for (const FieldPtr& variable : data.variables) {
    if (to_lower(variable->name()) == to_lower(layer.colored_by)) return variable;
    names.push_back(variable->name());
  }
  throw UsageError(fmt::format("{} has no column '{}'.{}", layer.file, layer.colored_by,
                               suggest(layer.colored_by, names)));
}

OverlayShapes read_table(const OverlayLayer& layer) {
  if (!layer.choice.empty())
    throw UsageError("an attribute chooses among shapes, and not among a table's rows");
  const DatasetPtr data = open_dataset({{layer.file}});
  const FieldPtr column = layer.colored_by.empty() ? nullptr : column_named(*data, layer);
  const std::vector<PointTable> tables = point_tables(*data);
  const std::optional<PointTable> table = column           ? PointTable::of(column)
                                          : tables.empty() ? std::nullopt
                                                           : std::optional(tables[0]);
  if (!table) io::refuse(layer.file, "it holds no points with longitudes and latitudes");
  const auto read = [](const Expr& values, const Grid& grid) {
    return values ? read_broadcast(*values->field, grid, grid.whole()) : std::vector<double>();
  };
  const auto places_on = [&](const Grid& grid) {
    const std::vector<double> east = read(table->longitude, grid);
    const std::vector<double> north = read(table->latitude, grid);
    GeoLine places;
    for (std::size_t n = 0; n < east.size(); ++n) places.push_back({east[n], north[n]});
    return places;
  };
  OverlayShapes shapes;
  const Grid& stations = table->longitude->grid;
  const std::vector<GeoLine> runs = runs_in_time(places_on(stations), read(table->time, stations));
  const bool is_track = layer.rows == OverlayLayer::Rows::automatic
                            ? table->time && are_tracks(runs)
                            : layer.rows == OverlayLayer::Rows::track;
  for (const GeoLine& run : runs) {
    if (is_track) shapes.lines.push_back(without_jumps(run));
    // A dot marks where a track starts.
    for (std::size_t n = 0;
         !column && n < (is_track ? std::min<std::size_t>(run.size(), 1) : run.size()); ++n)
      shapes.spots.push_back({run[n]});
  }
  if (runs[0].empty()) io::refuse(layer.file, "none of its rows has a longitude and a latitude");
  if (!column) return shapes;
  const GeoLine places = places_on(column->grid());
  const std::vector<double> values = read(load(column), column->grid());
  const std::vector<double> depths = read(table->depth, column->grid());
  for (std::size_t n = 0; n < places.size(); ++n)
    shapes.spots.push_back({places[n], values[n], depths.empty() ? NAN : depths[n]});
  shapes.units = column->info().units;
  return shapes;
}

}  // namespace

OverlayShapes read_overlay(const OverlayLayer& layer) {
  const std::string extension = extension_of(layer.file);
  const bool is_table =
      !extension.empty() && io::is_one_of(extension, ".csv .tsv .txt .nc .nc4 .cdf");
  return is_table ? read_table(layer) : read_shapes(layer);
}

}  // namespace sounder
