// Sutherland and Hodgman's clipping, by the planes of great circles.

#include "core/geo/mesh/mesh_cells.h"
#include "core/geo/regrid/overlaps.h"

namespace sounder {
namespace {

/// A polygon's area in steradians, positive for corners that run anticlockwise.
double area_within(std::span<const Vector> corners) {
  double sum = 0;
  for (std::size_t n = 2; n < corners.size(); ++n)
    sum += triangle_area(corners[0], corners[n - 1], corners[n]);
  return sum;
}

/// The polygon that clips, as convex parts whose overlaps add up, each with its sign.
class Clipper {
 public:
  explicit Clipper(std::span<const Vector> corners) : area_(area_within(corners)) {
    add_part(corners, area_);
    const auto is_inside = [&](const Vector& normal) {
      return std::ranges::all_of(corners,
                                 [&](const Vector& at) { return dot(normal, at) > -1e-14; });
    };
    if (std::ranges::all_of(parts_[0].normals, is_inside)) return;
    parts_.clear();
    for (std::size_t n = 2; n < corners.size(); ++n) {
      const std::array triangle{corners[0], corners[n - 1], corners[n]};
      if (const double own = area_within(triangle); own != 0) add_part(triangle, own);
    }
  }

  double area() const { return std::abs(area_); }

  /// The area shared with `other`, which is positive if the corners of `other` run anticlockwise.
  double overlap(std::span<const Vector> other) {
    double sum = 0;
    for (const Part& part : parts_) {
      kept_.assign(other.begin(), other.end());
      for (std::size_t n = 0; n < part.normals.size() && !kept_.empty(); ++n) clip(part.normals[n]);
      sum += part.sign * area_within(kept_);
    }
    return sum;
  }

 private:
  struct Part {
    double sign;
    /// The normals of the part's sides, pointing inwards.
    std::vector<Vector> normals;
  };

  void add_part(std::span<const Vector> corners, double area) {
    Part& part = parts_.emplace_back(Part{area * area_ < 0 ? -1.0 : 1.0, {}});
    for (std::size_t n = 0; n < corners.size(); ++n) {
      const Vector side = corners[(n + 1) % corners.size()] - corners[n];
      // Two corners at a pole differ only by rounding, and their side has no direction.
      if (dot(side, side) < 1e-24) continue;
      part.normals.push_back((area < 0 ? -1 : 1) * normalised(cross(corners[n], side)));
    }
  }

  void clip(const Vector& normal) {
    next_.clear();
    const Vector* before = &kept_.back();
    double was = dot(normal, *before);
    for (const Vector& corner : kept_) {
      const double is = dot(normal, corner);
      if (was * is < 0)
        next_.push_back(normalised(*before + was / (was - is) * (corner - *before)));
      if (is >= 0) next_.push_back(corner);
      before = &corner;
      was = is;
    }
    kept_.swap(next_);
  }

  double area_;
  std::vector<Part> parts_;
  std::vector<Vector> kept_;
  std::vector<Vector> next_;
};

std::vector<SphereBox> bounds_of(const Polygons& polygons) {
  std::vector<SphereBox> all;
  for (Index n = 0; n < polygons.size(); ++n) all.push_back(SphereBox::round(polygons.of_cell(n)));
  return all;
}

}  // namespace

PolygonOverlaps::PolygonOverlaps(const Outlines& outlines, double rounding)
    : nx_(outlines.ground().nx()),
      rounding_(rounding),
      cells_(outlines.read(outlines.ground().plane().whole())),
      bounds_(bounds_of(cells_)),
      mesh_(outlines.ground().mesh_cells()),
      tree_(mesh_ ? std::ssize(mesh_->order()) : nx_, mesh_ ? 1 : outlines.ground().ny(),
            [&](Index i, Index j) { return bounds_[cell_at(i, j)]; }) {}

Index PolygonOverlaps::cell_at(Index i, Index j) const {
  return mesh_ ? mesh_->order()[i] : j * nx_ + i;
}

SparseWeights PolygonOverlaps::of(const Polygons& polygons) const {
  SparseWeights weights;
  for (Index n = 0; n < polygons.size(); ++n) {
    const SphereBox box = SphereBox::round(polygons.of_cell(n));
    std::optional<Clipper> clipper;
    tree_.find(box, [&](Index i, Index j) {
      const Index cell = cell_at(i, j);
      if (!bounds_[cell].meets(box)) return false;
      if (!clipper) clipper.emplace(polygons.of_cell(n));
      const double shared = clipper->area() > 0 ? clipper->overlap(cells_.of_cell(cell)) : 0;
      if (shared == 0) return false;
      const double area = area_within(cells_.of_cell(cell));
      const double overlap = area < 0 ? -shared : shared;
      if (!is_sliver(overlap, std::min(std::abs(area), clipper->area()), rounding_))
        weights.add(cell, overlap);
      return false;
    });
    weights.end_target();
  }
  return weights;
}

}  // namespace sounder
