#include "core/analysis/separated_area.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/geo/ground.h"
#include "core/lang/arithmetic.h"

namespace sounder {
namespace {

constexpr Index kMostDenseAreas = Index{1} << 22;
constexpr Index kSampledAreaRows = 17;
constexpr std::size_t kMostAreaTerms = 5;
constexpr double kAreaTolerance = 1e-6;

/// Whether the areas follow from a formula, so that a few rows tell how all behave.
bool has_smooth_areas(const FieldInfo& info) {
  const GroundPtr ground = Ground::of(info);
  const MapPlacement* map = ground->projection();
  return !ground->stated_area() && !ground->corner_longitudes() &&
         (ground->meridians() || (map != nullptr && map->gives_positions));
}

/// Gaussian elimination on some rows, each time at the largest value that is left. Null if a few
/// terms aren't enough.
Expr separated(const FieldPtr& area) {
  const Index height = area->grid().axes[0]->size;
  const Index width = area->grid().axes[1]->size;
  const auto row_of = [&](Index sample) { return sample * (height - 1) / (kSampledAreaRows - 1); };
  std::vector<double> left;
  for (Index n = 0; n < kSampledAreaRows; ++n) {
    const std::vector<double> row = read_values(*area, {{row_of(n), 1}, {0, width}});
    left.insert(left.end(), row.begin(), row.end());
  }
  const double mean = std::reduce(left.begin(), left.end()) / static_cast<double>(left.size());
  if (!(mean > 0)) return nullptr;

  struct Term {
    /// Over the sampled rows, and over all columns.
    std::vector<double> column_values, row_values;
    Expr column, row;
  };
  std::vector<Term> terms;
  Expr sum;
  while (true) {
    const auto largest = std::ranges::max_element(left, {}, [](double v) { return std::abs(v); });
    const double pivot = *largest;
    if (std::abs(pivot) <= kAreaTolerance * mean) return sum;
    if (terms.size() == kMostAreaTerms) return nullptr;
    const Index j = (largest - left.begin()) / width;
    const Index i = (largest - left.begin()) % width;
    Term term{.column = load(pinned_field(area, 1, i)),
              .row = load(pinned_field(area, 0, row_of(j)))};
    for (const Term& earlier : terms) {
      term.column = term.column - earlier.column * earlier.row_values[i];
      term.row = term.row - earlier.row * earlier.column_values[j];
    }
    term.row = term.row * (1 / pivot);
    for (Index n = 0; n < kSampledAreaRows; ++n) term.column_values.push_back(left[n * width + i]);
    for (Index n = 0; n < width; ++n) term.row_values.push_back(left[j * width + n] / pivot);
    for (Index n = 0; n < std::ssize(left); ++n)
      left[n] -= term.column_values[n / width] * term.row_values[n % width];
    sum = sum ? sum + term.column * term.row : term.column * term.row;
    terms.push_back(std::move(term));
  }
}

}  // namespace

Expr load_measure(const FieldPtr& measure, const FieldInfo& info) {
  const Grid& grid = measure->grid();
  const bool is_large_area = measure_of(*measure) == Measure::area && grid.rank() == 2 &&
                             cell_count(grid.whole()) > kMostDenseAreas;
  const Expr sum = is_large_area && has_smooth_areas(info) ? separated(measure) : nullptr;
  return sum ? view(sum, grid, {}, measure) : load(measure);
}

}  // namespace sounder
