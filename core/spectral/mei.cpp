#include "core/spectral/mei.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/error.h"
#include "core/compute/boxes.h"
#include "core/compute/computed_field.h"
#include "core/spectral/strips.h"

namespace sounder::spectral {
namespace {

using kernel::AmeeTile;

/// Calls `work` on pieces of a tile's rows, short enough to be cancelled between. A pixel `costs`
/// that many operations.
Task<bool> in_pieces(Session& session, Range rows, Index width, Index costs,
                     std::function<void(Range)> work) {
  const Index piece = std::max<Index>(256, 32 * session.backend().block_cells() / costs);
  const Index end = rows.end() * width;
  for (Index first = rows.begin * width; first < end; first += piece) {
    work({first, std::min(piece, end - first)});
    session.backend().synchronize();
    co_await session.pause();
  }
  co_return true;
}

/// Adds the eccentricities that the windows on `own` rows give. A spectrum moves by one radius in
/// each dilation, so with a halo of all those the tile needs nothing of any other.
Task<bool> add_tile(const Strips& strips, AmeeTile tile, Range own, int iterations,
                    kernel::U64* totals) {
  Session& session = strips.session();
  const Cube& cube = strips.cube();
  const Range rows = widened(own, Index{iterations} * tile.radius, cube.rows());
  tile.rows = static_cast<int>(rows.count);
  Strips part = strips.over(rows, cube.columns());
  const auto share = [&](double row) {
    return (row - static_cast<double>(cube.rows().begin)) / static_cast<double>(cube.rows().count);
  };
  part.progress = {share(static_cast<double>(own.begin)), share(static_cast<double>(own.begin))};
  const Strips::Visit copy = [&](const kernel::Strip& strip, Index first) {
    strips.kernels().run(kernel::ScaleSpectra{strip, tile, static_cast<int>(first)},
                         {0, strip.pixels});
  };
  co_await part.for_each(copy, false);

  const Index row_length = cube.x_axis()->size;
  const Range all{0, rows.count};
  const Range counted{own.begin - rows.begin, own.count};
  kernel::Dilate dilate{tile,
                        totals + rows.begin * row_length + cube.columns().begin,
                        static_cast<kernel::U64>(row_length),
                        static_cast<int>(counted.begin),
                        static_cast<int>(counted.end()),
                        true};
  const std::function<void(Range)> measure = [&](Range pixels) {
    strips.kernels().measure_distances(dilate.tile, pixels);
  };
  const std::function<void(Range)> choose = [&](Range pixels) {
    strips.kernels().run(dilate, pixels);
  };
  const Index side = 2 * tile.radius + 1;
  for (Index left = iterations; left > 0; --left) {
    session.report(
        share(static_cast<double>(own.end()) - static_cast<double>(own.count * left) / iterations));
    co_await in_pieces(session, widened(counted, left * tile.radius, all), tile.width,
                       Index{4} * tile.quads_per_pixel() * tile.neighbours(), measure);
    co_await in_pieces(session, widened(counted, (left - 1) * tile.radius, all), tile.width,
                       8 * side * side * side * side, choose);
    std::swap(dilate.tile.origins, dilate.tile.next_origins);
    dilate.marks = false;
  }
  co_return true;
}

Task<BufferPtr> compute_mei(Session& session, Cube cube, MeiSettings settings) {
  Backend& backend = session.backend();
  const Strips strips = co_await Strips::open(session, cube);
  AmeeTile tile{};
  tile.quads =
      (strips.band_count() + AmeeTile::kParts - 1) / AmeeTile::kParts * (AmeeTile::kParts / 4);
  tile.distance = settings.divergence ? kernel::Distance::sid : kernel::Distance::sam;
  tile.width = static_cast<int>(cube.columns().count);
  tile.radius = settings.window / 2;

  const Index halo = Index{settings.iterations} * tile.radius;
  const Index pixel_words = 4 * tile.quads_per_pixel() + tile.neighbours();
  const Index height =
      std::max(halo, 3 * strips.strip_cells() / (pixel_words * tile.width) - 2 * halo);
  const Index pixels = std::min(height + 2 * halo, cube.rows().count) * tile.width;
  const BufferPtr spectra = backend.allocate(Element::f32, pixels * 4 * tile.quads_per_pixel());
  const BufferPtr origins = backend.allocate(Element::word, 2 * pixels);
  const BufferPtr distances = backend.allocate(Element::f32, pixels * tile.neighbours());
  tile.spectra = data_of<kernel::Quad>(spectra);
  tile.origins = data_of<int>(origins);
  tile.next_origins = tile.origins + pixels;
  tile.distances = data_of<float>(distances);

  const Range plane{0, cube.y_axis()->size * cube.x_axis()->size};
  const BufferPtr totals = backend.allocate(Element::count, plane.count);
  strips.kernels().run(kernel::ClearTotals{data_of<kernel::U64>(totals)}, plane);
  for (Index row = cube.rows().begin; row < cube.rows().end(); row += height) {
    const Range own{row, std::min(height, cube.rows().end() - row)};
    co_await add_tile(strips, tile, own, settings.iterations, data_of<kernel::U64>(totals));
  }
  BufferPtr mei = backend.allocate(Element::f32, plane.count);
  strips.kernels().run(kernel::ReadTotals{data_of<kernel::U64>(totals), data_of<float>(mei)},
                       plane);
  co_return mei;
}

}  // namespace

FieldPtr mei_field(const Cube& cube, const MeiSettings& settings) {
  const auto [divergence, window, iterations] = settings;
  if (window < 3 || window > MeiSettings::kWidestWindow || window % 2 == 0) {
    throw UsageError(fmt::format("AMEE's window must be odd and from 3 to {}, not {}",
                                 MeiSettings::kWidestWindow, window));
  }
  if (iterations < 1 || iterations > MeiSettings::kMostIterations) {
    throw UsageError(fmt::format("AMEE takes from 1 to {} iterations, not {}",
                                 MeiSettings::kMostIterations, iterations));
  }
  return computed_field(
      cube.map_info("mei", "morphological eccentricity index", divergence ? "" : "rad"),
      Digest::of("mei", cube.key(), divergence, window, iterations),
      {cube.y_axis()->name, cube.x_axis()->name}, [cube, settings](Session& session, const Box&) {
        return compute_mei(session, cube, settings);
      });
}

}  // namespace sounder::spectral
