#include "core/spectral/simplex.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <random>

namespace sounder::spectral {
namespace {

/// A height below this share of a cloud's size is the rounding of floats.
constexpr double kFlat = 1e-6;

/// The points of one piece of work, whose sums stay in the L1 cache.
constexpr Index kPiecePoints = 2048;

/// Writes a number for each point of a piece.
using PointMeasure = std::function<void(Range, double*)>;

/// Each point's product with `weights`, which may leave out the last dimensions, plus `offset`.
PointMeasure along(const Cloud& cloud, std::span<const double> weights, double offset) {
  return [&cloud, weights, offset](Range points, double* sums) {
    std::fill_n(sums, points.count, offset);
    for (int d = 0; d < std::ssize(weights); ++d) {
      const float* own = cloud.plane(d) + points.begin;
      const double weight = weights[d];
      for (Index i = 0; i < points.count; ++i) sums[i] += weight * own[i];
    }
  };
}

/// Each point's squared distance from `origin`, in as many dimensions as that has.
PointMeasure squared_distance(const Cloud& cloud, std::span<const double> origin) {
  return [&cloud, origin](Range points, double* squares) {
    std::fill_n(squares, points.count, 0);
    for (int d = 0; d < std::ssize(origin); ++d) {
      const float* own = cloud.plane(d) + points.begin;
      const double from = origin[d];
      for (Index i = 0; i < points.count; ++i) squares[i] += (own[i] - from) * (own[i] - from);
    }
  };
}

struct Farthest {
  Index point = 0;
  double magnitude = -1;
};

/// Where a measure's magnitude is largest, the first among equals; at 0 if all are missing.
Task<Farthest> farthest(const PixelWalk& walk, Index count, PointMeasure measure) {
  Farthest best;
  const PixelWalk::Work search = [&](Range part) {
    std::vector<Farthest> found((part.count + kPiecePoints - 1) / kPiecePoints);
    tbb::parallel_for(Index{0}, std::ssize(found), [&](Index n) {
      const Index first = part.begin + n * kPiecePoints;
      const Range piece{first, std::min(kPiecePoints, part.end() - first)};
      std::array<double, kPiecePoints> values;
      measure(piece, values.data());
      Farthest own;
      for (Index i = 0; i < piece.count; ++i) {
        if (std::abs(values[i]) > own.magnitude) own = {first + i, std::abs(values[i])};
      }
      found[n] = own;
    });
    for (const Farthest& own : found) {
      if (own.magnitude > best.magnitude) best = own;
    }
  };
  co_await walk.through(count, search);
  co_return best;
}

/// Starts at an outlying point, and adds the one farthest from the span of those before.
Task<std::vector<Index>> grow_simplex(Session& session, const Cloud& cloud) {
  const int dimensions = cloud.dimensions - 1;
  const PixelArray<double> heights(cloud.size, cloud.keeping);
  const PixelWalk walk(session, cloud.values, heights);
  std::vector<double> origin(dimensions);
  const PointMeasure distance = squared_distance(cloud, origin);
  const Farthest outlier = co_await farthest(walk, cloud.size, distance);
  cloud.get(outlier.point, origin);
  const Farthest start = co_await farthest(walk, cloud.size, distance);
  std::vector<Index> corners{start.point};
  const double size = std::sqrt(dot(origin, origin));
  cloud.get(corners[0], origin);
  Matrix edges(dimensions, dimensions);
  for (int k = 0; k < dimensions; ++k) {
    // Squared, above the span of the edges so far.
    const PointMeasure height = [&](Range points, double* out) {
      double* kept = heights.data() + points.begin;
      if (k == 0) {
        distance(points, out);
      } else {
        along(cloud, edges[k - 1], -dot(edges[k - 1], origin))(points, out);
        for (Index i = 0; i < points.count; ++i) out[i] = kept[i] - out[i] * out[i];
      }
      std::copy_n(out, points.count, kept);
    };
    const Farthest next = co_await farthest(walk, cloud.size, height);
    cloud.get(next.point, edges[k]);
    for (int d = 0; d < dimensions; ++d) edges(k, d) -= origin[d];
    if (!(orthonormalise(edges[k], edges, k) > kFlat * size)) break;
    corners.push_back(next.point);
  }
  co_return corners;
}

/// The points as vertex component analysis sees them: on one plane.
Task<Cloud> flattened(Session& session, const Cloud& cloud, std::vector<double> mean,
                      bool projective) {
  const int count = cloud.dimensions;
  Cloud flat(count, cloud.size, cloud.keeping);
  const PixelWalk walk(session, cloud.values, flat.values);
  Farthest outlier;
  if (!projective) {
    mean.pop_back();
    const PointMeasure distance = squared_distance(cloud, mean);
    outlier = co_await farthest(walk, cloud.size, distance);
  }
  const PixelWalk::Work fill = [&](Range part) {
    std::vector<double> brightness(part.count);
    if (projective) along(cloud, mean, 0)(part, brightness.data());
    for (int d = 0; d < count; ++d) {
      const float* in = cloud.plane(d) + part.begin;
      float* out = flat.plane(d) + part.begin;
      for (Index i = 0; i < part.count; ++i) {
        out[i] = static_cast<float>(projective ? (brightness[i] > 0 ? in[i] / brightness[i] : NAN)
                                    : d == count - 1 ? std::sqrt(outlier.magnitude)
                                                     : in[i] - mean[d]);
      }
    }
  };
  co_await walk.through(cloud.size, fill);
  co_return flat;
}

}  // namespace

void Cloud::get(Index point, std::span<double> out) const {
  for (int d = 0; d < std::ssize(out); ++d) out[d] = plane(d)[point];
}

Task<std::vector<Index>> largest_simplex(Session& session, const Cloud& cloud) {
  const int count = cloud.dimensions;
  std::vector<Index> corners = co_await grow_simplex(session, cloud);
  if (std::ssize(corners) < count) co_return corners;
  const PixelWalk walk(session, cloud.values);
  // Putting a point in a corner's place multiplies the volume by its barycentric coordinate.
  for (int k = 0, unchanged = 0, tries = 0; unchanged < count && tries < 50 * count; ++tries) {
    Matrix simplex(count, count);
    for (int c = 0; c < count; ++c) {
      cloud.get(corners[c], simplex[c]);
      cloud.values.rest();
      simplex(c, count - 1) = 1;
    }
    const Matrix coordinates = simplex.transposed().inverse();
    const PointMeasure gain =
        along(cloud, coordinates[k].first(count - 1), coordinates(k, count - 1));
    const Farthest best = co_await farthest(walk, cloud.size, gain);
    ++unchanged;
    if (best.magnitude > 1 + 1e-6) {
      corners[k] = best.point;
      unchanged = 1;
    }
    k = (k + 1) % count;
  }
  co_return corners;
}

Task<std::vector<Index>> vertex_components(Session& session, const Cloud& cloud,
                                           std::vector<double> mean, bool projective) {
  const int count = cloud.dimensions;
  const Cloud flat = co_await flattened(session, cloud, mean, projective);
  const PixelWalk walk(session, flat.values);
  std::mt19937 random;  // with its default seed, since every run should give the same endmembers
  std::normal_distribution<double> normal;
  Matrix found(count, count);
  found(0, count - 1) = 1;
  std::vector<Index> corners;
  for (int k = 0; k < count; ++k) {
    std::vector<double> direction(count);
    for (double& value : direction) value = normal(random);
    orthonormalise(direction, found, std::max(k, 1));
    const PointMeasure reach = along(flat, direction, 0);
    const Farthest next = co_await farthest(walk, flat.size, reach);
    flat.get(next.point, found[k]);
    const double size = std::sqrt(dot(found[k], found[k]));
    if (!(orthonormalise(found[k], found, k) > kFlat * size)) break;
    corners.push_back(next.point);
  }
  co_return corners;
}

}  // namespace sounder::spectral
