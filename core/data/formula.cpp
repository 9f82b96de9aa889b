#include "core/data/formula.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/data/repeated.h"

namespace sounder {
namespace {

/// Cuts `box` into the largest pieces for which each input's values fit in 8 MB. Large pieces spare
/// reading again the inputs that have fewer axes.
std::vector<Box> formula_pieces(const std::vector<FieldPtr>& inputs, const Grid& grid,
                                const Box& box) {
  constexpr std::size_t kMostInputBytes = 8 << 20;
  for (Index cells = Index{1} << 22;; cells /= 2) {
    std::vector<Box> pieces = split_box(box, cells);
    if (pieces.empty() || std::ranges::all_of(inputs, [&](const FieldPtr& input) {
          return BroadcastValues::bytes(*input, grid, pieces.front()) <= kMostInputBytes;
        })) {
      return pieces;
    }
  }
}

template <class T>
void store_run(const CellFormula::Run& values, Index count, T* out) {
  for (Index i = 0; i < count; ++i) {
    const T narrow = static_cast<T>(values[i]);
    out[i] = std::abs(narrow) <= std::numeric_limits<T>::max()
                 ? narrow
                 : std::numeric_limits<T>::quiet_NaN();
  }
}

}  // namespace

void CellFormula::write(const std::vector<FieldPtr>& inputs, const Grid& grid, const Box& box,
                        Precision precision, void* out) const {
  Index done = 0;
  for (const Box& piece : formula_pieces(inputs, grid, box)) {
    std::vector<BroadcastValues> columns;
    columns.reserve(inputs.size());
    for (const FieldPtr& input : inputs) columns.emplace_back(*input, grid, piece);
    in_parallel(cell_count(piece), [&](Range cells) {
      std::vector<Run> runs(std::max(kFewInputs, inputs.size()));
      Run values;
      for (Index first = cells.begin; first < cells.end(); first += kRunCells) {
        const Index count = std::min<Index>(kRunCells, cells.end() - first);
        for (std::size_t k = 0; k < columns.size(); ++k) {
          columns[k].copy({first, count}, runs[k].data());
          // Pads a short run with its first cell, so that the function never gets stale or
          // mismatched values.
          std::fill(runs[k].begin() + count, runs[k].end(), runs[k][0]);
        }
        apply_(runs.data(), inputs.size(), values);
        with_type(precision, [&]<class T>(T) {
          store_run(values, count, static_cast<T*>(out) + done + first);
        });
      }
    });
    done += cell_count(piece);
  }
}

}  // namespace sounder
