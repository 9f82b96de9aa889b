// k-means. A sample of the pixels finds a good start, and a few passes over all settle it.

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <numeric>
#include <random>

#include "core/base/error.h"
#include "core/spectral/classes.h"
#include "core/spectral/definition.h"
#include "core/spectral/sample.h"
#include "core/spectral/unmixer.h"

namespace sounder::spectral {
namespace {

double squared_distance(std::span<const double> a, std::span<const double> b) {
  double sum = 0;
  for (std::size_t d = 0; d < a.size(); ++d) sum += (a[d] - b[d]) * (a[d] - b[d]);
  return sum;
}

/// Draws each seed with a probability in proportion to its squared distance from the earlier seeds
/// (k-means++).
Matrix seeds_among(const Matrix& points, int count, std::mt19937_64& random) {
  Matrix seeds(count, points.columns());
  std::vector<double> distances(points.rows(), 1);
  for (int k = 0; k < count; ++k) {
    double rest = std::reduce(distances.begin(), distances.end());
    if (rest == 0) throw UsageError(fmt::format("the pixels have only {} different spectra", k));
    rest *= static_cast<double>(random() >> 11) * 0x1p-53;
    int chosen = 0;
    while (chosen + 1 < points.rows() && rest >= distances[chosen]) rest -= distances[chosen++];
    std::ranges::copy(points[chosen], seeds[k].begin());
    for (int n = 0; n < points.rows(); ++n) {
      const double own = squared_distance(points[n], seeds[k]);
      distances[n] = k == 0 ? own : std::min(distances[n], own);
    }
  }
  return seeds;
}

/// One of Lloyd's rounds. Gives the sum of the squared distances before it.
double move_to_means(const Matrix& points, Matrix& means) {
  std::vector<std::pair<double, int>> nearest(points.rows(), {INFINITY, 0});
  tbb::parallel_for(0, points.rows(), [&](int n) {
    for (int k = 0; k < means.rows(); ++k)
      nearest[n] = std::min(nearest[n], {squared_distance(points[n], means[k]), k});
  });
  std::vector<int> sizes(means.rows());
  double total = 0;
  for (int n = 0; n < points.rows(); ++n) {
    const auto [distance, k] = nearest[n];
    total += distance;
    ++sizes[k];
    for (int d = 0; d < points.columns(); ++d)
      means(k, d) += (points(n, d) - means(k, d)) / sizes[k];
  }
  return total;
}

Task<Matrix> best_start(Session& session, Matrix points, int count) {
  constexpr int kStarts = 6;
  constexpr int kMostRounds = 100;
  std::mt19937_64 random(count);
  Matrix best;
  double least = INFINITY;
  for (int start = 0; start < kStarts; ++start) {
    Matrix means = seeds_among(points, count, random);
    double total = INFINITY;
    for (int round = 0; round < kMostRounds; ++round) {
      const double before = std::exchange(total, move_to_means(points, means));
      if (total >= before * (1 - 1e-5)) break;
      co_await session.pause();
    }
    if (total < least) best = means;
    least = std::min(least, total);
  }
  co_return best;
}

/// For each mean, the sums of each band over the pixels that lie nearest to it.
Task<std::vector<kernel::BandSums>> sum_nearest(const Strips& strips, const Matrix& means) {
  Backend& backend = strips.session().backend();
  std::vector<double> squares(means.rows());
  for (int k = 0; k < means.rows(); ++k) squares[k] = dot(means[k], means[k]);
  const BufferPtr there = backend.upload(Element::f64, means.rows(), squares.data());
  Projector project(strips, means);
  std::vector<kernel::BandSums> sums(means.values().size());
  const Strips::Visit add = [&](const kernel::Strip& strip, Index /*first*/) {
    const BufferPtr best = backend.allocate(Element::f32, Index{2} * strip.pixels);
    // Numbered from -1, the classes count from 0.
    strips.kernels().run(kernel::ScorePixels{project(strip),
                                             Classifier::kmeans,
                                             data_of<double>(there),
                                             strip.band_count,
                                             -1,
                                             false,
                                             {data_of<float>(best), kernel::U64(strip.pixels)}},
                         {0, strip.pixels});
    const auto own = strips.kernels().sum_classes(strip, data_of<float>(best), means.rows());
    for (std::size_t i = 0; i < own.size(); ++i) sums[i].merge(own[i]);
  };
  co_await strips.for_each(add);
  co_return sums;
}

}  // namespace

Task<std::vector<Endmember>> find_clusters(Session& session, Cube cube, int count) {
  constexpr Index kSamples = 8000;
  constexpr int kMostPasses = 20;
  if (count < 2 || count > kMostEndmembers)
    throw UsageError(fmt::format("k-means takes 2 to {} classes, not {}", kMostEndmembers, count));
  Strips strips = co_await Strips::open(session, cube);
  const auto statistics = co_await statistics_of(session, cube);
  const auto components = co_await components_of(session, cube, Transform::pca);
  const int dimensions =
      std::min({kMostEndmembers, components->vectors.rows() + 1, strips.band_count()});
  const Matrix basis = signal_basis(dimensions, *statistics, *components);
  Matrix points = co_await sample_pixels(strips, basis, statistics->pixels, kSamples);
  Matrix means = co_await best_start(session, std::move(points), count);
  means = means * basis;
  std::vector<Endmember> clusters(count);
  for (int pass = 0; pass < kMostPasses; ++pass) {
    strips.progress = {1.0 * pass / kMostPasses, (pass + 1.0) / kMostPasses};
    const std::vector<kernel::BandSums> sums = co_await sum_nearest(strips, means);
    const Matrix before = means;
    for (std::size_t i = 0; i < sums.size(); ++i) {
      if (sums[i].count > 0) means.values()[i] = sums[i].sum / sums[i].count;
      clusters[i / strips.band_count()].pixels = static_cast<Index>(sums[i].count);
    }
    if (squared_distance(before.values(), means.values()) < 1e-6 * statistics->covariance.trace())
      break;
  }
  for (int k = 0; k < count; ++k) clusters[k].values = strips.on_axis(means[k]);
  std::ranges::stable_sort(clusters, std::greater(), &Endmember::pixels);
  for (int k = 0; k < count; ++k) {
    clusters[k].name = fmt::format("Cluster {}", k + 1);
    clusters[k].color = spectrum_color(k);
  }
  co_return clusters;
}

}  // namespace sounder::spectral
