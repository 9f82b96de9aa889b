#include "core/spectral/classes.h"

#include <fmt/core.h>

#include "core/base/error.h"
#include "core/lang/arithmetic.h"
#include "core/lang/deferred.h"
#include "core/spectral/background.h"
#include "core/spectral/definition.h"
#include "core/spectral/map_field.h"
#include "core/spectral/subspace.h"
#include "core/spectral/unmixer.h"

namespace sounder::spectral {
namespace {

/// Splits the directions among several projectors, since a strip has room for only kMostEndmembers
/// products at once.
std::vector<Projector> projectors_for(const Strips& strips, const Matrix& directions,
                                      std::span<const double> origin) {
  std::vector<Projector> all;
  for (int first = 0; first < directions.rows(); first += kMostEndmembers) {
    Matrix some(std::min(kMostEndmembers, directions.rows() - first), directions.columns());
    std::copy_n(directions[first].begin(), some.values().size(), some.values().begin());
    all.emplace_back(strips, some, origin);
  }
  return all;
}

/// The cube's own statistics in the bands in use.
struct Background {
  std::vector<double> mean;
  /// Rows along which the pixels have a variance of 1, and aren't correlated.
  Matrix whitening;
};

Background background_in(const Statistics& all, const std::vector<int>& kept) {
  const int bands = static_cast<int>(kept.size());
  Background own;
  Matrix covariance(bands, bands);
  for (int i = 0; i < bands; ++i) {
    own.mean.push_back(all.mean[kept[i]]);
    for (int j = 0; j < bands; ++j) covariance(i, j) = all.covariance(kept[i], kept[j]);
  }
  Eigenpairs pairs = varying(covariance, own.mean);
  for (int k = 0; k < pairs.vectors.rows(); ++k) {
    for (double& weight : pairs.vectors[k]) weight /= std::sqrt(pairs.values[k]);
  }
  own.whitening = std::move(pairs.vectors);
  return own;
}

Task<Background> find_background(Session& session, Cube cube, std::vector<int> kept) {
  const auto all = co_await statistics_of(session, cube);
  if (all->pixels <= std::ssize(kept)) {
    throw UsageError(
        fmt::format("the matched filter and ACE need more usable pixels ({}) than bands ({})",
                    all->pixels, kept.size()));
  }
  const auto own = in_background([whole = *all, kept] { return background_in(whole, kept); });
  co_return co_await result_of(session, own);
}

/// Turns targets into the filters that give 1 at each (matched filter), or its distance (ACE).
Matrix filters_for(Matrix targets, const Background& background, Classifier method) {
  for (int k = 0; k < targets.rows(); ++k) {
    for (int b = 0; b < targets.columns(); ++b) targets(k, b) -= background.mean[b];
  }
  Matrix white = targets * background.whitening.transposed();
  for (int k = 0; k < white.rows(); ++k) {
    const double square = dot(white[k], white[k]);
    for (double& part : white[k]) part /= method == Classifier::mf ? square : std::sqrt(square);
  }
  return white * background.whitening;
}

class Scorer {
 public:
  Scorer(const Strips& strips, Classifier method, const Matrix& references,
         const Background* background, bool keeps_all)
      : backend_(strips.session().backend()), method_(method), keeps_all_(keeps_all) {
    if (background != nullptr) {
      const std::vector<double>& mean = background->mean;
      projectors_ = projectors_for(strips, filters_for(references, *background, method), mean);
      if (method == Classifier::ace)
        whiteners_ = projectors_for(strips, background->whitening, mean);
      return;
    }
    Matrix directions = method == Classifier::sam ? references.unit_rows() : references;
    std::vector<double> squares(directions.rows());
    for (int k = 0; k < directions.rows(); ++k) {
      squares[k] = dot(directions[k], directions[k]);
      if (squares[k] == 0 && method == Classifier::sam) directions(k, 0) = NAN;
    }
    projectors_ = projectors_for(strips, directions, {});
    squares_ = backend_.upload(Element::f64, directions.rows(), squares.data());
  }

  void operator()(const kernel::Strip& strip, kernel::Planes out) {
    Kernels& kernels = backend_.kernels<Kernels>();
    const Range pixels{0, strip.pixels};
    if (!whiteners_.empty()) squares_ = backend_.allocate(Element::f64, strip.pixels);
    for (Projector& own : whiteners_) {
      kernels.run(kernel::AddSquares{own.into(products_, strip), &own == whiteners_.data(),
                                     data_of<double>(squares_)},
                  pixels);
    }
    int first = 0;
    for (Projector& own : projectors_) {
      const double* squares =
          data_of<double>(squares_) + (method_ == Classifier::kmeans ? first : 0);
      kernels.run(kernel::ScorePixels{own.into(products_, strip), method_, squares,
                                      strip.band_count, first, keeps_all_, out},
                  pixels);
      first += kMostEndmembers;
    }
  }

 private:
  Backend& backend_;
  Classifier method_;
  bool keeps_all_;
  std::vector<Projector> projectors_;
  std::vector<Projector> whiteners_;
  BufferPtr squares_;
  BufferPtr products_;
};

Task<Mapper> prepare_scores(Strips& strips, Classification settings, bool keeps_all) {
  const std::vector<Index> good = strips.bands();
  const Matrix references = shared_bands(strips, settings.references);
  if (is_distance(settings.method))
    co_return Scorer(strips, settings.method, references, nullptr, keeps_all);
  std::vector<int> kept;
  Digest key = Digest::of("background", strips.cube().key());
  for (const Index band : strips.bands()) {
    kept.push_back(static_cast<int>(std::ranges::lower_bound(good, band) - good.begin()));
    key.add(band);
  }
  const std::function<Task<Background>(Session&)> job = [cube = strips.cube(), kept](Session& own) {
    return find_background(own, cube, kept);
  };
  const auto background =
      co_await strips.session().share(key, kept.size() * kept.size() * sizeof(double), job);
  if (background->whitening.rows() == 0) throw UsageError("all pixels have the same spectrum");
  co_return Scorer(strips, settings.method, references, background.get(), keeps_all);
}

}  // namespace

std::vector<std::string> Classification::names() const {
  std::vector<std::string> all(references.size());
  std::ranges::transform(references, all.begin(), &Endmember::name);
  return all;
}

double usual_threshold(Classifier method) {
  constexpr std::array kThresholds{0.75, 0.25, 0.5, double{INFINITY}};
  return kThresholds.at(static_cast<std::size_t>(method));
}

ClassFields class_fields(const Cube& cube, const Classification& settings) {
  const std::vector<Endmember>& references = settings.references;
  const Classifier method = settings.method;
  if (std::ssize(references) > kMostClasses)
    throw UsageError(
        fmt::format("there can be {} classes, not {}", kMostClasses, references.size()));
  const Digest key = Digest::of(key_of_spectra(cube, references), method);
  const auto stack = [&](const FieldInfo& info, bool keeps_all) {
    return map_field(cube, info, key,
                     [=](Strips& strips) { return prepare_scores(strips, settings, keeps_all); });
  };
  const std::string meaning =
      std::array{"spectral angle", "ACE score", "matched filter", "distance from the mean"}.at(
          static_cast<std::size_t>(method));
  const std::string units = method == Classifier::sam ? "rad" : "";
  const FieldPtr best = stack(cube.map_info("best", "", "", layer_axis("layer", 2)), false);
  const FieldPtr score = plane_of(best, 1, cube.map_info("score", "best " + meaning, units));
  const double threshold = settings.threshold.value_or(usual_threshold(method));
  Expr number = load(pinned_field(best, 0, 0));
  if (std::isfinite(threshold)) {
    const Expr fails = is_distance(method) ? is_less(constant(threshold), load(score))
                                           : is_less(load(score), constant(threshold));
    number = choose(fails, constant(0), number);
  }
  FieldInfo info = cube.map_info("class", "class", "");
  info.attributes = legend_of(references);
  const AxisPtr axis = layer_axis("reference", std::ssize(references), settings.names());
  return {published_field(std::move(info), number), score,
          stack(cube.map_info("scores", meaning, units, axis), true)};
}

Task<std::vector<Endmember>> colored_by_size(Session& session, Cube cube, Classification settings) {
  constexpr int kFew = 16;
  std::vector<Endmember>& references = settings.references;
  const int count = static_cast<int>(references.size());
  if (count <= kFew) co_return references;
  const Expr number = load(class_fields(cube, settings).number);
  const Cells pixels{number->grid, {cube.rows(), cube.columns()}, nullptr};
  const auto pending = session.ask(Request::bins(pixels, number, {{0.5, count + 0.5}, count}));
  const Result sizes = co_await pending;
  std::vector<std::pair<double, int>> order(count);
  for (int k = 0; k < count; ++k) order[k] = {-std::fmax(0, sizes.buffer->at(k)), k};
  std::ranges::sort(order);
  for (int rank = 0; rank < count; ++rank)
    references[order[rank].second].color = spectrum_color(rank);
  co_return references;
}

std::vector<Endmember> references_from(const Spectra& library, const Cube& cube, Index most) {
  std::vector<Endmember> references =
      endmembers_from(library, cube.band_axis(), cube.bands(), most);
  for (std::size_t k = 0; k < references.size(); ++k) references[k].color = spectrum_color(k);
  return references;
}

}  // namespace sounder::spectral
