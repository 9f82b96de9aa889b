#include "core/spectral/matching.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/error.h"
#include "core/spectral/matrix.h"

namespace sounder::spectral {
namespace {

constexpr int kFewestBands = 3;
/// In radians. Depths vary far more than values do.
constexpr double kPoorValues = 0.1;
constexpr double kPoorAbsorptions = 0.5;
/// Library spectra between pauses.
constexpr std::size_t kBatch = 256;

using Shape = std::function<Spectrum(const Spectrum&)>;

/// The rankings by the angle between the spectra's shapes.
Task<std::vector<std::vector<Match>>> rank(Session& session, const Spectra& spectra,
                                           const Spectra& library, double shift, Shape shape) {
  const Resampler resample(library, *spectra.bands, shift);
  std::vector<Spectrum> shapes(spectra.values.size());
  std::ranges::transform(spectra.values, shapes.begin(), shape);
  std::vector<std::vector<Match>> rankings(shapes.size());
  for (std::size_t entry = 0; entry < library.values.size(); ++entry) {
    const Spectrum own = shape(resample(library.values[entry]));
    for (std::size_t s = 0; s < shapes.size(); ++s)
      rankings[s].push_back(compare_spectra(shapes[s], own, static_cast<Index>(entry)));
    if (entry % kBatch == 0) co_await session.pause();
  }
  for (std::vector<Match>& ranking : rankings) {
    int most = 0;
    for (const Match& match : ranking) most = std::max(most, match.bands);
    std::erase_if(ranking, [&](const Match& match) {
      return match.bands < kFewestBands || 2 * match.bands < most || std::isnan(match.angle);
    });
    std::ranges::stable_sort(ranking, {}, &Match::angle);
  }
  co_return rankings;
}

/// Tries shifts, and compares slopes, in which narrow absorptions outweigh the overall shape.
/// A single spectrum would fit some mineral at any shift, so several have to agree.
Task<std::optional<double>> find_shift(Session& session, Spectra spectra, const Spectra& library,
                                       std::vector<Index> bands, double given) {
  constexpr int kSteps = 10;
  constexpr double kStepNm = 5;
  constexpr double kClearlyBetter = 0.88;
  constexpr std::size_t kFewestSpectra = 3;
  const Axis& axis = *spectra.bands;
  if (spectra.values.size() < kFewestSpectra || axis.units != "nm" || library.bands->units != "nm")
    co_return std::nullopt;
  spectra.values.resize(std::min<std::size_t>(spectra.values.size(), kMostEndmembers));
  const std::vector<double> spacing = band_spacing(axis);
  const Shape slopes = [&](const Spectrum& values) {
    Spectrum steps(values.size(), NAN);
    for (const Index b : bands) {
      if (b > 0 && std::abs(std::abs(axis.value(b) - axis.value(b - 1)) / spacing[b] - 1) < 0.3)
        steps[b] = values[b] - values[b - 1];
    }
    return steps;
  };
  std::vector<double> misfits;
  for (int step = -kSteps; step <= kSteps; ++step) {
    double sum = 0;
    try {
      const auto rankings =
          co_await rank(session, spectra, library, given + step * kStepNm, slopes);
      for (const auto& ranking : rankings) sum += ranking.empty() ? M_PI / 2 : ranking[0].angle;
    } catch (const DataError&) {
      co_return std::nullopt;  // the two barely overlap
    }
    misfits.push_back(sum);
  }
  const auto best = std::ranges::min_element(misfits) - misfits.begin();
  if (std::abs(best - kSteps) == kSteps || misfits[best] >= kClearlyBetter * misfits[kSteps])
    co_return std::nullopt;
  co_return given + static_cast<double>(best - kSteps) * kStepNm;
}

}  // namespace

Match compare_spectra(const Spectrum& a, const Spectrum& b, Index entry) {
  std::array<std::vector<double>, 2> both;
  for (auto& values : both) values.reserve(a.size());
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (std::isnan(a[i]) || std::isnan(b[i])) continue;
    both[0].push_back(a[i]);
    both[1].push_back(b[i]);
  }
  return {entry, angle_between(both[0], both[1]), static_cast<int>(both[0].size())};
}

Task<Matches> match_spectra(Session& session, Spectra spectra,
                            std::shared_ptr<const Spectra> library, MatchSettings settings) {
  const Axis& axis = *spectra.bands;
  // Only the bands that both sides have, so that their continua rest on the same ends.
  const Spectrum covered =
      Resampler(*library, axis, settings.shift)(Spectrum(library->bands->size, 1));
  std::vector<Index> bands = indices_of({0, axis.size});
  std::erase_if(bands, [&](Index b) {
    const auto lacks = [b](const Spectrum& own) { return std::isnan(own[b]); };
    return axis.value(b) < settings.range.low || axis.value(b) > settings.range.high ||
           std::isnan(covered[b]) || std::ranges::binary_search(axis.bad, b) ||
           std::ranges::all_of(spectra.values, lacks);
  });
  if (bands.size() < kFewestBands) {
    throw DataError(fmt::format(
        "{}: a match needs {} good bands that it shares with the spectra in the chosen range, and "
        "there are {}",
        library->path, kFewestBands, bands.size()));
  }
  const std::vector<Index> ordered = by_wavelength(axis, bands);
  const Shape shape = [&](const Spectrum& values) {
    Spectrum kept(values.size(), NAN);
    for (const Index b : bands) kept[b] = values[b];
    if (!settings.continuum) return kept;
    kept = without_continuum(axis, kept, ordered);
    for (double& ratio : kept) ratio = 1 - ratio;
    return kept;
  };
  Matches matches{.poor = settings.continuum ? kPoorAbsorptions : kPoorValues};
  matches.rankings = co_await rank(session, spectra, *library, settings.shift, shape);
  matches.better_shift = co_await find_shift(session, spectra, *library, bands, settings.shift);
  co_return matches;
}

}  // namespace sounder::spectral
