// After Górski and others (2005). In HEALPix's own projection the cells are equal squares that
// stand on a corner, so centres and corners alike are points there, taken back to the sphere.

#include "core/io/mesh/healpix.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/geo/sphere.h"
#include "core/io/encoding.h"
#include "core/io/mesh/cell_fields.h"
#include "core/io/raw/input_file.h"

namespace sounder::mesh {
namespace {

constexpr Index kLongestSide = 1 << 24;

/// Every other bit, from the lowest.
Index even_bits(Index number) {
  auto bits = static_cast<std::uint64_t>(number) & 0x5555555555555555;
  bits = (bits | bits >> 1) & 0x3333333333333333;
  bits = (bits | bits >> 2) & 0x0f0f0f0f0f0f0f0f;
  bits = (bits | bits >> 4) & 0x00ff00ff00ff00ff;
  bits = (bits | bits >> 8) & 0x0000ffff0000ffff;
  return static_cast<Index>((bits | bits >> 16) & 0xffffffff);
}

/// Points of the projection count half diagonals of a cell: x from 0 to 8 sides eastwards, and y
/// from -2 to 2 sides northwards.
struct Healpix {
  Index side = 0;
  bool nested = false;

  Point centre(Index cell) const {
    const auto point = [](Index x, Index y) {
      return Point{static_cast<double>(x), static_cast<double>(y)};
    };
    if (nested) {
      // Four faces lie round the north pole, four on the equator and four round the south pole.
      const Index face = cell / (side * side);
      const Index north_east = even_bits(cell % (side * side));
      const Index north_west = even_bits(cell % (side * side) >> 1);
      return point(side * (2 * (face % 4) + (face / 4 == 1 ? 0 : 1)) + north_east - north_west,
                   north_east + north_west + 1 - side * (face / 4));
    }
    const Index cap = 2 * side * (side - 1);
    const Index from_pole = std::min(cell, 12 * side * side - 1 - cell);
    if (from_pole >= cap) {
      const Index ring = (cell - cap) / (4 * side);
      return point(2 * ((cell - cap) % (4 * side)) + (ring + 1) % 2, side - ring);
    }
    // Ring r from a pole has r cells on each of four faces.
    auto ring = static_cast<Index>((1 + std::sqrt(1 + 2 * static_cast<double>(from_pole))) / 2);
    ring -= 2 * ring * (ring - 1) > from_pole ? 1 : 0;
    const bool is_north = from_pole == cell;
    const Index passed = from_pole - 2 * ring * (ring - 1);
    const Index along = is_north ? passed : 4 * ring - 1 - passed;
    return point(side * (2 * (along / ring) + 1) + 2 * (along % ring) + 1 - ring,
                 (2 * side - ring) * (is_north ? 1 : -1));
  }

  /// The latitude if `north`, else the longitude, of the point `at` in the cell whose centre is
  /// `middle`.
  double degrees(Point at, Point middle, bool north) const {
    const auto n = static_cast<double>(side);
    const double from_pole = 2 - std::abs(at.y) / n;
    if (from_pole >= 1) return north ? std::asin(at.y / n * 2 / 3) / kDegree : 45 * at.x / n;
    if (north) return std::copysign(90 - 2 * std::asin(from_pole / std::sqrt(6.0)) / kDegree, at.y);
    const double meridian = 2 * std::floor(middle.x / n / 2) + 1;
    return 45 * (meridian + (from_pole > 0 ? (at.x / n - meridian) / from_pole : 0));
  }
};

MeshDescription healpix_mesh(const Dataset& dataset, const AxisPtr& axis, Healpix grid) {
  const Index all = 12 * grid.side * grid.side;
  const auto is_cell = [&](double own) { return own >= 0 && own < static_cast<double>(all); };
  // A part of the sphere lists its cells' numbers.
  const bool is_listed = !axis->values.empty() && std::ranges::all_of(axis->values, is_cell);
  if (!is_listed && axis->size != all) {
    io::refuse(dataset.paths[0], fmt::format("HEALPix with nside {} has {} cells, and {} has {}",
                                             grid.side, all, axis->name, axis->size));
  }
  if (grid.nested && !std::has_single_bit(static_cast<std::uint64_t>(grid.side)))
    io::refuse(dataset.paths[0], fmt::format("nested HEALPix can't have nside {}", grid.side));
  const auto centre = [=](Index n) {
    return grid.centre(is_listed ? static_cast<Index>(axis->values[n]) : n);
  };
  MeshDescription mesh{axis->name};
  set_centres(mesh.geometry, {{axis}}, [=](Range cells, bool north, double* out) {
    for (Index n = cells.begin; n < cells.end(); ++n) {
      const double own = grid.degrees(centre(n), centre(n), north);
      *out++ = north ? own : wrap_longitude(own, 0);
    }
  });
  // The sides are no great circles, so those of large cells get corners on the way.
  const Index steps = std::clamp<Index>(128 / grid.side, 1, 8);
  set_corners(mesh.geometry, {{axis}}, 4 * steps, [=](Range cells, bool north, double* out) {
    for (Index n = cells.begin; n < cells.end(); ++n) {
      const Point middle = centre(n);
      for (const Point way : {Point{0, 1}, Point{-1, 0}, Point{0, -1}, Point{1, 0}}) {
        const Point next{-way.y, way.x};
        for (Index step = 0; step < steps; ++step) {
          const double share = static_cast<double>(step) / static_cast<double>(steps);
          *out++ = grid.degrees({middle.x + way.x + share * (next.x - way.x),
                                 middle.y + way.y + share * (next.y - way.y)},
                                middle, north);
        }
      }
    }
  });
  const double area = 4 * std::numbers::pi * kEarthRadius * kEarthRadius / static_cast<double>(all);
  mesh.geometry.area =
      io::derived(fmt::format("area {}", area), {"cell_area", {{axis}}, Precision::f64, "", "m2"},
                  {index_field(axis)}, [area](std::span<const double>) { return area; });
  return mesh;
}

/// CF has refinement_level and indexing_scheme, xdggs has level, and ICON healpix_nside and
/// healpix_order. The side is 0 if they aren't HEALPix's.
Healpix stated_by(const std::vector<Attribute>& attributes) {
  const auto text = [&](const char* key) { return to_lower(attribute(attributes, key)); };
  if (text("grid_mapping_name") != "healpix" && text("grid_name") != "healpix") return {};
  const std::string order = text("indexing_scheme") + text("healpix_order");
  const auto level =
      parse_integer(text("refinement_level").empty() ? text("level") : text("refinement_level"));
  const Index side = parse_integer(text("healpix_nside"))
                         .value_or(level && *level >= 0 && *level < 32 ? Index{1} << *level : 0);
  const bool is_known = order.starts_with("nest") || order.starts_with("ring");
  return {is_known && side > 0 && side <= kLongestSide ? side : 0, order.starts_with("nest")};
}

}  // namespace

Index healpix_side(Index cells) {
  const Index side = std::llround(std::sqrt(static_cast<double>(cells) / 12));
  return 12 * side * side == cells ? side : 0;
}

std::vector<MeshDescription> healpix_meshes(Dataset& dataset, StatedMesh stated) {
  std::map<std::string, Healpix> by_axis;
  Healpix of_file;
  for (const FieldPtr& field : all_fields(dataset)) {
    if (field->grid().rank() == 0 && of_file.side == 0)
      of_file = stated_by(field->info().attributes);
  }
  for (const FieldPtr& field : dataset.variables) {
    const std::vector<AxisPtr>& axes = field->grid().axes;
    const auto last = std::find_if(axes.rbegin(), axes.rend(), [](const AxisPtr& own) {
      return own->role == Role::other || (own->role == Role::x && own->units.empty());
    });
    if (last == axes.rend() || field->grid().find(Role::y)) continue;
    const Axis& axis = **last;
    Healpix own = stated_by(axis.attributes);
    const bool names_mapping = !attribute(field->info().attributes, "grid_mapping").empty();
    if (own.side == 0 && (names_mapping || healpix_side(axis.size) == of_file.side)) own = of_file;
    if (stated != StatedMesh::none)
      own = {own.side > 0 ? own.side : healpix_side(axis.size),
             stated == StatedMesh::healpix_nested};
    if (own.side > 0) by_axis[axis.name] = own;
  }
  if (stated != StatedMesh::none && by_axis.empty())
    throw UsageError("No variable can be HEALPix: none has an axis of 12 × nside² cells.");
  std::vector<MeshDescription> meshes;
  for (const auto& [axis, grid] : by_axis)
    meshes.push_back(healpix_mesh(dataset, dataset.find_axis(axis), grid));
  return meshes;
}

}  // namespace sounder::mesh
