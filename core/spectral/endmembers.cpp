#include "core/spectral/endmembers.h"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/error.h"
#include "core/compute/computed_field.h"
#include "core/spectral/background.h"
#include "core/spectral/mei.h"
#include "core/spectral/refine.h"
#include "core/spectral/simplex.h"
#include "core/spectral/subspace.h"
#include "core/spectral/unmixer.h"

namespace sounder::spectral {
namespace {

using Method = ExtractionSettings::Method;
/// The pixels that each endmember is the mean of.
using Regions = std::vector<std::vector<Index>>;

void check_count(int count, const Statistics& statistics, const Eigenpairs& components) {
  const auto refuse = [&](const std::string& cause) {
    throw UsageError(
        fmt::format("{} endmembers are more than the data can hold: {}", count, cause));
  };
  const auto directions = std::ssize(components.values);
  if (count > std::ssize(statistics.mean))
    refuse(fmt::format("there are only {} good bands", statistics.mean.size()));
  if (count > statistics.pixels)
    refuse(fmt::format("the count of usable pixels is only {}", statistics.pixels));
  if (count > directions + 1) {
    refuse(directions == 0 ? "all pixels have the same spectrum"
                           : fmt::format("all pixels are mixtures of just {}", directions + 1));
  }
  if (count < 2 || count > kMostEndmembers) {
    throw UsageError(fmt::format("the count of endmembers must be from 2 to {}, not {}",
                                 kMostEndmembers, count));
  }
}

/// The first components, and the part of the mean that they leave, without which the angles
/// between pixels would be lost.
Matrix signal_basis(int count, const Statistics& statistics, const Eigenpairs& components) {
  Matrix basis(count, components.vectors.columns());
  std::copy_n(components.vectors.values().begin(), (count - 1) * basis.columns(),
              basis.values().begin());
  std::ranges::copy(statistics.mean, basis[count - 1].begin());
  orthonormalise(basis[count - 1], basis, count - 1);
  return basis;
}

std::vector<double> in_basis(const Matrix& basis, std::span<const double> spectrum) {
  std::vector<double> coordinates(basis.rows());
  for (int k = 0; k < basis.rows(); ++k) coordinates[k] = dot(basis[k], spectrum);
  return coordinates;
}

Task<Cloud> project_pixels(const Strips& strips, const Matrix& basis) {
  Cloud cloud(basis.rows(), strips.cube().pixels());
  Projector project(strips, basis);
  const Strips::Visit fetch = [&](const kernel::Strip& strip, Index first) {
    const Index pixels = strip.pixels;
    const BufferPtr out = strips.session().backend().allocate(Element::f32, basis.rows() * pixels);
    strips.kernels().run(kernel::Narrow{project(strip), {data_of<float>(out), kernel::U64(pixels)}},
                         {0, pixels});
    for (int d = 0; d < basis.rows(); ++d) out->read({d * pixels, pixels}, cloud.plane(d) + first);
  };
  co_await strips.for_each(fetch);
  co_return cloud;
}

/// A pixel and its similar neighbours. Angles within the signal's subspace leave most noise out.
std::vector<Index> grow(const Cloud& cloud, Index width, Index seed) {
  constexpr Index kReach = 2;
  constexpr Index kSide = 2 * kReach + 1;
  constexpr double kSimilar = 0.05;  // rad
  std::array<double, kMostEndmembers> storage;
  const std::span<double> own(storage.data(), cloud.dimensions);
  cloud.get(seed, own);
  const double least = std::cos(kSimilar) * std::sqrt(dot(own, own));
  std::vector<Index> region;
  region.reserve(kSide * kSide);
  const Index y = seed / width;
  const Index left = std::max<Index>(0, seed % width - kReach);
  const Index columns = std::min(width, seed % width + kReach + 1) - left;
  for (Index j = std::max<Index>(0, y - kReach); j <= y + kReach && j * width < cloud.size; ++j) {
    for (Index pixel = j * width + left; pixel < j * width + left + columns; ++pixel) {
      double product = 0;
      double square = 0;
      for (int d = 0; d < cloud.dimensions; ++d) {
        const double value = cloud.plane(d)[pixel];
        product += own[d] * value;
        square += value * value;
      }
      if (product >= least * std::sqrt(square)) region.push_back(pixel);
    }
  }
  return region;
}

/// The grown candidates that span the largest simplex.
Task<Regions> amee_regions(Session& session, const Cloud& cloud, Index width,
                           std::vector<Index> seeds) {
  constexpr Index kBetweenPauses = 16384;
  Cloud candidates(cloud.dimensions, std::ssize(seeds));
  for (Index first = 0; first < candidates.size; first += kBetweenPauses) {
    tbb::parallel_for(first, std::min(first + kBetweenPauses, candidates.size), [&](Index c) {
      const std::vector<Index> region = grow(cloud, width, seeds[c]);
      for (int d = 0; d < cloud.dimensions; ++d) {
        double sum = 0;
        for (const Index pixel : region) sum += cloud.plane(d)[pixel];
        candidates.plane(d)[c] = static_cast<float>(sum / static_cast<double>(region.size()));
      }
    });
    co_await session.pause();
  }
  Regions regions;
  if (seeds.empty()) co_return regions;
  const std::vector<Index> corners = co_await largest_simplex(session, candidates);
  for (const Index corner : corners) regions.push_back(grow(cloud, width, seeds[corner]));
  co_return regions;
}

Task<std::vector<Index>> eccentric_pixels(Session& session, Cube cube, FieldPtr mei) {
  const Box box{cube.rows(), cube.columns()};
  const BufferPtr buffer = co_await values_of(session, load(mei), mei->grid(), box);
  const std::vector<float> values = buffer->to_vector<float>();
  Moments moments{};
  for (const float value : values) {
    if (kernel::present(value)) moments.add(value);
  }
  const double mean = moments.mean();
  std::vector<Index> pixels;
  for (Index i = 0; i < std::ssize(values); ++i) {
    if (values[i] > mean) pixels.push_back(i);
  }
  co_return pixels;
}

/// Whether the signal is above the ratio to noise at which VCA's authors divide brightness out.
bool is_clean(int count, const Statistics& statistics, const Eigenpairs& components) {
  const double mean = dot(statistics.mean, statistics.mean);
  const double all = mean + statistics.covariance.trace();
  const auto kept = std::min<Index>(count, std::ssize(components.values));
  const double signal =
      std::accumulate(components.values.begin(), components.values.begin() + kept, mean);
  const double share = count / static_cast<double>(statistics.mean.size());
  return signal - share * all > std::pow(10, 1.5) * count * (all - signal);
}

Endmember describe(const Strips& strips, const Cloud& cloud, const Matrix& basis,
                   std::span<const double> spectrum, const std::vector<Index>& region) {
  const std::vector<double> middle = in_basis(basis, spectrum);
  std::vector<double> own(middle.size());
  Index source = region.front();
  double best = -INFINITY;
  for (const Index pixel : region) {
    cloud.get(pixel, own);
    const double likeness = dot(own, middle) / std::sqrt(dot(own, own));
    if (likeness <= best) continue;
    best = likeness;
    source = pixel;
  }
  const Range columns = strips.cube().columns();
  return {"", strips.on_axis(spectrum), 0, std::ssize(region),
          std::array{columns.begin + source % columns.count,
                     strips.cube().rows().begin + source / columns.count}};
}

int count_from(std::optional<int> estimate, const Statistics& statistics,
               std::vector<std::string>& notices) {
  if (!estimate) {
    throw UsageError(fmt::format(
        "HySime needs more usable pixels ({}) than bands ({}) to estimate the count of endmembers; "
        "give the count",
        statistics.pixels, statistics.mean.size()));
  }
  const int count = std::clamp(*estimate, 2, kMostEndmembers);
  notices.push_back(
      fmt::format("HySime estimates the count of endmembers at {}{}.", *estimate,
                  count == *estimate ? "" : fmt::format("; {} are extracted", count)));
  return count;
}

}  // namespace

bool Endmember::operator==(const Endmember& other) const {
  const auto same = [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); };
  return name == other.name && color == other.color && pixels == other.pixels &&
         source == other.source && std::ranges::equal(values, other.values, same);
}

Task<Extraction> extract_endmembers(Session& session, Cube cube, ExtractionSettings settings) {
  const FieldPtr mei = mei_field(cube, settings.mei);
  Strips strips = co_await Strips::open(session, cube);
  const auto statistics = co_await statistics_of(session, cube);
  // Beside the other work, since with a given count nothing needs it before the refinement.
  const auto estimate = in_background([own = *statistics] { return signal_dimensions(own); });
  const auto components = co_await components_of(session, cube, Transform::pca);
  Extraction result{.usable_pixels = statistics->pixels};
  int count = settings.count;
  if (count == 0) {
    result.estimate = co_await result_of(session, estimate);
    count = count_from(result.estimate, *statistics, result.notices);
  }
  check_count(count, *statistics, *components);

  const Matrix basis = signal_basis(count, *statistics, *components);
  strips.progress = {0.1, 0.2};
  const Cloud cloud = co_await project_pixels(strips, basis);
  Regions regions;
  if (settings.method == Method::amee) {
    const std::vector<Index> seeds = co_await eccentric_pixels(session, cube, mei);
    regions = co_await amee_regions(session, cloud, cube.columns().count, seeds);
    if (std::ssize(regions) < count) {
      regions.clear();
      result.notices.emplace_back(
          "Too few pixels stand out from their neighbours, so all were candidates.");
    }
  }
  if (regions.empty()) {
    Task<std::vector<Index>> search =
        settings.method == Method::vca
            ? vertex_components(session, cloud, in_basis(basis, statistics->mean),
                                is_clean(count, *statistics, *components))
            : largest_simplex(session, cloud);
    const std::vector<Index> corners = co_await search;
    for (const Index corner : corners) regions.emplace_back(1, corner);
  }
  if (std::ssize(regions) < count) {
    throw UsageError(
        fmt::format("{} endmembers are more than the data can hold: only {} can be told apart",
                    count, regions.size()));
  }

  strips.progress = {0.3, 0.35};
  Classes classes = co_await average(strips, regions);
  result.estimate = co_await result_of(session, estimate);
  if (settings.method == Method::amee && settings.refine) {
    strips.progress = {0.35, 1};
    classes = co_await refine(strips, classes, result.estimate.value_or(0) > count);
  }
  for (int k = 0; k < count; ++k) {
    result.endmembers.push_back(
        describe(strips, cloud, basis, classes.means[k], classes.pixels[k]));
  }
  std::ranges::sort(result.endmembers, {}, [](const Endmember& own) {
    return std::tuple(-own.pixels, own.source->at(1), own.source->at(0));
  });
  co_return result;
}

}  // namespace sounder::spectral
