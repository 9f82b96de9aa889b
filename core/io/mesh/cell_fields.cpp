#include "core/io/mesh/cell_fields.h"

#include <fmt/core.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>

namespace sounder::mesh {
namespace {

class PlacesOfCells final : public Field {
 public:
  /// Its first `rank` axes are the cells', and a further one runs round each.
  PlacesOfCells(FieldInfo info, std::size_t rank, bool north, WriteDegrees degrees)
      : Field(std::move(info)), rank_(rank), north_(north), degrees_(std::move(degrees)) {}

  void read(const Box& box, void* out) const override {
    constexpr Index kCellsAtOnce = 1 << 15;
    const Box whole = grid().whole();
    const Index sides = rank_ < box.size() ? whole.back().count : 1;
    const Range wanted = rank_ < box.size() ? box.back() : Range{0, 1};
    const Box cells(box.begin(), box.begin() + static_cast<Index>(rank_));
    const std::vector<Box> runs = split_box(cells, std::min(cells.back().count, kCellsAtOnce));
    const auto read_run = [&](std::size_t n) {
      Index first = 0;
      Index done = 0;
      for (std::size_t d = 0; d < rank_; ++d) {
        first = first * whole[d].count + runs[n][d].begin;
        done = done * cells[d].count + runs[n][d].begin - cells[d].begin;
      }
      const Range run{first, runs[n].back().count};
      double* own = static_cast<double*>(out) + done * wanted.count;
      if (wanted.count == sides) return degrees_(run, north_, own);
      std::vector<double> all(run.count * sides);
      degrees_(run, north_, all.data());
      for (Index cell = 0; cell < run.count; ++cell)
        std::copy_n(&all[cell * sides + wanted.begin], wanted.count, own + cell * wanted.count);
    };
    // The caller may hold a lock, and so must not take up other work while it waits.
    tbb::this_task_arena::isolate(
        [&] { tbb::parallel_for(std::size_t{0}, runs.size(), read_run); });
  }

 private:
  std::size_t rank_;
  bool north_;
  WriteDegrees degrees_;
};

FieldPtr places_field(const Grid& grid, std::size_t rank, bool north, const WriteDegrees& degrees) {
  const std::string kind = north ? "latitude" : "longitude";
  FieldInfo info{.name = rank < grid.rank() ? kind + "_bounds" : kind,
                 .grid = grid,
                 .precision = Precision::f64,
                 .units = north ? "degrees_north" : "degrees_east",
                 .attributes = {{"standard_name", kind}}};
  return std::make_shared<PlacesOfCells>(std::move(info), rank, north, degrees);
}

}  // namespace

void set_centres(Geometry& geometry, const Grid& cells, const WriteDegrees& degrees) {
  geometry.longitude = places_field(cells, cells.rank(), false, degrees);
  geometry.latitude = places_field(cells, cells.rank(), true, degrees);
}

void set_corners(Geometry& geometry, const Grid& cells, Index sides, const WriteDegrees& degrees) {
  Grid grid = cells;
  grid.axes.push_back(std::make_shared<const Axis>(Axis{fmt::format("corner{}", sides), sides}));
  geometry.corner_longitudes = places_field(grid, cells.rank(), false, degrees);
  geometry.corner_latitudes = places_field(grid, cells.rank(), true, degrees);
}

}  // namespace sounder::mesh
