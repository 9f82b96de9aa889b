#include "core/spectral/refine.h"

#include <queue>

#include <algorithm>
#include <cmath>

#include "core/spectral/unmixer.h"

namespace sounder::spectral {
namespace {

constexpr int kFewestRounds = 3;
constexpr int kMostRounds = 10;
/// In radians.
constexpr double kSettled = 1e-3;
/// An endmember is the mean of at least this share of the usable pixels, if it is the most abundant
/// in that many.
constexpr double kLeastShare = 0.002;

Task<PixelArray<float>> missing_pixels(const Strips& strips, PixelStorage keeping) {
  const PixelArray<float> values(strips.cube().pixels(), keeping);
  const PixelWalk walk(strips.session(), values);
  const PixelWalk::Work fill = [&](Range part) {
    std::fill_n(values.data() + part.begin, part.count, NAN);
  };
  co_await walk.through(values.size(), fill);
  co_return values;
}

/// kernel::Dominant for each pixel. At unit length, a dark endmember counts as much as a bright.
Task<PixelArray<float>> dominant_endmembers(const Strips& strips, const Matrix& endmembers,
                                            PixelStorage keeping) {
  const int count = endmembers.rows();
  const PixelArray<float> leaders = co_await missing_pixels(strips, keeping);
  Unmixer unmix(strips, endmembers.unit_rows(), Constraint::nonneg);
  const Strips::Visit solve = [&](const kernel::Strip& strip, Index first) {
    const Index pixels = strip.pixels;
    const BufferPtr out = strips.session().backend().allocate(Element::f32, (count + 1) * pixels);
    const kernel::Planes planes{data_of<float>(out), kernel::U64(pixels)};
    unmix(strip, planes);
    // In the place of the residual.
    strips.kernels().run(kernel::Dominant{planes, count, true, planes.values + count * pixels},
                         {0, pixels});
    out->read({count * pixels, pixels}, leaders.data() + first);
    leaders.rest();
  };
  co_await strips.for_each(solve);
  co_return leaders;
}

/// Assigns to each endmember the purest of the pixels in which it is the most abundant.
Task<bool> choose_pure(Session& session, PixelArray<float> leaders, double purity,
                       PixelStorage keeping, std::vector<PixelList>& classes) {
  PixelWalk walk(session, leaders);
  const auto each_leader = [&](auto visit) {
    return walk.through(leaders.size(), [&leaders, visit](Range part) {
      for (Index pixel = part.begin; pixel < part.end(); ++pixel) {
        const float leader = leaders[pixel];
        if (kernel::present(leader)) visit(pixel, static_cast<std::size_t>(leader), leader);
      }
    });
  };
  const auto pure = [&](std::size_t k) {
    return static_cast<float>(static_cast<double>(k) + purity / 2);
  };
  double usable = 0;
  const auto count_usable = [&](Index, std::size_t, float) { ++usable; };
  co_await each_leader(count_usable);

  const std::size_t fewest = std::max(1LL, std::llround(kLeastShare * usable));
  std::vector<std::priority_queue<float, std::vector<float>, std::greater<>>> purest(
      classes.size());
  const auto rank = [&](Index, std::size_t k, float leader) {
    // All beyond the purity are taken, so their order doesn't matter.
    leader = std::min(leader, pure(k));
    if (purest[k].size() == fewest && leader > purest[k].top()) purest[k].pop();
    if (purest[k].size() < fewest) purest[k].push(leader);
  };
  co_await each_leader(rank);

  std::vector<Index> sizes(classes.size());
  const auto count_pure = [&](Index, std::size_t k, float leader) {
    sizes[k] += leader >= purest[k].top() ? 1 : 0;
  };
  co_await each_leader(count_pure);
  for (std::size_t k = 0; k < classes.size(); ++k) {
    if (sizes[k] > 0) classes[k] = PixelList(std::exchange(sizes[k], 0), keeping);
    walk.add(classes[k]);
  }
  const auto list = [&](Index pixel, std::size_t k, float leader) {
    if (leader >= purest[k].top()) classes[k][sizes[k]++] = static_cast<std::int32_t>(pixel);
  };
  co_return co_await each_leader(list);
}

/// Gives the pixels `label`, unless one of them has a label already. Returns whether it did.
Task<bool> label_if_free(Session& session, PixelArray<float> labels, PixelList pixels, int label) {
  const PixelWalk walk(session, labels);
  bool is_free = true;
  const PixelWalk::Work check = [&](Range part) {
    for (Index n = part.begin; n < part.end(); ++n) is_free &= std::isnan(labels[pixels[n]]);
  };
  co_await walk.through(pixels, check);
  const PixelWalk::Work mark = [&](Range part) {
    for (Index n = part.begin; n < part.end(); ++n) labels[pixels[n]] = static_cast<float>(label);
  };
  if (is_free) co_await walk.through(pixels, mark);
  co_return is_free;
}

}  // namespace

Task<Classes> average(const Strips& strips, std::vector<PixelList> pixels, PixelStorage keeping) {
  const int count = static_cast<int>(pixels.size());
  Classes classes{std::move(pixels), {count, strips.band_count()}};
  // A pixel has one label, so groups that overlap take a pass each.
  for (int begin = 0, end = 0; begin < count; begin = end) {
    const PixelArray<float> labels = co_await missing_pixels(strips, keeping);
    for (; end < count; ++end) {
      const bool fits =
          co_await label_if_free(strips.session(), labels, classes.pixels[end], end - begin);
      if (!fits) break;
    }
    const std::vector<kernel::BandSums> sums = co_await strips.sum_classes(labels, end - begin);
    std::ranges::transform(sums, classes.means[begin].data(),
                           [](const kernel::BandSums& band) { return band.sum / band.count; });
  }
  co_return classes;
}

Task<Classes> refine(Strips strips, Classes classes, bool variable, PixelStorage keeping) {
  const Interval progress = strips.progress;
  for (int round = 0; round < kMostRounds; ++round) {
    const auto share = [&](double part) {
      return std::lerp(progress.low, progress.high, (round + part) / kMostRounds);
    };
    strips.progress = {share(0), share(0.8)};
    const PixelArray<float> leaders = co_await dominant_endmembers(strips, classes.means, keeping);
    co_await choose_pure(strips.session(), leaders, variable ? 0.85 : 0.95, keeping,
                         classes.pixels);
    strips.progress = {share(0.8), share(1)};
    const Matrix before = classes.means;
    classes = co_await average(strips, classes.pixels, keeping);
    double moved = 0;
    for (int k = 0; k < before.rows(); ++k)
      moved = std::max(moved, angle_between(before[k], classes.means[k]));
    if (round + 1 >= kFewestRounds && moved < kSettled) break;
  }
  co_return classes;
}

}  // namespace sounder::spectral
