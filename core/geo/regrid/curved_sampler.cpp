#include "core/geo/cell_tree.h"
#include "core/geo/regrid/outlines.h"
#include "core/geo/regrid/sampler.h"

namespace sounder {
namespace {

/// A place within this share of a cell from a line of centres lies on it.
constexpr double kOnLine = 1e-4;

/// Where the origin lies between four points, x fastest, as shares along x and y; or missing.
Point bilinear_shares(const std::array<Point, 4>& at) {
  const auto& [a, b, c, d] = at;
  const Point along{b.x - a.x, b.y - a.y};
  const Point up{c.x - a.x, c.y - a.y};
  const Point twist{d.x - c.x - along.x, d.y - c.y - along.y};
  Point share{0.25, 0.25};
  for (int step = 0; step < 20; ++step) {
    const Point by_x{along.x + share.y * twist.x, along.y + share.y * twist.y};
    const Point by_y{up.x + share.x * twist.x, up.y + share.x * twist.y};
    const Point miss{a.x + share.x * by_x.x + share.y * up.x,
                     a.y + share.x * by_x.y + share.y * up.y};
    const double determinant = by_x.x * by_y.y - by_x.y * by_y.x;
    const Point change{(miss.x * by_y.y - miss.y * by_y.x) / determinant,
                       (by_x.x * miss.y - by_x.y * miss.x) / determinant};
    share = {share.x - change.x, share.y - change.y};
    if (std::abs(change.x) + std::abs(change.y) < 1e-9) return share;
  }
  return {NAN, NAN};
}

Corners corners_counted_once(const Ground& ground) {
  Corners corners = cell_corners(*ground.longitude(), *ground.latitude(), ground.plane());
  const std::vector<double> counted = cells_counted_once(ground);
  for (std::size_t n = 0; n < counted.size(); ++n) {
    if (counted[n] == 0) corners.placed[n] = 0;
  }
  return corners;
}

class CurvedSampler {
 public:
  CurvedSampler(const Ground& ground, RegridMethod method)
      : nx_(ground.nx()),
        ny_(ground.ny()),
        method_(method),
        tree_(corners_counted_once(ground)),
        east_(read_broadcast(*ground.longitude(), ground.plane(), ground.plane().whole())),
        north_(read_broadcast(*ground.latitude(), ground.plane(), ground.plane().whole())) {}

  SparseWeights weights_at(std::span<const LonLat> places) const {
    SparseWeights weights;
    CellTree::Cursor cursor;
    for (const LonLat place : places) {
      const Vector point = to_vector(place);
      const Index cell = point.is_missing() ? -1 : tree_.find(point, cursor);
      if (cell >= 0 && method_ == RegridMethod::nearest) {
        weights.add(nearest(cell, point), 1);
      } else if (cell >= 0) {
        add_bilinear(cell, place, weights);
      }
      weights.end_target();
    }
    return weights;
  }

 private:
  Vector centre(Index cell) const { return to_vector({east_[cell], north_[cell]}); }

  /// The cell that lies beside another, across a seam or a fold too; or -1.
  Index beside(Index cell, int di, int dj) const {
    const Index i = cell % nx_;
    const Index j = cell / nx_;
    const bool inside = i + di >= 0 && i + di < nx_ && j + dj >= 0 && j + dj < ny_;
    if (inside && tree_.corners().placed[cell + dj * nx_ + di] != 0) return cell + dj * nx_ + di;
    // The cell's mirror image in that side or corner.
    const auto [a, b, c, d] = tree_.corners().of_cell(i, j);
    const double u = (1 + di) / 2.0;
    const double v = (1 + dj) / 2.0;
    const Vector rim = normalised((1 - v) * ((1 - u) * a + u * b) + v * ((1 - u) * d + u * c));
    CellTree::Cursor cursor;
    return tree_.find(normalised(2 * rim - centre(cell)), cursor);
  }

  Index nearest(Index cell, const Vector& point) const {
    Index best = cell;
    double least = length(centre(cell) - point);
    for (int n = 0; n < 9; ++n) {
      const Index other = n == 4 ? -1 : beside(cell, n % 3 - 1, n / 3 - 1);
      const double apart = other < 0 ? INFINITY : length(centre(other) - point);
      if (apart < least) std::tie(best, least) = std::pair(other, apart);
    }
    return best;
  }

  /// A centre as seen from `place`: in degrees, or near a pole on the plane that touches there.
  Point seen_from(LonLat place, Index cell) const {
    if (std::abs(place.latitude) < 80)
      return {std::remainder(east_[cell] - place.longitude, 360), north_[cell] - place.latitude};
    const Vector up = to_vector(place);
    const Vector east = to_vector({wrap_longitude(place.longitude, 0) + 90, 0});
    const Vector at = centre(cell);
    return {dot(at, east) / dot(at, up), dot(at, cross(up, east)) / dot(at, up)};
  }

  /// The cell's centre is a corner of four quadrilaterals, one of which holds the place.
  void add_bilinear(Index cell, LonLat place, SparseWeights& weights) const {
    bool surrounded = true;
    for (int n = 0; n < 4; ++n) {
      const int di = n % 2 == 0 ? 1 : -1;
      const int dj = n < 2 ? 1 : -1;
      const std::array cells{cell, beside(cell, di, 0), beside(cell, 0, dj), beside(cell, di, dj)};
      if (std::ranges::min(cells) < 0) {
        surrounded = false;
        continue;
      }
      Point share = bilinear_shares({seen_from(place, cells[0]), seen_from(place, cells[1]),
                                     seen_from(place, cells[2]), seen_from(place, cells[3])});
      if (!(std::abs(share.x - 0.5) < 0.5 + kOnLine && std::abs(share.y - 0.5) < 0.5 + kOnLine))
        continue;
      for (double* own : {&share.x, &share.y})
        *own = *own < kOnLine ? 0 : *own > 1 - kOnLine ? 1 : *own;
      for (int k = 0; k < 4; ++k) {
        const double weight =
            (k % 2 == 0 ? 1 - share.x : share.x) * (k < 2 ? 1 - share.y : share.y);
        if (weight > 0) weights.add(cells[k], weight);
      }
      return;
    }
    // Round a pole of the grid the centres make no quadrilateral.
    if (surrounded) weights.add(cell, 1);
  }

  Index nx_;
  Index ny_;
  RegridMethod method_;
  CellTree tree_;
  std::vector<double> east_;
  std::vector<double> north_;
};

}  // namespace

Sampler curved_sampler(const Ground& ground, RegridMethod method) {
  return [own = std::make_shared<CurvedSampler>(ground, method)](std::span<const LonLat> places) {
    return own->weights_at(places);
  };
}

}  // namespace sounder
