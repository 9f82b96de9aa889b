#include "core/change/coverage.h"

#include <cmath>

namespace sounder::change {
namespace {

struct CountField final : Field {
  CountField(FieldInfo info, Box own_box, std::vector<std::int32_t> own_counts)
      : Field(std::move(info)), box(std::move(own_box)), counts(std::move(own_counts)) {}

  void read(const Box& wanted, void* out) const override {
    auto* next = static_cast<float*>(out);
    if (cell_count(wanted) > 0) copy(wanted, 0, 0, next);
  }

  /// `offset` is that of the indices before axis `d`, or -1 if they lie outside.
  void copy(const Box& wanted, std::size_t d, Index offset, float*& next) const {
    for (Index i = wanted[d].begin; i < wanted[d].end(); ++i) {
      const bool inside = offset >= 0 && box[d].holds({i, 1});
      const Index own = inside ? offset * box[d].count + i - box[d].begin : -1;
      if (d + 1 < box.size()) {
        copy(wanted, d + 1, own, next);
      } else {
        *next++ = inside ? static_cast<float>(counts[own]) : NAN;
      }
    }
  }

  Box box;
  std::vector<std::int32_t> counts;
};

}  // namespace

Coverage::Coverage(Space space) : counted_(space), space_(std::move(space)) {
  if (space_.holds_regions()) {
    counted_.box[space_.spanned[0]].count = 1;
    counted_.spanned = without(space_.spanned, 0);
  }
  strides_ = counted_.strides();
  if (space_.holds_regions()) strides_[space_.spanned[0]] = 0;
  counts_.resize(cell_count(counted_.box));
}

void Coverage::add(std::span<const Finding> findings) {
  Box cells;
  for (const Finding& finding : findings) {
    space_.locate(finding, cells);
    Index first = 0;
    for (std::size_t d = 0; d < cells.size(); ++d) {
      first += (cells[d].begin - space_.box[d].begin) * strides_[d];
    }
    // The offset from a finding's start to its end along an axis; 0 if it runs to the space's end.
    const auto length = [&](std::size_t d) {
      return cells[d].end() < space_.box[d].end() ? cells[d].count * strides_[d] : 0;
    };
    const Index along = length(counted_.spanned[0]);
    const Index across = space_.holds_regions() ? length(counted_.spanned[1]) : 0;
    ++counts_[first];
    if (along > 0) --counts_[first + along];
    if (across > 0) --counts_[first + across];
    if (along > 0 && across > 0) ++counts_[first + along + across];
  }
}

FieldPtr Coverage::finish(FieldInfo info) && {
  for (const std::size_t d : counted_.spanned) {
    const Index stride = strides_[d];
    const Index slab = stride * counted_.box[d].count;
    for (Index first = 0; first < std::ssize(counts_); first += slab) {
      for (Index i = first + stride; i < first + slab; ++i) counts_[i] += counts_[i - stride];
    }
  }
  return std::make_shared<CountField>(
      std::move(info), space_.holds_regions() ? without(space_.box, space_.spanned[0]) : space_.box,
      std::move(counts_));
}

FieldInfo coverage_info(const Series& series, std::string name, bool of_regions) {
  return series.describe(
      std::move(name),
      of_regions ? "change regions over the cell" : "abrupt paths through the cell",
      of_regions ? series.time() : std::nullopt);
}

}  // namespace sounder::change
