#include "core/io/combine/mosaic.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "core/io/combine/pixel_lattice.h"
#include "core/io/time/time_axis.h"

namespace sounder::io {
namespace {

/// A grid may be this many times as large as its images together.
constexpr double kEmptiest = 64;

struct Image {
  const Dataset* part;
  PixelLattice lattice;
  /// The image's date, in days since 1970.
  std::optional<double> day;
};

std::optional<Image> image_of(const Dataset& part) {
  const auto is_placed = [](const AxisPtr& axis) { return axis->role <= Role::y; };
  if (part.variables.empty() || std::ranges::count_if(part.axes, is_placed) != 2)
    return std::nullopt;
  const Grid plane = Grid{part.axes}.horizontal();
  const auto ends_in_plane = [&](const FieldPtr& field) {
    const std::vector<AxisPtr>& axes = field->grid().axes;
    return axes.size() >= 2 && std::equal(axes.end() - 2, axes.end(), plane.axes.begin());
  };
  const MapPlacement* map = part.variables[0]->info().geometry.projection.get();
  if (plane.rank() != 2 || !std::ranges::all_of(part.variables, ends_in_plane) || map == nullptr ||
      map->transform != MapPlacement().transform)
    return std::nullopt;
  const auto y = stated_spacing(*plane.axes[0]);
  const auto x = stated_spacing(*plane.axes[1]);
  if (!x || !y) return std::nullopt;
  Image image{&part,
              {map->crs,
               {x->first, x->second, plane.axes[1]->size},
               {y->first, y->second, plane.axes[0]->size}}};
  for (const std::string_view text : {attribute(part.attributes, "acquisition time"),
                                      attribute(part.attributes, "time_coverage_start")}) {
    if (!image.day) image.day = find_date(text);
  }
  if (!image.day) image.day = find_date(std::filesystem::path(part.paths[0]).stem().string());
  if (image.day) image.day = std::floor(*image.day / kSecondsPerDay);
  return image;
}

bool share_pixels(const PixelLattice& a, const PixelLattice& b) {
  const auto agree = [](const PixelLattice::Side& own, const PixelLattice::Side& other) {
    const double start = own.pixels_to(other.start);
    const double length = own.pixels_to(other.end()) - start;
    return std::abs(start - std::round(start)) < 0.01 &&
           std::abs(length - static_cast<double>(other.size)) < 0.01;
  };
  return a.crs == b.crs && agree(a.x, b.x) && agree(a.y, b.y);
}

bool have_same_variables(const Dataset& a, const Dataset& b) {
  const auto same_axis = [](const AxisPtr& own, const AxisPtr& other) {
    return own->name == other->name &&
           (own->role <= Role::y || (is_same(*own, *other) && own->labels == other->labels));
  };
  return std::ranges::equal(
      a.variables, b.variables, [&](const FieldPtr& own, const FieldPtr& other) {
        return own->name() == other->name() && own->info().units == other->info().units &&
               std::ranges::equal(own->grid().axes, other->grid().axes, same_axis);
      });
}

/// Groups the images by day. Empty if two of one day cover much the same area, since those are
/// bands or runs, and not tiles.
std::vector<std::vector<Image>> by_day(const std::vector<Image>& images) {
  std::vector<std::vector<Image>> groups;
  for (const Image& image : images) {
    const auto group = std::ranges::find_if(groups, [&](const std::vector<Image>& own) {
      return own[0].day == image.day && have_same_variables(*own[0].part, *image.part);
    });
    if (group == groups.end()) {
      groups.push_back({image});
      continue;
    }
    for (const Image& other : *group) {
      if (2 * image.lattice.shared_area(other.lattice) >
          std::min(image.lattice.area(), other.lattice.area()))
        return {};
    }
    group->push_back(image);
  }
  return groups;
}

Dataset joined_tiles(const std::vector<Image>& tiles, const PixelLattice& lattice) {
  const Dataset& first = *tiles[0].part;
  Dataset whole = first;
  std::erase_if(whole.axes, [](const AxisPtr& axis) { return axis->role <= Role::y; });
  std::erase_if(whole.auxiliary, [](const FieldPtr& own) {
    return own->grid().find(Role::x) || own->grid().find(Role::y);
  });
  const ImagePlane plane = lattice.add_to(whole);
  for (std::size_t n = 0; n < first.variables.size(); ++n) {
    FieldInfo info = first.variables[n]->info();
    info.grid.axes.end()[-2] = plane.y;
    info.grid.axes.back() = plane.x;
    info.geometry = plane.geometry;
    std::vector<Tile> own;
    for (const Image& tile : tiles) own.push_back({tile.part->variables[n], tile.lattice});
    whole.variables[n] = mosaic_field(std::move(info), lattice, std::move(own));
    if (first.cube == first.variables[n]) whole.cube = whole.variables[n];
  }
  return whole;
}

}  // namespace

void make_mosaics(std::vector<Dataset>& parts, Notices& notices) {
  std::vector<Image> images;
  for (const Dataset& part : parts) {
    const std::optional<Image> image = image_of(part);
    if (!image || (!images.empty() && !share_pixels(images[0].lattice, image->lattice))) return;
    images.push_back(*image);
  }
  // Sorted by path, so that the order in which files were named doesn't decide which tile wins an
  // overlap.
  std::ranges::sort(images, {}, [](const Image& own) { return own.part->paths[0]; });
  PixelLattice all = images[0].lattice;
  double area = 0;
  for (const Image& image : images) {
    all = all.covering(image.lattice);
    area += image.lattice.area();
  }
  const auto is_whole = [&](const Image& own) {
    return own.lattice.x.size == all.x.size && own.lattice.y.size == all.y.size;
  };
  if (std::ranges::all_of(images, is_whole) || all.area() > kEmptiest * area) return;
  std::vector<Dataset> joined;
  for (const std::vector<Image>& tiles : by_day(images)) joined.push_back(joined_tiles(tiles, all));
  if (joined.empty()) return;
  notices.push_back(fmt::format(
      "The files cover different parts of one grid, of {} × {} pixels.{}", all.x.size, all.y.size,
      joined.size() < parts.size() ? " Where tiles overlap, the first by name counts." : ""));
  parts = std::move(joined);
}

}  // namespace sounder::io
