#include "core/spectral/spread.h"

#include <algorithm>
#include <cmath>

#include "core/lang/arithmetic.h"
#include "core/spectral/strips.h"

namespace sounder::spectral {
namespace {

/// The sums of each band in use over the pixels of a selection.
struct SelectionSums {
  Expr filter;
  std::vector<kernel::BandSums> bands;
  /// For each band, the squares that the sums have held since they were last made afresh. Their
  /// rounding is proportional to that.
  std::vector<double> passed;

  bool has_lost_precision() const {
    constexpr double kMostPassed = 256;
    return !std::ranges::equal(passed, bands, [](double own, const kernel::BandSums& band) {
      return own <= kMostPassed * band.squares;
    });
  }
};

Task<std::vector<kernel::BandSums>> sum_pixels(Session& session, Cube cube, Expr filter) {
  if (cube.selection) cube.selection->filter = filter;
  const Strips strips = co_await Strips::open(session, cube);
  const PixelArray<float> unlabelled;
  co_return co_await strips.sum_classes(unlabelled, 1);
}

/// Updates `sums` with the pixels that entered or left the selection. Nothing if it is quicker or
/// more exact to sum the whole selection.
Task<std::optional<SelectionSums>> follow_selection(Session& session, Cube cube, Cells pixels,
                                                    SelectionSums sums) {
  const auto without = [](const Expr& a, const Expr& b) {
    return both(a, unary(Op::logical_not, unary(Op::is_true, b)));
  };
  const Expr gained = without(pixels.filter, sums.filter);
  const Expr lost = without(sums.filter, pixels.filter);
  sums.filter = std::exchange(pixels.filter, operation(Op::logical_or, {gained, lost}));
  const auto pending = session.ask_once(Request::count(pixels));
  const auto changed = static_cast<double>((co_await pending).moments.count);
  if (4 * changed >= sums.bands[0].count) co_return std::nullopt;
  const std::vector<kernel::BandSums> added = co_await sum_pixels(session, cube, gained);
  const std::vector<kernel::BandSums> taken = co_await sum_pixels(session, cube, lost);
  for (std::size_t b = 0; b < sums.bands.size(); ++b) {
    sums.bands[b].merge(added[b]);
    sums.passed[b] += sums.bands[b].squares;
    sums.bands[b].merge({-taken[b].count, -taken[b].sum, -taken[b].squares});
  }
  if (sums.has_lost_precision() || sums.bands[0].count < 3 * changed) co_return std::nullopt;
  co_return sums;
}

Task<std::vector<kernel::BandSums>> sum_selection(Session& session, Cube cube) {
  if (!cube.selection) co_return co_await sum_pixels(session, cube, nullptr);
  const Cells pixels = *cube.selection;
  Cube unfiltered = cube;
  unfiltered.selection = Cells{pixels.grid, pixels.box, nullptr};
  const Digest key = Digest::of("last spread", unfiltered.key());
  Cache& cache = session.blocks().cache();
  std::optional<SelectionSums> sums;
  if (const auto last = std::static_pointer_cast<SelectionSums>(cache.find(key)))
    sums = co_await follow_selection(session, cube, pixels, *last);
  if (!sums) {
    const std::vector<kernel::BandSums> bands = co_await sum_pixels(session, cube, pixels.filter);
    sums = SelectionSums{pixels.filter, bands, std::vector<double>(bands.size())};
  }
  cache.insert(key, std::make_shared<SelectionSums>(*sums),
               4 * sizeof(double) * sums->bands.size());
  co_return sums->bands;
}

Task<Spread> compute_spread(Session& session, Cube cube) {
  const Strips strips = co_await Strips::open(session, cube);
  const std::vector<kernel::BandSums> sums = co_await sum_selection(session, cube);
  std::vector<double> mean(sums.size());
  std::vector<double> deviation(sums.size());
  for (std::size_t b = 0; b < sums.size(); ++b) {
    mean[b] = sums[b].sum / sums[b].count;
    deviation[b] = std::sqrt(std::max(sums[b].squares / sums[b].count - mean[b] * mean[b], 0.0));
  }
  co_return Spread{static_cast<Index>(sums[0].count), strips.on_axis(mean),
                   strips.on_axis(deviation)};
}

}  // namespace

Task<std::shared_ptr<const Spread>> spread_of(Session& session, Cube cube) {
  return session.share_briefly<Spread>(Digest::of("spread", cube.key()),
                                       2 * cube.band_axis()->size * sizeof(double),
                                       [cube](Session& own) { return compute_spread(own, cube); });
}

}  // namespace sounder::spectral
