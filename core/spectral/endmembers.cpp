#include "core/spectral/endmembers.h"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/error.h"
#include "core/compute/computed_field.h"
#include "core/spectral/background.h"
#include "core/spectral/materials.h"
#include "core/spectral/mei.h"
#include "core/spectral/refine.h"
#include "core/spectral/sample.h"
#include "core/spectral/simplex.h"
#include "core/spectral/subspace.h"
#include "core/spectral/unmixer.h"

namespace sounder::spectral {
namespace {

using Method = ExtractionSettings::Method;
/// The pixels that each endmember is the mean of.
using Regions = std::vector<PixelList>;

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

Task<Cloud> project_pixels(const Strips& strips, const Matrix& basis, PixelStorage keeping) {
  Cloud cloud(basis.rows(), strips.cube().pixels(), keeping);
  // Strips without a selected pixel are skipped.
  const PixelWalk walk(strips.session(), cloud.values);
  const PixelWalk::Work clear = [&](Range part) {
    for (int d = 0; d < cloud.dimensions; ++d)
      std::fill_n(cloud.plane(d) + part.begin, part.count, NAN);
  };
  co_await walk.through(cloud.size, clear);
  Projector project(strips, basis);
  const Strips::Visit fetch = [&](const kernel::Strip& strip, Index first) {
    const Index pixels = strip.pixels;
    const BufferPtr out = strips.session().backend().allocate(Element::f32, basis.rows() * pixels);
    strips.kernels().run(kernel::Narrow{project(strip), {data_of<float>(out), kernel::U64(pixels)}},
                         {0, pixels});
    for (int d = 0; d < basis.rows(); ++d) out->read({d * pixels, pixels}, cloud.plane(d) + first);
    cloud.values.rest();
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
Task<Regions> amee_regions(Session& session, const Cloud& cloud, Index width, PixelList seeds) {
  const Cloud candidates(cloud.dimensions, seeds.size(), cloud.keeping);
  const PixelWalk walk(session, cloud.values, candidates.values);
  const PixelWalk::Work average_round_seeds = [&](Range part) {
    tbb::parallel_for(part.begin, part.end(), [&](Index c) {
      const std::vector<Index> region = grow(cloud, width, seeds[c]);
      for (int d = 0; d < cloud.dimensions; ++d) {
        double sum = 0;
        for (const Index pixel : region) sum += cloud.plane(d)[pixel];
        candidates.plane(d)[c] = static_cast<float>(sum / static_cast<double>(region.size()));
      }
    });
  };
  co_await walk.through(seeds, average_round_seeds);
  Regions regions;
  if (seeds.size() == 0) co_return regions;
  const std::vector<Index> corners = co_await largest_simplex(session, candidates);
  for (const Index corner : corners) {
    regions.push_back(pixel_list(grow(cloud, width, seeds[corner])));
    cloud.values.rest();
  }
  co_return regions;
}

/// The pixels whose eccentricity is above the mean.
Task<PixelList> eccentric_pixels(Session& session, Cube cube, FieldPtr mei, PixelStorage keeping) {
  const PixelArray<float> values(cube.pixels(), keeping);
  Index done = 0;
  for (const Box& box : split_box({cube.rows(), cube.columns()}, session.part_cells(16))) {
    const BufferPtr buffer = co_await values_of(session, load(mei), mei->grid(), box);
    buffer->read({0, buffer->size()}, values.data() + done);
    values.rest();
    done += buffer->size();
  }
  PixelWalk walk(session, values);
  Moments moments{};
  const PixelWalk::Work add_up = [&](Range part) {
    for (Index i = part.begin; i < part.end(); ++i) {
      if (kernel::present(values[i])) moments.add(values[i]);
    }
  };
  co_await walk.through(values.size(), add_up);
  const auto is_eccentric = [mean = moments.mean()](float value) { return value > mean; };
  Index count = 0;
  const PixelWalk::Work count_them = [&](Range part) {
    count += std::count_if(values.data() + part.begin, values.data() + part.end(), is_eccentric);
  };
  co_await walk.through(values.size(), count_them);
  const PixelList pixels(std::exchange(count, 0), keeping);
  walk.add(pixels);
  const PixelWalk::Work list = [&](Range part) {
    for (Index i = part.begin; i < part.end(); ++i) {
      if (is_eccentric(values[i])) pixels[count++] = static_cast<std::int32_t>(i);
    }
  };
  co_await walk.through(values.size(), list);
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

Task<Endmember> describe(const Strips& strips, const Cloud& cloud, const Matrix& basis,
                         std::span<const double> spectrum, PixelList region) {
  const std::vector<double> middle = in_basis(basis, spectrum);
  std::vector<double> own(middle.size());
  Index source = region[0];
  double best = -INFINITY;
  const PixelWalk walk(strips.session(), cloud.values);
  const PixelWalk::Work compare = [&](Range part) {
    for (Index n = part.begin; n < part.end(); ++n) {
      cloud.get(region[n], own);
      const double likeness = dot(own, middle) / std::sqrt(dot(own, own));
      if (likeness <= best) continue;
      best = likeness;
      source = region[n];
    }
  };
  co_await walk.through(region, compare);
  const Range columns = strips.cube().columns();
  co_return Endmember{"", strips.on_axis(spectrum), 0, region.size(),
                      std::array{columns.begin + source % columns.count,
                                 strips.cube().rows().begin + source / columns.count}};
}

/// Chooses memory or disk for the per-pixel arrays. A pixel needs room for its coordinates, about
/// as much again as a candidate, and a few numbers more.
PixelStorage storage_for(const Session& session, const Cube& cube, int count) {
  const std::size_t bytes = cube.pixels() * (8 * count + 24);
  const std::size_t room = session.memory().limit > 0 ? session.room() / 2 : 4 * session.room();
  return bytes > room ? PixelStorage::disk : PixelStorage::memory;
}

/// Some more than the signal has dimensions, since stray pixels take the place of materials.
int candidate_count(std::optional<int> estimate, const Statistics& statistics,
                    const Eigenpairs& components) {
  constexpr Index kMost = 28;
  if (!estimate) {
    throw UsageError(fmt::format(
        "HySime needs more usable pixels ({}) than bands ({}) to estimate the count of endmembers; "
        "give the count",
        statistics.pixels, statistics.mean.size()));
  }
  const Index most =
      std::min({kMost, std::ssize(components.values) + 1, std::ssize(statistics.mean)});
  return static_cast<int>(std::max<Index>(2, std::min<Index>(*estimate + 3, most)));
}

/// Finds the materials among the regions' means, using a sample of the cloud. The sample includes a
/// few pixels of each region, so that rare materials are found too.
Task<Materials> materials_among(Session& session, const Cloud& cloud, const Regions& regions,
                                Index usable) {
  constexpr Index kSamples = 10'000;
  constexpr Index kOfEachRegion = 4;
  std::set<Index> drawn;
  const PixelWalk walk(session, cloud.values);
  const PixelWalk::Work draw = [&](Range part) {
    for (Index pixel = part.begin; pixel < part.end(); ++pixel) {
      if (is_drawn(pixel, kSamples, usable) && !std::isnan(cloud.plane(0)[pixel]))
        drawn.insert(pixel);
    }
  };
  co_await walk.through(cloud.size, draw);
  Matrix means(static_cast<int>(regions.size()), cloud.dimensions);
  for (int k = 0; k < means.rows(); ++k) {
    const PixelList& own = regions[k];
    for (Index n = 0; n < own.size(); ++n) {
      if (n < kOfEachRegion) drawn.insert(own[n]);
      for (int d = 0; d < cloud.dimensions; ++d)
        means(k, d) += cloud.plane(d)[own[n]] / static_cast<double>(own.size());
    }
  }
  Matrix pixels(static_cast<int>(drawn.size()), cloud.dimensions);
  for (int row = 0; const Index pixel : drawn) {
    cloud.get(pixel, pixels[row++]);
    if (row % 64 == 0) cloud.values.rest();
  }
  co_return co_await find_materials(session, std::move(pixels), std::move(means));
}

}  // namespace

bool Endmember::operator==(const Endmember& other) const {
  const auto same = [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); };
  return name == other.name && color == other.color && pixels == other.pixels &&
         source == other.source && pinned == other.pinned &&
         std::ranges::equal(values, other.values, same);
}

Task<Extraction> extract_endmembers(Session& session, Cube cube, ExtractionSettings settings) {
  const FieldPtr mei = mei_field(cube, settings.mei);
  Strips strips = co_await Strips::open(session, cube);
  const auto statistics = co_await statistics_of(session, cube);
  // Estimated in the background, since with a given count nothing needs the estimate before the
  // refinement.
  const auto estimate = in_background([own = *statistics] { return signal_dimensions(own); });
  const auto components = co_await components_of(session, cube, Transform::pca);
  Extraction result{.usable_pixels = statistics->pixels};
  int count = settings.count;
  if (count == 0) {
    result.estimate = co_await result_of(session, estimate);
    count = candidate_count(result.estimate, *statistics, *components);
  }
  check_count(count, *statistics, *components);
  const int least = settings.count == 0 ? 2 : count;

  const Matrix basis = signal_basis(count, *statistics, *components);
  strips.progress = {0.1, 0.2};
  const PixelStorage keeping = storage_for(session, cube, count);
  const Cloud cloud = co_await project_pixels(strips, basis, keeping);
  Regions regions;
  // AMEE's regions tell a material from a stray pixel, so they do the counting for all methods.
  if (settings.method == Method::amee || settings.count == 0) {
    const PixelList seeds = co_await eccentric_pixels(session, cube, mei, keeping);
    regions = co_await amee_regions(session, cloud, cube.columns().count, seeds);
    if (std::ssize(regions) < least) {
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
    for (const Index corner : corners) regions.push_back(pixel_list({corner}));
  }
  if (std::ssize(regions) < least) {
    throw UsageError(
        fmt::format("{} endmembers are more than the data can hold: only {} can be told apart",
                    count, regions.size()));
  }

  strips.progress = {0.3, 0.35};
  const bool refines = settings.method == Method::amee && settings.refine;
  Classes classes;
  if (settings.count == 0) {
    const Materials materials =
        co_await materials_among(session, cloud, regions, statistics->pixels);
    settings.count = count = materials.spectra.rows();
    if (!refines) result = co_await extract_endmembers(session, cube, settings);
    result.residuals = materials.residuals;
    if (!refines) co_return result;
    classes.means = materials.spectra * basis;
    for (const int k : materials.kept) classes.pixels.push_back(regions[k]);
  } else {
    classes = co_await average(strips, regions, keeping);
  }
  result.estimate = co_await result_of(session, estimate);
  if (refines) {
    strips.progress = {0.35, 1};
    classes = co_await refine(strips, classes, result.estimate.value_or(0) > count, keeping);
  }
  for (int k = 0; k < count; ++k) {
    Endmember own = co_await describe(strips, cloud, basis, classes.means[k], classes.pixels[k]);
    result.endmembers.push_back(std::move(own));
  }
  std::ranges::sort(result.endmembers, {}, [](const Endmember& own) {
    return std::tuple(-own.pixels, own.source->at(1), own.source->at(0));
  });
  co_return result;
}

}  // namespace sounder::spectral
