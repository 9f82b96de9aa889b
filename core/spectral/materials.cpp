// A material differs from any mixture of the others, however bright. An extreme variant of a
// material does too, but it lies in a thin tail of pixels, whereas a true material has many pure
// pixels or explains much of the image. The limits below were set on simulated scenes and on crops
// of real ones.

#include "core/spectral/materials.h"

#include <tbb/parallel_for.h>

#include <numeric>

#include "core/kernel/unmixing.h"

namespace sounder::spectral {
namespace {

constexpr double kPure = 0.85;
constexpr int kFewestPure = 3;

Matrix without_row(const Matrix& all, int row) {
  Matrix rest(all.rows() - 1, all.columns());
  for (int k = 0; k < rest.rows(); ++k)
    std::ranges::copy(all[k < row ? k : k + 1], rest[k].begin());
  return rest;
}

/// Non-negative weights on spectra at unit length.
struct Mixtures {
  Mixtures(const Matrix& spectra, const Matrix& pixels)
      : weights(pixels.rows(), spectra.rows()), errors(pixels.rows()), leaders(pixels.rows()) {
    const Matrix units = spectra.unit_rows();
    const Matrix gram = units * units.transposed();
    tbb::parallel_for(0, pixels.rows(), [&](int n) {
      kernel::ActiveSet set(gram.values().data(), gram.rows(), 0);
      for (int k = 0; k < units.rows(); ++k) set.set_product(k, dot(units[k], pixels[n]));
      set.solve(kernel::Constraint::nonneg);
      const std::span<double> own = weights[n];
      for (int k = 0; k < units.rows(); ++k) own[k] = set.abundance(k);
      errors[n] = set.squared_error(dot(pixels[n], pixels[n]));
      const auto best = std::ranges::max_element(own);
      const double sum = std::reduce(own.begin(), own.end());
      leaders[n] = {static_cast<int>(best - own.begin()), sum > 0 ? *best / sum : 0};
    });
  }

  /// Without the worst hundredth of the pixels.
  double residual() const {
    std::vector<double> most = errors;
    const auto end = most.end() - std::ssize(most) / 100;
    std::nth_element(most.begin(), end, most.end());
    return std::sqrt(std::reduce(most.begin(), end) / static_cast<double>(end - most.begin()));
  }

  Matrix weights;
  std::vector<double> errors;
  /// Each pixel's most abundant spectrum, and its share.
  std::vector<std::pair<int, double>> leaders;
};

/// As `refine` does on the whole image.
void move_to_pure_pixels(Matrix& spectra, const Matrix& pixels) {
  const Mixtures mixtures(spectra, pixels);
  const std::size_t fewest = std::max(kFewestPure, pixels.rows() / 500);
  std::vector<std::vector<std::pair<double, int>>> led(spectra.rows());
  for (int n = 0; n < pixels.rows(); ++n)
    led[mixtures.leaders[n].first].emplace_back(mixtures.leaders[n].second, n);
  for (int k = 0; k < spectra.rows(); ++k) {
    std::ranges::sort(led[k], std::greater());
    for (std::size_t i = 0; i < led[k].size() && (i < fewest || led[k][i].first >= kPure); ++i) {
      for (int d = 0; d < spectra.columns(); ++d)
        spectra(k, d) += (pixels(led[k][i].second, d) - spectra(k, d)) / static_cast<double>(i + 1);
    }
  }
}

struct Standing {
  /// The sine of its angle to the nearest mixture of the others; less if it is dark.
  double novelty = 0;
  /// What it explains of the pixels, over what all leave unexplained.
  double use = 0;
  /// The pixels that are almost wholly of it, and those that are mostly.
  int pure = 0;
  int mixed = 0;

  /// `residual` is relative to the pixels' length.
  bool is_material(double residual) const {
    if (pure < kFewestPure || novelty < std::max(0.03, 2 * residual)) return false;
    const double crowding = pure / (mixed + 2.0);
    return crowding > 0.45 || (crowding > 0.1 && use > 0.8) || (novelty > 0.1 && use > 1.2);
  }
};

std::vector<Standing> standings_of(const Matrix& spectra, const Mixtures& mixtures, double length) {
  std::vector<Standing> all(spectra.rows());
  for (const auto& [k, share] : mixtures.leaders) {
    if (share > 0.5) ++(share > kPure ? all[k].pure : all[k].mixed);
  }
  const Matrix weights = mixtures.weights.transposed();
  const double residual = std::max(mixtures.residual(), 1e-9 * length);
  for (int k = 0; k < spectra.rows(); ++k) {
    Matrix own(1, spectra.columns());
    std::ranges::copy(spectra[k], own[0].begin());
    const double sine = std::sqrt(Mixtures(without_row(spectra, k), own.unit_rows()).errors[0]);
    all[k].novelty = sine * std::sqrt(std::min(1.0, std::sqrt(dot(own[0], own[0])) / length));
    if (all[k].pure >= kFewestPure)
      all[k].use = sine * std::sqrt(dot(weights[k], weights[k]) / weights.columns()) / residual;
  }
  return all;
}

}  // namespace

Task<Materials> find_materials(Session& session, Matrix pixels, Matrix candidates) {
  constexpr int kFew = 12;
  const double length = std::sqrt(dot(pixels.values(), pixels.values()) / pixels.rows());
  std::vector<int> left(candidates.rows());
  std::iota(left.begin(), left.end(), 0);
  Materials materials{.residuals = std::vector<double>(left.size() - 1)};
  // The loop goes on below the final count of materials, to report the residuals of smaller counts
  // too.
  while (true) {
    for (int round = 0; round < (candidates.rows() > kFew ? 1 : 3); ++round) {
      move_to_pure_pixels(candidates, pixels);
      co_await session.pause();
    }
    const Mixtures mixtures(candidates, pixels);
    const double residual = materials.residuals[left.size() - 2] = mixtures.residual() / length;
    const std::vector<Standing> all = standings_of(candidates, mixtures, length);
    const auto weakest = std::ranges::min_element(all, {}, [&](const Standing& own) {
      return std::pair(own.is_material(residual), own.use);
    });
    if (materials.kept.empty() && (weakest->is_material(residual) || left.size() == 2)) {
      materials.kept = left;
      materials.spectra = candidates;
    }
    if (left.size() == 2) co_return materials;
    candidates = without_row(candidates, static_cast<int>(weakest - all.begin()));
    left.erase(left.begin() + (weakest - all.begin()));
  }
}

}  // namespace sounder::spectral
