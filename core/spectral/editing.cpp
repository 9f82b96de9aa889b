#include "core/spectral/editing.h"

#include <fmt/core.h>

namespace sounder::spectral {

Endmember merged(const std::vector<Endmember>& some) {
  Endmember mean = some.at(0);
  mean.pixels = 0;
  double total = 0;
  for (const Endmember& own : some) {
    const auto weight = static_cast<double>(std::max<Index>(own.pixels, 1));
    total += weight;
    mean.pixels += own.pixels;
    for (std::size_t band = 0; band < mean.values.size(); ++band)
      mean.values[band] += (own.values[band] - mean.values[band]) * weight / total;
  }
  return mean;
}

std::vector<Endmember> with_pinned(std::vector<Endmember> found,
                                   const std::vector<Endmember>& before, bool keeps_count) {
  constexpr double kSame = 0.1;  // rad
  for (const Endmember& own : before) {
    if (!own.pinned) continue;
    const auto distance = [&](const Endmember& other) {
      const double angle = compare_spectra(own.values, other.values).angle;
      return other.pinned || std::isnan(angle) ? INFINITY : angle;
    };
    const auto nearest = std::ranges::min_element(found, {}, distance);
    if (distance(*nearest) < (keeps_count ? INFINITY : kSame)) {
      *nearest = own;
    } else {
      found.push_back(own);
    }
  }
  return found;
}

Task<Naming> naming_for(Session& session, Spectra spectra, std::shared_ptr<const Spectra> library,
                        double shift) {
  constexpr Interval kShortWave{2000, 2450};
  constexpr Index kFewestBands = 15;
  const auto covers = [&](const Axis& bands) {
    const auto is_within = [&](double nm) { return nm >= kShortWave.low && nm <= kShortWave.high; };
    return bands.units == "nm" && std::ranges::count_if(bands.values, is_within) >= kFewestBands;
  };
  Naming naming;
  if (covers(*spectra.bands) && covers(*library->bands)) naming.settings = {true, kShortWave};
  naming.settings.shift = shift;
  naming.matches = co_await match_spectra(session, spectra, library, naming.settings);
  if (!naming.matches.better_shift) co_return naming;
  naming.settings.shift = *naming.matches.better_shift;
  naming.matches = co_await match_spectra(session, spectra, library, naming.settings);
  co_return naming;
}

std::string describe(const Naming& naming) {
  const auto& [continuum, range, shift] = naming.settings;
  std::string text = continuum ? fmt::format("The names go by the absorptions from {:g} to {:g} nm",
                                             range.low, range.high)
                               : "The names go by the spectra's values";
  if (shift != 0) text += fmt::format(", with the cube's wavelengths shifted by {:g} nm", shift);
  for (std::size_t k = 0; k < naming.matches.rankings.size(); ++k) {
    if (!naming.matches.fits(k)) return text + ". A question mark says that nothing fits well.";
  }
  return text + ".";
}

void name_by_matches(std::vector<Endmember>& endmembers, const Matches& matches,
                     const Spectra& library) {
  std::map<std::string, int> times;
  for (std::size_t k = 0; k < endmembers.size(); ++k) {
    if (endmembers[k].pinned || matches.rankings[k].empty()) continue;
    const std::string name =
        library.names[matches.rankings[k][0].entry] + (matches.fits(k) ? "" : "?");
    endmembers[k].name = ++times[name] == 1 ? name : fmt::format("{} ({})", name, times[name]);
  }
}

}  // namespace sounder::spectral
