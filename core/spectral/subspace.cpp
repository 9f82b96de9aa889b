#include "core/spectral/subspace.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/error.h"
#include "core/spectral/background.h"

namespace sounder::spectral {
namespace {

/// The time to find eigenvectors grows with the cube of this, and can't be cut short.
constexpr int kMostBands = 2048;
/// A variance below this share of the mean square is the rounding of floats.
constexpr double kRounding = 1e-13;

std::size_t matrix_bytes(const Cube& cube) {
  return cube.bands().count * cube.bands().count * sizeof(double);
}

Task<Statistics> compute_statistics(Session& session, Cube cube, bool differences) {
  const Strips strips = co_await Strips::open(session, cube);
  const int bands = strips.band_count();
  if (bands > kMostBands) {
    throw UsageError(fmt::format("components and endmembers take up to {} good bands, not {}",
                                 kMostBands, bands));
  }
  Matrix sums(bands + 1, bands + 1);
  const Strips::Visit add = [&](const kernel::Strip& strip, Index /*first*/) {
    const std::vector<double> part = strips.kernels().sum_products(strip, differences);
    for (std::size_t i = 0; i < part.size(); ++i) sums.values()[i] += part[i];
  };
  co_await strips.for_each(add);
  const double count = sums(bands, bands);
  if (count == 0) {
    throw UsageError(differences ? "MNF takes the noise from usable pixels that lie side by side, "
                                   "and there are none"
                                 : "there is no usable pixel: all are left out, lack a band, or "
                                   "are zero or negative");
  }
  Statistics statistics{static_cast<Index>(count), std::vector<double>(bands), {bands, bands}};
  for (int i = 0; i < bands; ++i) {
    statistics.mean[i] = sums(bands, i) / count;
    for (int j = 0; j <= i; ++j) {
      statistics.covariance(i, j) = statistics.covariance(j, i) =
          sums(i, j) / count - statistics.mean[i] * statistics.mean[j];
    }
  }
  co_return statistics;
}

/// Only MNF uses the `differences`.
Eigenpairs find_components(const Statistics& signal, const Statistics& differences,
                           Transform transform) {
  Eigenpairs components;
  if (transform == Transform::pca) {
    components = varying(signal.covariance, signal.mean);
  } else {
    Eigenpairs noise = varying(differences.covariance, signal.mean);
    if (noise.values.empty()) return components;
    // A difference holds the noise of two pixels.
    for (int k = 0; k < noise.vectors.rows(); ++k) {
      for (double& weight : noise.vectors[k]) weight /= std::sqrt(noise.values[k] / 2);
    }
    components = eigenpairs(noise.vectors * signal.covariance * noise.vectors.transposed());
    components.vectors = components.vectors * noise.vectors;
  }
  // The sign is arbitrary, but should be the same in every run.
  for (int k = 0; k < components.vectors.rows(); ++k) {
    const std::span<double> weights = components.vectors[k];
    const auto [low, high] = std::minmax_element(weights.begin(), weights.end());
    if (-*low <= *high) continue;
    for (double& weight : weights) weight = -weight;
  }
  return components;
}

Task<Eigenpairs> compute_components(Session& session, Cube cube, Transform transform) {
  const auto signal = co_await statistics_of(session, cube);
  Statistics differences;
  if (transform != Transform::pca) differences = co_await compute_statistics(session, cube, true);
  const auto components = in_background([own = *signal, noise = std::move(differences), transform] {
    return find_components(own, noise, transform);
  });
  co_return co_await result_of(session, components);
}

}  // namespace

Eigenpairs varying(const Matrix& covariance, std::span<const double> mean) {
  const double least = kRounding * (covariance.trace() + dot(mean, mean));
  Eigenpairs pairs = eigenpairs(covariance);
  std::erase_if(pairs.values, [&](double variance) { return !(variance > least); });
  pairs.vectors = pairs.vectors.first_rows(static_cast<int>(pairs.values.size()));
  return pairs;
}

Task<std::shared_ptr<const Statistics>> statistics_of(Session& session, Cube cube) {
  return session.share<Statistics>(
      Digest::of("band statistics", cube.key()), matrix_bytes(cube),
      [cube](Session& own) { return compute_statistics(own, cube, false); });
}

Task<std::shared_ptr<const Eigenpairs>> components_of(Session& session, Cube cube,
                                                      Transform transform) {
  return session.share<Eigenpairs>(
      Digest::of("components", cube.key(), transform), matrix_bytes(cube),
      [cube, transform](Session& own) { return compute_components(own, cube, transform); });
}

std::optional<int> signal_dimensions(const Statistics& statistics) {
  const int bands = statistics.covariance.rows();
  if (statistics.pixels <= bands) return std::nullopt;
  Matrix moments = statistics.covariance;
  for (int i = 0; i < bands; ++i) {
    for (int j = 0; j < bands; ++j) moments(i, j) += statistics.mean[i] * statistics.mean[j];
  }
  const double power = moments.trace() / bands;
  Matrix steadied = moments;
  for (int i = 0; i < bands; ++i) steadied(i, i) += 1e-10 * power;

  // A band's noise is what the others can't predict of it. Each row of the inverse holds the
  // weights of that regression, which has also fitted a part of the noise.
  Matrix prediction = steadied.inverse();
  const double unfitted = 1 - (bands - 1.0) / static_cast<double>(statistics.pixels);
  std::vector<double> noise(bands);
  for (int i = 0; i < bands; ++i) {
    const double residual = 1 / prediction(i, i);
    noise[i] = residual / unfitted + 1e-5 * power;
    for (double& weight : prediction[i]) weight *= -residual;
    prediction(i, i) = 0;
  }
  const Matrix directions = eigenpairs(prediction * moments * prediction.transposed()).vectors;
  const Matrix images = directions * moments;
  int count = 0;
  for (int k = 0; k < bands; ++k) {
    double own_noise = 0;
    for (int i = 0; i < bands; ++i) own_noise += directions(k, i) * directions(k, i) * noise[i];
    if (dot(images[k], directions[k]) > 2 * own_noise) ++count;
  }
  return count;
}

}  // namespace sounder::spectral
