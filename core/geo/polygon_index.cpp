#include "core/geo/polygon_index.h"

namespace sounder {

void PolygonIndex::add(const std::vector<Polyline>& rings, double shift) {
  for (const Polyline& ring : rings) {
    for (std::size_t n = 1; n < ring.size(); ++n) {
      const Edge edge{
          {ring[n - 1].x + shift, ring[n - 1].y}, {ring[n].x + shift, ring[n].y}, polygons_};
      extent_.include(edge.to);
      if (edge.from.y != edge.to.y) edges_.push_back(edge);
    }
  }
  ++polygons_;
}

void PolygonIndex::finish() {
  if (edges_.empty()) return;
  double climbed = 0;
  for (const Edge& edge : edges_) climbed += std::abs(edge.to.y - edge.from.y);
  // The number of bands is chosen so that an edge lies in three of them on average.
  const double count = 2 * static_cast<double>(edges_.size()) * (extent_.y1 - extent_.y0) / climbed;
  bands_.resize(static_cast<std::size_t>(std::clamp(count, 1.0, 1e5)));
  for (const Edge& edge : edges_) {
    const auto [low, high] = std::minmax(edge.from.y, edge.to.y);
    for (Index band = band_of(low); band <= band_of(high); ++band) bands_[band].push_back(edge);
  }
  edges_ = std::vector<Edge>();
}

Index PolygonIndex::band_of(double y) const {
  const double share = (y - extent_.y0) / (extent_.y1 - extent_.y0);
  return std::min(static_cast<Index>(share * static_cast<double>(bands_.size())),
                  std::ssize(bands_) - 1);
}

bool PolygonIndex::holds(Point at) const {
  if (bands_.empty() || !extent_.holds(at)) return false;
  int polygon = -1;
  bool odd = false;
  for (const auto& [a, b, own] : bands_[band_of(at.y)]) {
    if (own != polygon && odd) break;
    polygon = own;
    if ((a.y > at.y) != (b.y > at.y)) odd ^= at.x < (b.x - a.x) * (at.y - a.y) / (b.y - a.y) + a.x;
  }
  return odd;
}

}  // namespace sounder
