// Cells that take part are packed into chunks, with a row for each variable, and every sum is then
// a product of two rows. Variables mostly lack the same cells, such as land, so the sums that need
// only one variable's presence are taken once for each distinct pattern of it.

#include "core/cpu/cpu_products.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "core/cpu/dot_products.h"

namespace sounder::cpu {
namespace {

using kernel::BlockValues;
using kernel::Product;
using kernel::U32;

constexpr int kLength = DotProducts::kLength;
/// The limit for all workers' sums and rows together. With hundreds of variables it limits the
/// number of workers.
constexpr Index kMostBytes = 192 << 20;

struct alignas(64) Row {
  std::array<double, DotProducts::kStride> cells;
};

int whole_grains(int count) {
  return (count + DotProducts::kGrain - 1) / DotProducts::kGrain * DotProducts::kGrain;
}

class Worker {
 public:
  Worker(const Columns& columns, const std::vector<double>& origins)
      : columns_(columns),
        origins_(origins),
        n_(static_cast<int>(origins.size())),
        values_(whole_grains(n_)),
        squares_(values_.size()),
        masks_(values_.size()),
        patterns_(n_),
        pattern_of_(n_),
        sums_(kernel::product_count(n_)) {}

  static Index bytes(int n) { return 8 * kernel::product_count(n) + 3 * n * Index{sizeof(Row)}; }

  void add(Range cells) {
    const BlockValues& weights = columns_.weights;
    if (weights.input.data == nullptr || !weights.input.dense) {
      take(cells, [&](U32 cell) { return weights.weight(cell); });
    } else if (weights.wide) {
      take(cells,
           [all = static_cast<const double*>(weights.input.data)](U32 cell) { return all[cell]; });
    } else {
      take(cells,
           [all = static_cast<const float*>(weights.input.data)](U32 cell) { return all[cell]; });
    }
  }

  void flush() {
    if (count_ == 0) return;
    length_ = whole_grains(count_);
    std::fill(scales_.begin() + count_, scales_.end(), 0);
    // Each of the two rows of a product brings the root of the weight.
    for (int i = 0; columns_.weighted && i < count_; ++i) scales_[i] = std::sqrt(scales_[i]);
    kinds_ = 0;
    for (int v = 0; v < n_; ++v) pack(v);

    dots_.add(values_[0].cells.data(), n_, values_[0].cells.data(), n_, length_,
              sum(Product::cross), n_);
    fill_masks(true);
    add_by_pattern(Product::first, values_);
    add_by_pattern(Product::second, squares_);
    add_by_pattern(Product::weight, masks_);
    if (columns_.weighted) {
      fill_masks(false);
      add_by_pattern(Product::count, masks_);
    }
    count_ = 0;
  }

  std::vector<double>& sums() { return sums_; }

 private:
  double* sum(Product product) { return &sums_[kernel::product_at(product, n_, 0, 0)]; }

  template <class Weigh>
  void take(Range cells, Weigh weigh) {
    auto cell = static_cast<U32>(cells.begin);
    for (const auto end = static_cast<U32>(cells.end()); cell < end;) {
      int count = count_;
      for (; cell < end && count < kLength; ++cell) {
        const auto weight = weigh(cell);
        cells_[count] = cell;
        scales_[count] = weight;
        count += weight > 0 ? 1 : 0;
      }
      count_ = count;
      if (count == kLength) flush();
    }
  }

  template <class T>
  void gather(const kernel::Addressing& input, double* out) const {
    const T* data = static_cast<const T*>(input.data);
    if (!input.dense) {
      for (int i = 0; i < count_; ++i) out[i] = data[input.offset(cells_[i])];
    } else if (cells_[count_ - 1] - cells_[0] < static_cast<U32>(count_)) {
      std::copy_n(data + cells_[0], count_, out);
    } else {
      for (int i = 0; i < count_; ++i) out[i] = data[cells_[i]];
    }
  }

  void pack(int v) {
    const BlockValues& column = columns_.variables[v];
    double* row = values_[v].cells.data();
    column.wide ? gather<double>(column.input, row) : gather<float>(column.input, row);
    std::fill(row + count_, row + length_, kernel::missing<double>());
    std::uint8_t* own = patterns_[kinds_].data();
    dots_.centre(row, origins_[v], scales_.data(), length_, squares_[v].cells.data(), own);
    int kind = 0;
    while (kind < kinds_ && std::memcmp(patterns_[kind].data(), own, length_) != 0) ++kind;
    pattern_of_[v] = kind;
    kinds_ = std::max(kinds_, kind + 1);
  }

  void fill_masks(bool scaled) {
    for (int kind = 0; kind < kinds_; ++kind) {
      const auto& pattern = patterns_[kind];
      std::transform(pattern.begin(), pattern.begin() + length_, scales_.begin(),
                     masks_[kind].cells.begin(),
                     [scaled](double there, double scale) { return there * (scaled ? scale : 1); });
    }
  }

  /// Multiplies rows by the masks, and gives each variable the result of its own mask.
  void add_by_pattern(Product product, const std::vector<Row>& rows) {
    const bool symmetric = &rows == &masks_;
    const int count = symmetric ? kinds_ : n_;
    by_pattern_.assign(Index{count} * kinds_, 0);
    dots_.add(rows[0].cells.data(), count, masks_[0].cells.data(), kinds_, length_,
              by_pattern_.data(), kinds_);
    for (int i = 0; symmetric && i < kinds_; ++i) {
      for (int j = 0; j < i; ++j) by_pattern_[i * kinds_ + j] = by_pattern_[j * kinds_ + i];
    }
    for (int i = 0; i < n_; ++i) {
      const double* from = &by_pattern_[(symmetric ? pattern_of_[i] : i) * kinds_];
      double* to = sum(product) + i * n_;
      for (int j = symmetric ? i : 0; j < n_; ++j) to[j] += from[pattern_of_[j]];
    }
  }

  const DotProducts& dots_ = dot_products();
  const Columns& columns_;
  const std::vector<double>& origins_;
  int n_;
  // The chunk.
  int count_ = 0;
  int length_ = 0;
  std::array<U32, kLength> cells_{};
  std::array<double, kLength> scales_{};
  std::vector<Row> values_;
  std::vector<Row> squares_;
  // Its distinct patterns of presence.
  int kinds_ = 0;
  std::vector<Row> masks_;
  std::vector<std::array<std::uint8_t, kLength>> patterns_;
  std::vector<int> pattern_of_;
  std::vector<double> by_pattern_;
  std::vector<double> sums_;
};

class CpuProducts final : public ProductSums {
 public:
  explicit CpuProducts(Columns columns)
      : columns_(std::move(columns)), origins_(columns_.variables.size()) {
    const auto takes_part = [&](U32 cell) { return columns_.weights.weight(cell) > 0; };
    U32 first = 0;
    while (first < columns_.cells && !takes_part(first)) ++first;
    const int n = static_cast<int>(origins_.size());
    tbb::parallel_for(0, n, [&](int v) {
      for (U32 cell = first; cell < columns_.cells; ++cell) {
        if (!takes_part(cell) || !kernel::present(columns_.variables[v].at(cell))) continue;
        origins_[v] = columns_.variables[v].at(cell);
        return;
      }
    });
    const Index most = std::min(kMostBytes / Worker::bytes(n), columns_.cells / (2 * kLength));
    workers_.resize(std::clamp<Index>(most, 1, tbb::this_task_arena::max_concurrency()));
  }

  void add(Range cells) override {
    const auto shares = static_cast<Index>(workers_.size());
    tbb::parallel_for(Index{0}, shares, [&](Index w) {
      if (!workers_[w]) workers_[w] = std::make_unique<Worker>(columns_, origins_);
      const Index begin = cells.count * w / shares;
      workers_[w]->add({cells.begin + begin, cells.count * (w + 1) / shares - begin});
    });
  }

  std::vector<double> finish() override {
    add({});
    tbb::parallel_for(std::size_t{0}, workers_.size(),
                      [&](std::size_t w) { workers_[w]->flush(); });
    std::vector<double> totals = std::move(workers_[0]->sums());
    for (std::size_t w = 1; w < workers_.size(); ++w) {
      std::ranges::transform(totals, workers_[w]->sums(), totals.begin(), std::plus());
    }
    std::ranges::copy_backward(origins_, totals.end());
    return totals;
  }

 private:
  Columns columns_;
  std::vector<double> origins_;
  std::vector<std::unique_ptr<Worker>> workers_;
};

}  // namespace

std::unique_ptr<ProductSums> make_product_sums(const Columns& columns) {
  return std::make_unique<CpuProducts>(columns);
}

}  // namespace sounder::cpu
