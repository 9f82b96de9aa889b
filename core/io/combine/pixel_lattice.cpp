#include "core/io/combine/pixel_lattice.h"

#include <algorithm>
#include <cmath>

#include "core/data/overview.h"
#include "core/io/fields.h"

namespace sounder::io {
namespace {

using Side = PixelLattice::Side;

/// For each pixel of `wanted`, the one of `from` that holds its middle, or -1.
std::vector<Index> pixels_under(const Side& from, const Side& to, Range wanted) {
  std::vector<Index> found;
  for (Index n = wanted.begin; n < wanted.end(); ++n) {
    const double at =
        std::floor(from.pixels_to(to.start + to.step * (static_cast<double>(n) + 0.5)));
    found.push_back(at >= 0 && at < static_cast<double>(from.size) ? static_cast<Index>(at) : -1);
  }
  return found;
}

/// The range from the least to the greatest of `pixels`, leaving out -1.
Range hull_of(const std::vector<Index>& pixels) {
  const auto is_there = [](Index own) { return own >= 0; };
  const auto first = std::ranges::find_if(pixels, is_there);
  if (first == pixels.end()) return {};
  const auto [low, high] =
      std::minmax(*first, *std::find_if(pixels.rbegin(), pixels.rend(), is_there));
  return {low, high + 1 - low};
}

class Mosaic final : public Field, public HasOverview {
 public:
  Mosaic(FieldInfo info, PixelLattice lattice, std::vector<Tile> tiles)
      : Field(std::move(info)), lattice_(std::move(lattice)), tiles_(std::move(tiles)) {}

  void read(const Box& box, void* out) const override {
    constexpr Index kPieceCells = 1 << 23;
    with_type(precision(), [&]<class T>(T) {
      T* next = static_cast<T*>(out);
      for (const Box& piece : split_box(box, kPieceCells)) {
        std::fill_n(next, cell_count(piece), NAN);
        for (const Tile& tile : tiles_)
          with_type(tile.field->precision(), [&]<class S>(S) { add<S>(tile, piece, next); });
        next += cell_count(piece);
      }
    });
  }

  /// A mosaic has an overview only if it is a single tile that covers the whole lattice.
  FieldPtr overview() const override {
    const PixelLattice& own = tiles_[0].lattice;
    const bool is_whole = tiles_.size() == 1 && own.shared_area(lattice_) > 0.999 * lattice_.area();
    const FieldPtr small = is_whole ? overview_of(*tiles_[0].field) : nullptr;
    return small ? redescribed(small, overview_info(info(), *small)) : nullptr;
  }

 private:
  template <class S, class T>
  void add(const Tile& tile, const Box& box, T* out) const {
    const std::vector<Index> rows = pixels_under(tile.lattice.y, lattice_.y, box.end()[-2]);
    const std::vector<Index> columns = pixels_under(tile.lattice.x, lattice_.x, box.back());
    Box source = box;
    const Range down = source.end()[-2] = hull_of(rows);
    const Range across = source.back() = hull_of(columns);
    if (cell_count(source) == 0) return;
    std::vector<S> values(cell_count(source));
    tile.field->read(source, values.data());
    for (const S* plane = values.data(); plane != values.data() + values.size();
         plane += down.count * across.count) {
      for (const Index row : rows) {
        for (std::size_t i = 0; row >= 0 && i < columns.size(); ++i) {
          if (columns[i] >= 0 && std::isnan(out[i]))
            out[i] = static_cast<T>(
                plane[(row - down.begin) * across.count + columns[i] - across.begin]);
        }
        out += columns.size();
      }
    }
  }

  PixelLattice lattice_;
  std::vector<Tile> tiles_;
};

}  // namespace

std::optional<PixelLattice> PixelLattice::of(const ImagePlace& place, Index columns, Index rows) {
  const Transform t = place.transform.value_or(Transform{});
  if (!is_usable(t) || t[2] != 0 || t[4] != 0) return std::nullopt;
  return PixelLattice{place.crs, {t[0], t[1], columns}, {t[3], t[5], rows}};
}

PixelLattice PixelLattice::covering(const PixelLattice& other) const {
  const auto grown = [](const Side& own, const Side& more) {
    constexpr double kSlack = 0.01;
    constexpr double kFarthest = 1 << 30;
    const auto [low, high] = std::minmax({own.pixels_to(more.start), own.pixels_to(more.end())});
    const double first = std::clamp(std::floor(low + kSlack), -kFarthest, 0.0);
    const double end =
        std::max(std::min(std::ceil(high - kSlack), kFarthest), static_cast<double>(own.size));
    return Side{own.start + first * own.step, own.step, static_cast<Index>(end - first)};
  };
  return {crs, grown(x, other.x), grown(y, other.y)};
}

double PixelLattice::shared_area(const PixelLattice& other) const {
  const auto shared = [](const Side& a, const Side& b) {
    const auto [low, high] = std::minmax({a.pixels_to(b.start), a.pixels_to(b.end())});
    return std::max(0.0, std::min(high, static_cast<double>(a.size)) - std::max(low, 0.0)) *
           std::abs(a.step);
  };
  return shared(x, other.x) * shared(y, other.y);
}

ImagePlane PixelLattice::add_to(Dataset& dataset) const {
  return add_image_plane(x.size, y.size, {crs, Transform{x.start, x.step, 0, y.start, 0, y.step}},
                         "", dataset);
}

FieldPtr mosaic_field(FieldInfo info, const PixelLattice& lattice, std::vector<Tile> tiles) {
  if (tiles.size() == 1 && tiles[0].lattice.x == lattice.x && tiles[0].lattice.y == lattice.y)
    return redescribed(tiles[0].field, std::move(info));
  for (const Tile& tile : tiles) {
    info.precision = std::max(info.precision, tile.field->precision());
    info.whole = info.whole && tile.field->info().whole;
  }
  return std::make_shared<Mosaic>(std::move(info), lattice, std::move(tiles));
}

}  // namespace sounder::io
