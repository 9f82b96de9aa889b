#include "core/spectral/spectra.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/error.h"
#include "core/kernel/continuum.h"

namespace sounder::spectral {
namespace {

/// Equal but for the digits that headers and tables round away.
bool same_wavelengths(const Axis& a, const Axis& b) {
  return std::ranges::equal(
      a.values, b.values, [](double x, double y) { return std::abs(x - y) <= 5e-5 * std::abs(x); });
}

std::string coverage(const Axis& axis) {
  const auto [first, last] = std::ranges::minmax(axis.values);
  return fmt::format("{:.5g} to {:.5g} {}", first, last,
                     axis.units.empty() ? "in unknown units" : axis.units);
}

/// The full width at half maximum of each band.
std::vector<double> band_widths(const Axis& axis) {
  std::vector<double> widths = band_spacing(axis);
  for (std::size_t band = 0; band < axis.widths.size(); ++band) {
    if (axis.widths[band] > 0) widths[band] = axis.widths[band];
  }
  return widths;
}

/// Interpolates along an axis, but not across its gaps.
class Line {
 public:
  explicit Line(const Axis& axis)
      : axis_(axis),
        order_(by_wavelength(axis, indices_of({0, axis.size}))),
        widths_(band_widths(axis)),
        spacing_(band_spacing(axis)) {}

  double width_at(double wavelength) const { return widths_[order_[below(wavelength)]]; }

  double spacing_at(double wavelength) const { return spacing_[order_[below(wavelength)]]; }

  void add(double wavelength, double weight, std::map<Index, double>& weights) const {
    const std::size_t place = below(wavelength);
    const Index left = order_[place];
    const Index right = order_[std::min(place + 1, order_.size() - 1)];
    const double step = axis_.value(right) - axis_.value(left);
    const double share = (wavelength - axis_.value(left)) / step;
    if (share >= 0 && share <= 1 && step <= 2.5 * std::max(spacing_[left], spacing_[right])) {
      weights[left] += weight * (1 - share);
      weights[right] += weight * share;
      return;
    }
    const Index nearest = share > 0.5 ? right : left;
    if (std::abs(wavelength - axis_.value(nearest)) <= widths_[nearest] / 2)
      weights[nearest] += weight;
  }

 private:
  /// The place in `order_` of the last band up to that wavelength, or of the first.
  std::size_t below(double wavelength) const {
    const auto above = std::ranges::upper_bound(order_, wavelength, {},
                                                [&](Index band) { return axis_.value(band); });
    return std::max<Index>(0, above - order_.begin() - 1);
  }

  const Axis& axis_;
  std::vector<Index> order_;
  std::vector<double> widths_;
  std::vector<double> spacing_;
};

}  // namespace

Resampler::Resampler(const Spectra& from, const Axis& to, double shift) : weights_(to.size) {
  const Axis& own = *from.bands;
  const bool placed = has_wavelengths(own) && has_wavelengths(to);
  if (!placed && own.size != to.size) {
    throw DataError(fmt::format(
        "{}: its {} bands don't fit the {} that they are compared with, and can't be resampled, "
        "since {} no wavelengths",
        from.path, own.size, to.size, has_wavelengths(own) ? "those have" : "it has"));
  }
  const bool same_widths = own.widths.empty() || to.widths.empty() || own.widths == to.widths;
  if (!placed || (shift == 0 && same_wavelengths(own, to) && same_widths)) {
    for (Index band = 0; band < to.size; ++band) weights_[band][band] = 1;
    return;
  }
  constexpr double kSigmasPerWidth = 2.3548;

  const Line line(own);
  const std::vector<double> widths = band_widths(to);
  for (Index band = 0; band < to.size; ++band) {
    const double middle = to.value(band) + shift;
    // The old bands have blurred the spectrum by their own width already.
    const double blur = std::pow(widths[band], 2) - std::pow(line.width_at(middle), 2);
    const double sigma = std::sqrt(std::max(0.0, blur)) / kSigmasPerWidth;
    // On each side, out to three sigmas, and at least one for each old band.
    const auto samples =
        static_cast<int>(std::fmin(std::fmax(3 * sigma / line.spacing_at(middle), 15), 1000));
    double total = 0;
    for (int i = -samples; i <= samples; ++i) {
      const double sigmas = 3.0 * i / samples;
      const double weight = std::exp(-sigmas * sigmas / 2);
      line.add(middle + sigmas * sigma, weight, weights_[band]);
      total += weight;
    }
    for (auto& [source, weight] : weights_[band]) weight /= total;
  }
  if (std::ranges::count_if(weights_, [](const auto& band) { return !band.empty(); }) <
      std::min<Index>(3, to.size)) {
    throw DataError(fmt::format("{}: it covers {}, and the bands that it is compared with {}",
                                from.path, coverage(own), coverage(to)));
  }
}

Spectrum Resampler::operator()(const Spectrum& spectrum) const {
  Spectrum result(weights_.size());
  for (std::size_t band = 0; band < result.size(); ++band) {
    double sum = 0;
    double total = 0;
    for (const auto& [source, weight] : weights_[band]) {
      if (std::isnan(spectrum[source])) continue;
      sum += weight * spectrum[source];
      total += weight;
    }
    result[band] = total >= 0.5 ? sum / total : NAN;
  }
  return result;
}

Spectra table_of(const std::vector<Endmember>& endmembers, const AxisPtr& bands) {
  Spectra table{"the endmembers", bands};
  for (const Endmember& own : endmembers) {
    table.names.push_back(own.name);
    table.values.push_back(own.values);
  }
  return table;
}

std::vector<Endmember> endmembers_from(const Spectra& spectra, const AxisPtr& bands, Range kept,
                                       Index most) {
  if (std::ssize(spectra.names) > most) {
    throw DataError(fmt::format("{}: it has {} spectra, and there can be up to {} endmembers",
                                spectra.path, spectra.names.size(), most));
  }
  // A table may have rows for just the bands that are kept.
  if (spectra.bands->size != kept.count) kept = {0, bands->size};
  Axis target = *bands;
  target.size = kept.count;
  for (std::vector<double>* list : {&target.values, &target.widths}) {
    if (!list->empty()) *list = {list->begin() + kept.begin, list->begin() + kept.end()};
  }
  const Resampler resample(spectra, target);
  std::vector<Endmember> endmembers(spectra.names.size());
  for (std::size_t k = 0; k < endmembers.size(); ++k) {
    const Spectrum values = resample(spectra.values[k]);
    if (std::ranges::none_of(values, kernel::present<double>)) {
      throw DataError(fmt::format("{}: '{}' has no values in the cube's bands", spectra.path,
                                  spectra.names[k]));
    }
    endmembers[k] = {spectra.names[k], Spectrum(bands->size, NAN)};
    std::ranges::copy(values, endmembers[k].values.begin() + kept.begin);
  }
  return endmembers;
}

bool has_wavelengths(const Axis& axis) { return !axis.values.empty() && axis.role == Role::band; }

std::vector<Index> indices_of(Range range) {
  std::vector<Index> indices(range.count);
  std::iota(indices.begin(), indices.end(), range.begin);
  return indices;
}

std::vector<Index> by_wavelength(const Axis& axis, std::vector<Index> bands) {
  const auto wavelength = [&](Index band) { return axis.value(band); };
  std::erase_if(bands, [&](Index band) { return std::isnan(wavelength(band)); });
  std::ranges::stable_sort(bands, {}, wavelength);
  const auto same = [&](Index a, Index b) { return wavelength(a) == wavelength(b); };
  bands.erase(std::unique(bands.begin(), bands.end(), same), bands.end());
  return bands;
}

std::vector<double> band_spacing(const Axis& axis) {
  std::vector<double> spacing(axis.size);
  for (Index band = 0; band < axis.size; ++band) {
    std::vector<double> steps;
    for (Index i = std::max<Index>(1, band - 2); i < std::min(axis.size, band + 4); ++i)
      steps.push_back(std::abs(axis.value(i) - axis.value(i - 1)));
    std::erase_if(steps, [](double step) { return !(step > 0); });
    std::ranges::sort(steps);
    spacing[band] = steps.empty() ? 1 : steps[(steps.size() - 1) / 2];
  }
  return spacing;
}

Spectrum without_continuum(const Axis& axis, const Spectrum& spectrum, std::vector<Index> bands) {
  std::erase_if(bands, [&](Index band) { return std::isnan(spectrum[band]); });
  std::vector<double> wavelengths(bands.size());
  std::ranges::transform(bands, wavelengths.begin(), [&](Index band) { return axis.value(band); });
  Spectrum ratios(spectrum.size(), NAN);
  auto keep = [&](int i, double ratio) { ratios[bands[i]] = ratio; };
  kernel::remove_continuum(
      wavelengths.data(), [&](int i) { return spectrum[bands[i]]; }, static_cast<int>(bands.size()),
      keep);
  return ratios;
}

}  // namespace sounder::spectral
