#include "core/geo/regrid/sampler.h"

#include "core/geo/projected_plane.h"
#include "core/geo/regrid/knots.h"
#include "core/geo/regrid/outlines.h"

namespace sounder {
namespace {

/// Interpolates along two axes.
class AxesSampler {
 public:
  AxesSampler(const Axis& x, const Axis& y, RegridMethod method)
      : nx_(x.size), method_(method), columns_(Knots::of(x, method)), rows_(Knots::of(y, method)) {}

  void add_target(double x, double y, SparseWeights& weights) const {
    const Knots::Pair column = columns_.find(x, method_);
    const Knots::Pair row = rows_.find(y, method_);
    for (const std::size_t j : {0, 1}) {
      for (const std::size_t i : {0, 1}) {
        const double weight = row.weights[j] * column.weights[i];
        if (weight > 0) weights.add(row.indices[j] * nx_ + column.indices[i], weight);
      }
    }
    weights.end_target();
  }

 private:
  Index nx_;
  RegridMethod method_;
  Knots columns_;
  Knots rows_;
};

}  // namespace

Sampler sampler_of(const Ground& ground, RegridMethod method) {
  if (ground.is_mesh()) return mesh_sampler(ground, method);
  if (ground.meridians()) {
    return [axes = AxesSampler(*ground.meridians(), *ground.parallels(), method)](
               std::span<const LonLat> places) {
      SparseWeights weights;
      for (const LonLat at : places) axes.add_target(at.longitude, at.latitude, weights);
      return weights;
    };
  }
  if (!is_projected(ground) || ground.period() > 0) return curved_sampler(ground, method);
  const ProjectedPlane plane(ground.plane(), *ground.projection());
  return [plane, axes = AxesSampler(plane.x(), plane.y(), method)](std::span<const LonLat> places) {
    SparseWeights weights;
    for (const Point at : plane.coordinates(places)) axes.add_target(at.x, at.y, weights);
    return weights;
  };
}

}  // namespace sounder
