#include "core/spectral/maps.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/error.h"
#include "core/compute/computed_field.h"
#include "core/spectral/map_field.h"
#include "core/spectral/spectra.h"
#include "core/spectral/spread.h"
#include "core/spectral/subspace.h"
#include "core/spectral/unmixer.h"

namespace sounder::spectral {
namespace {

Task<Mapper> prepare_unmixing(Strips& strips, std::vector<Endmember> endmembers,
                              Constraint constraint) {
  Unmixer unmix(strips, shared_bands(strips, endmembers), constraint);
  if (const std::optional<int> k = unmix.dependent()) {
    throw UsageError(
        *k >= strips.band_count()
            ? fmt::format("{} endmembers are more than {} good bands can tell apart",
                          endmembers.size(), strips.band_count())
            : fmt::format("the endmember '{}' is zero, or a copy or a mixture of those before it, "
                          "so abundances have no single answer",
                          endmembers[*k].name));
  }
  co_return unmix;
}

/// `solution` has the planes of kernel::Unmix.
Task<BufferPtr> compute_dominant(Session& session, FieldPtr solution, Box box) {
  const Index pixels = cell_count(box);
  const int count = static_cast<int>(solution->grid().axes[0]->size - 1);
  box.insert(box.begin(), {0, count});
  const BufferPtr abundances = co_await values_of(session, load(solution), solution->grid(), box);
  BufferPtr out = session.backend().allocate(Element::f32, pixels);
  const kernel::Planes planes{data_of<float>(abundances), kernel::U64(pixels)};
  session.backend().kernels<Kernels>().run(
      kernel::Dominant{planes, count, false, data_of<float>(out)}, {0, pixels});
  co_return out;
}

Task<Mapper> prepare_angles(Strips& strips, std::vector<Endmember> endmembers) {
  Matrix directions = shared_bands(strips, endmembers).unit_rows();
  for (int k = 0; k < directions.rows(); ++k) {
    if (dot(directions[k], directions[k]) == 0) directions(k, 0) = NAN;
  }
  co_return [&kernels = strips.kernels(), project = Projector(strips, directions)](
                const kernel::Strip& strip, kernel::Planes out) mutable {
    kernels.run(kernel::Angles{project(strip), out}, {0, strip.pixels});
  };
}

Task<Mapper> prepare_components(Strips& strips, Transform transform, int count) {
  const auto statistics = co_await statistics_of(strips.session(), strips.cube());
  const auto components = co_await components_of(strips.session(), strips.cube(), transform);
  Matrix directions(count, strips.band_count());
  for (int k = 0; k < std::min(count, components->vectors.rows()); ++k)
    std::ranges::copy(components->vectors[k], directions[k].begin());
  co_return
      [&kernels = strips.kernels(), project = Projector(strips, directions, statistics->mean)](
          const kernel::Strip& strip, kernel::Planes out) mutable {
        kernels.run(kernel::Narrow{project(strip), out}, {0, strip.pixels});
      };
}

/// Those of `bands` within the range, by wavelength. Throws UsageError if there are too few.
std::vector<Index> absorption_bands(const Axis& axis, std::vector<Index> bands, Interval range) {
  const auto [first, last] = std::ranges::minmax(axis.values);
  std::erase_if(bands, [&](Index band) {
    return axis.value(band) < range.low || axis.value(band) > range.high ||
           std::ranges::binary_search(axis.bad, band);
  });
  bands = by_wavelength(axis, std::move(bands));
  if (bands.size() >= 3) return bands;
  throw UsageError(fmt::format(
      "an absorption needs three good bands, and {:g} to {:g} {} has {}; the cube covers {:g} to "
      "{:g}",
      range.low, range.high, axis.units, bands.size(), first, last));
}

Task<Mapper> prepare_absorption(Strips& strips, Interval range) {
  const Axis& axis = *strips.cube().band_axis();
  strips.use_bands(absorption_bands(axis, strips.bands(), range));
  std::vector<double> wavelengths(strips.band_count());
  std::ranges::transform(strips.bands(), wavelengths.begin(),
                         [&](Index band) { return axis.value(band); });
  const BufferPtr there =
      strips.session().backend().upload(Element::f64, strips.band_count(), wavelengths.data());
  co_return [&kernels = strips.kernels(), there](const kernel::Strip& strip, kernel::Planes out) {
    kernels.run(kernel::Absorption{strip, data_of<double>(there), out}, {0, strip.pixels});
  };
}

}  // namespace

UnmixingFields unmixing_fields(const Cube& cube, const std::vector<Endmember>& endmembers,
                               Constraint constraint) {
  const Index count = std::ssize(endmembers);
  if (count > kMostEndmembers) {
    throw UsageError(
        fmt::format("unmixing takes up to {} endmembers, not {}", kMostEndmembers, count));
  }
  const Digest spectra = key_of_spectra(cube, endmembers);
  std::vector<std::string> names(count);
  std::ranges::transform(endmembers, names.begin(), &Endmember::name);
  FieldInfo dominant = cube.map_info("dominant", "most abundant endmember", "");
  dominant.attributes = legend_of(endmembers);
  const AxisPtr axis = layer_axis("endmember", count, std::move(names));
  const Digest solution = Digest::of(spectra, constraint);
  // One solution gives the abundances and, as one more plane, the residual.
  const FieldPtr both =
      map_field(cube, cube.map_info("unmixing", "", "", layer_axis("layer", count + 1)), solution,
                [=](Strips& strips) { return prepare_unmixing(strips, endmembers, constraint); });
  const FieldPtr own = cube.values->field;
  return {
      computed_field(cube.map_info("abundance", "abundance", "", axis),
                     Digest::of("abundance", both->id()), {},
                     [both](Session& session, Box box) {
                       return values_of(session, load(both), both->grid(), std::move(box));
                     }),
      plane_of(both, count,
               cube.map_info("rmse", "root-mean-square residual", own ? own->info().units : "")),
      computed_field(std::move(dominant), Digest::of("dominant", both->id()), {},
                     [both](Session& session, Box box) {
                       return compute_dominant(session, both, std::move(box));
                     }),
      map_field(cube, cube.map_info("angle", "spectral angle", "rad", axis), spectra,
                [endmembers](Strips& strips) { return prepare_angles(strips, endmembers); })};
}

Task<std::optional<double>> scale_mismatch(Session& session, Cube cube,
                                           std::vector<Endmember> endmembers) {
  constexpr double kFar = 1.5;
  const auto spread = co_await spread_of(session, cube);
  Strips strips = co_await Strips::open(session, cube);
  const Unmixer unmix(strips, shared_bands(strips, endmembers), Constraint::nonneg);
  std::vector<double> mean(strips.band_count());
  std::ranges::transform(strips.bands(), mean.begin(),
                         [&](Index band) { return spread->mean[band]; });
  double sum = 0;
  for (const double abundance : unmix.solve(mean)) sum += abundance;
  if (!(sum > 0) || (sum > 1 / kFar && sum < kFar)) co_return std::nullopt;
  co_return sum;
}

Task<bool> require_same_scale(Session& session, Cube cube, std::vector<Endmember> spectra) {
  const auto spread = co_await spread_of(session, cube);
  double own = 0;
  double theirs = 0;
  for (const Endmember& spectrum : spectra) {
    for (std::size_t band = 0; band < spectrum.values.size(); ++band) {
      if (std::isnan(spectrum.values[band] + spread->mean[band])) continue;
      own += std::abs(spread->mean[band]);
      theirs += std::abs(spectrum.values[band]);
    }
  }
  if (!(own > kOtherUnits * theirs || theirs > kOtherUnits * own)) co_return true;
  throw UsageError(
      fmt::format("the spectra are {:.3g} times as bright as the cube, so they seem to be in other "
                  "units, which only the spectral angle ignores; scale them first",
                  theirs / own));
}

FieldPtr component_field(const Cube& cube, Transform transform, int count) {
  if (count < 1 || count > cube.bands().count) {
    throw UsageError(fmt::format("the count of components must be from 1 to the {} bands, not {}",
                                 cube.bands().count, count));
  }
  const bool mnf = transform == Transform::mnf;
  std::vector<std::string> names(count);
  for (int k = 0; k < count; ++k) names[k] = fmt::format("{} {}", mnf ? "MNF" : "PC", k + 1);
  const AxisPtr axis = layer_axis(mnf ? "mnf_component" : "component", count, std::move(names));
  return map_field(cube,
                   mnf ? cube.map_info("mnf", "minimum noise fraction", "", axis)
                       : cube.map_info("pc", "principal component", "", axis),
                   Digest::of(count),
                   [=](Strips& strips) { return prepare_components(strips, transform, count); });
}

std::vector<FieldPtr> absorption_fields(const Cube& cube, Interval range) {
  const Axis& axis = *cube.band_axis();
  if (axis.values.empty())
    throw UsageError("an absorption needs wavelengths, and the cube has none");
  absorption_bands(axis, indices_of(cube.bands()), range);
  const FieldPtr both = map_field(cube, cube.map_info("absorption", "", "", layer_axis("layer", 2)),
                                  Digest::of(range.low, range.high), [range](Strips& strips) {
                                    return prepare_absorption(strips, range);
                                  });
  const std::string where = fmt::format("{:g}–{:g} {}", range.low, range.high, axis.units);
  return {
      plane_of(both, 0,
               cube.map_info("absorption_position", "deepest absorption in " + where, axis.units)),
      plane_of(both, 1, cube.map_info("absorption_depth", "absorption depth in " + where, ""))};
}

}  // namespace sounder::spectral
