#include "core/analysis/needs_grid.h"

#include <fmt/core.h>

#include "core/geo/ground.h"
#include "core/lang/regridding.h"

namespace sounder {
namespace {

/// A call of `lonlat` with a round step, which covers the mesh in about as many cells.
std::string grid_for(const Ground& mesh) {
  const GeoRange range = mesh.range();
  const double cells = std::clamp(4.0 * mesh.nx() * mesh.ny(), 1e4, 4e6);
  const double fine = std::sqrt((range.east - range.west) * (range.north - range.south) / cells);
  const double decade = std::pow(10, std::floor(std::log10(fine)));
  const double step = decade * (fine >= 5 * decade ? 5 : fine >= 2 * decade ? 2 : 1);
  if (range.east - range.west >= 360) return fmt::format("lonlat({:g})", step);
  const auto down = [&](double at) { return std::floor(at / step) * step; };
  return fmt::format("lonlat({:g}, {:.9g}, {:.9g}, {:.9g}, {:.9g})", step, down(range.west),
                     -down(-range.east), down(range.south), -down(-range.north));
}

std::string regrid_call(const std::string& text, const std::string& grid) {
  return fmt::format("regrid({}, like: {})", text, grid);
}

}  // namespace

NeedsGrid::NeedsGrid(const Expr& values, const std::string& text)
    : NeedsGrid(text, grid_for(*Ground::of(describe(*values)))) {}

NeedsGrid::NeedsGrid(const std::string& text, std::string grid)
    : UsageError(
          fmt::format("{} lies on a mesh, and three dimensions need rows and columns: use {}", text,
                      regrid_call(text, grid))),
      grid_(std::move(grid)) {}

std::string NeedsGrid::regridded(const std::string& text) const { return regrid_call(text, grid_); }

}  // namespace sounder
