// Highway compiles this file once for each instruction set. The plain loops leave the shared
// per-cell arithmetic to the compiler's vectoriser; packing and sums need explicit vectors.

#include "core/cpu/simd.h"

#include <algorithm>
#include <array>
#include <limits>
#include <span>
#include <type_traits>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/simd.cpp"
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_AVX3_DL)
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sounder::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using std::int32_t;

template <kernel::Op op, class T>
void elementwise(const T* a, const T* b, const T* c, T* HWY_RESTRICT out) {
  for (int i = 0; i < kChunk; ++i) out[i] = kernel::apply<op>(a[i], b[i], c[i]);
}

template <class T>
void cast(const T* values, void* out) {
  using Other = std::conditional_t<sizeof(T) == 4, double, float>;
  for (int i = 0; i < kChunk; ++i) static_cast<Other*>(out)[i] = static_cast<Other>(values[i]);
}

template <class Scale, class T>
void bin(const Scale& scale, const T* values, int count, int32_t* HWY_RESTRICT out) {
  const Scale own = scale;
  const int padded = (count + 15) & ~15;
  if constexpr (std::is_same_v<Scale, kernel::BinScale<T>>) {
    if (own.has_rests()) {
      for (int i = 0; i < padded; ++i) out[i] = own.template index_by<true>(values[i]);
    } else {
      for (int i = 0; i < padded; ++i) out[i] = own.template index_by<false>(values[i]);
    }
  } else {
    for (int i = 0; i < padded; ++i) out[i] = own.index(values[i]);
  }
}

/// Loads as many values as `d` has lanes, widened if need be.
template <class D, class T>
HWY_INLINE auto load_as(D d, const T* values) {
  if constexpr (std::is_same_v<T, hn::TFromD<D>>) {
    return hn::LoadU(d, values);
  } else {
    return hn::PromoteTo(d, hn::LoadU(hn::Rebind<T, D>(), values));
  }
}

/// For each mask of N lanes, the lanes that it holds.
template <class Lane, std::size_t N>
alignas(64) constexpr auto kLanesOfMask = [] {
  std::array<std::array<Lane, N>, 1 << N> table{};
  for (std::size_t mask = 0; mask < table.size(); ++mask) {
    for (std::size_t lane = 0, count = 0; lane < N; ++lane) {
      if ((mask >> lane & 1) != 0) table[mask][count++] = static_cast<Lane>(lane);
    }
  }
  return table;
}();

/// Stores a whole vector that starts with the kept values, and returns how many those are.
template <class D>
HWY_INLINE int store_kept(D d, hn::Vec<D> values, hn::Mask<D> kept, hn::TFromD<D>* out) {
#if HWY_TARGET == HWY_AVX2
  // Highway 1.0's Compress has such a table too, but GCC copies it to the stack for each vector.
  std::uint8_t mask[8];
  hn::StoreMaskBits(d, kept, mask);
  const auto& lanes = kLanesOfMask<hwy::MakeSigned<hn::TFromD<D>>, hn::MaxLanes(D())>[mask[0]];
  hn::StoreU(hn::TableLookupLanes(values, hn::SetTableIndices(d, lanes.data())), d, out);
#else
  // Compressing in a register first is much faster than a compressing store on AMD.
  hn::StoreU(hn::Compress(values, kept), d, out);
#endif
  return static_cast<int>(hn::CountTrue(d, kept));
}

template <class T>
void within(Interval across, Interval up, const T* x, const T* y, float* HWY_RESTRICT out) {
  const auto left = static_cast<T>(across.low);
  const auto right = static_cast<T>(across.high);
  const auto bottom = static_cast<T>(up.low);
  const auto top = static_cast<T>(up.high);
  for (int i = 0; i < kChunk; ++i) {
    const T a = x[i];
    const T b = y[i];
    out[i] = a >= left && a <= right && b >= bottom && b <= top ? 1 : 0;
  }
}

template <class T>
int pack(const T* values, const float* conditions, T* HWY_RESTRICT out) {
  const hn::CappedTag<T, 16> d;
  int packed = 0;
  for (int i = 0; i < kChunk; i += hn::Lanes(d)) {
    const auto kept = hn::Eq(load_as(d, conditions + i), hn::Set(d, 1));
    packed += store_kept(d, hn::LoadU(d, values + i), kept, out + packed);
  }
  return packed;
}

int count_true(const float* conditions, int count) {
  int total = 0;
  for (int i = 0; i < count; ++i) total += conditions[i] == 1 ? 1 : 0;
  return total;
}

int pack_bins(const int32_t* columns, const int32_t* rows, int column_count, int count,
              int32_t* HWY_RESTRICT out) {
  const hn::CappedTag<int32_t, 16> d;
  int packed = 0;

  for (int i = 0; i < count; i += hn::Lanes(d)) {
    const auto column = hn::LoadU(d, columns + i);
    const auto row = hn::LoadU(d, rows + i);
    const auto valid = hn::Gt(hn::Or(column, row), hn::Set(d, -1));
    const auto flat = hn::Add(hn::Mul(row, hn::Set(d, column_count)), column);
    packed += store_kept(d, flat, valid, out + packed);
  }
  return packed;
}

/// Lasso::crosses_oddly for a vector of cells, against the edges that reach any of their rows.
template <class T>
void test_edges(const kernel::Lasso<T>& lasso, std::span<const int32_t> cells, const T* x,
                const T* y, const int32_t* rows, T* HWY_RESTRICT out) {
  const hn::CappedTag<T, 8> d;
  HWY_ALIGN T own_x[8] = {};
  HWY_ALIGN T own_y[8] = {};
  for (std::size_t n = 0; n < cells.size(); ++n) {
    own_x[n] = x[cells[n]];
    own_y[n] = y[cells[n]];
  }
  const auto across = hn::Load(d, own_x);
  const auto up = hn::Load(d, own_y);
  auto odd = hn::FirstN(d, 0);
  for (int word = 0; word < lasso.words; ++word) {
    kernel::U32 bits = 0;
    for (const int32_t cell : cells) bits |= lasso.edges[rows[cell] * lasso.words + word];
    for (; bits != 0; bits &= bits - 1) {
      const int e = word * 32 + __builtin_ctz(bits);
      const T* to = lasso.vertices + 2 * e;
      const T* from = lasso.vertices + 2 * (e == 0 ? lasso.vertex_count - 1 : e - 1);
      const auto y0 = hn::Set(d, to[1]);
      const auto spans = hn::Xor(hn::Gt(y0, up), hn::Gt(hn::Set(d, from[1]), up));
      const auto run = hn::Mul(hn::Set(d, from[0] - to[0]), hn::Sub(up, y0));
      const auto crossing = hn::Add(hn::Div(run, hn::Set(d, from[1] - to[1])), hn::Set(d, to[0]));
      odd = hn::Xor(odd, hn::And(spans, hn::Lt(across, crossing)));
    }
  }
  hn::Store(hn::IfThenElseZero(odd, hn::Set(d, 1)), d, own_x);
  for (std::size_t n = 0; n < cells.size(); ++n) out[cells[n]] = own_x[n];
}

/// In several loops, so that all but the look-up are vectors.
template <class T>
void inside(const kernel::Lasso<T>& lasso, const T* x, const T* y, T* HWY_RESTRICT out) {
  using kernel::Tile;
  HWY_ALIGN int32_t columns[kChunk];
  HWY_ALIGN int32_t rows[kChunk];
  HWY_ALIGN int32_t tiles[kChunk];
  bin(lasso.columns, x, kChunk, columns);
  bin(lasso.rows, y, kChunk, rows);
  for (int i = 0; i < kChunk; ++i)
    tiles[i] = std::max(rows[i] * kernel::kLassoTiles + columns[i], 0);
  const Tile* table = lasso.tiles;
#pragma GCC unroll 8
  for (int32_t& tile : tiles) tile = static_cast<int32_t>(table[tile]);
  for (int i = 0; i < kChunk; ++i) {
    const int32_t tile = tiles[i];
    tiles[i] = (columns[i] | rows[i]) < 0 ? static_cast<int32_t>(Tile::outside) : tile;
    out[i] = tiles[i] == static_cast<int32_t>(Tile::inside) ? 1 : 0;
  }

  const hn::CappedTag<int32_t, 16> d;
  HWY_ALIGN int32_t undecided[kPaddedChunk];
  std::size_t count = 0;
  // Iota goes through memory, which would stall every turn of the loop.
  const auto lanes = hn::Iota(d, 0);
  for (int i = 0; i < kChunk; i += hn::Lanes(d)) {
    const auto on_boundary =
        hn::Eq(hn::Load(d, tiles + i), hn::Set(d, static_cast<int32_t>(Tile::boundary)));
    count += store_kept(d, hn::Add(lanes, hn::Set(d, i)), on_boundary, undecided + count);
  }
  const std::size_t together = hn::Lanes(hn::CappedTag<T, 8>());
  for (std::size_t n = 0; n < count; n += together)
    test_edges(lasso, {undecided + n, std::min(together, count - n)}, x, y, rows, out);
}

template <bool kWeighted, class T>
kernel::Moments sum_moments(const T* values, const double* weights, int count) {
  int start = 0;
  while (start < count &&
         !(kernel::present(values[start]) && (!kWeighted || kernel::present(weights[start])))) {
    ++start;
  }
  if (start == count) return {};
  const hn::CappedTag<double, 16> d;
  const auto origin = hn::Set(d, values[start]);
  auto low = origin;
  auto high = origin;
  auto weight = hn::Zero(d);
  auto first = hn::Zero(d);
  auto second = hn::Zero(d);
  kernel::U64 found = 0;
  for (int i = 0; i < count; i += hn::Lanes(d)) {
    auto value = load_as(d, values + i);
    auto w = kWeighted ? hn::LoadU(d, weights + i) : hn::Set(d, 1);
    auto valid = hn::And(hn::Eq(value, value), hn::Eq(w, w));
    if (i + static_cast<int>(hn::Lanes(d)) > count)
      valid = hn::And(valid, hn::FirstN(d, count - i));
    value = hn::IfThenElse(valid, value, origin);
    const auto distance = hn::Sub(value, origin);
    auto moment = distance;
    if (kWeighted) {
      w = hn::IfThenElseZero(valid, w);
      weight = hn::Add(weight, w);
      moment = hn::Mul(distance, w);
    }
    found += hn::CountTrue(d, valid);
    first = hn::Add(first, moment);
    second = hn::MulAdd(moment, distance, second);
    low = hn::Min(low, value);
    high = hn::Max(high, value);
  }
  return {found,
          kWeighted ? hn::GetLane(hn::SumOfLanes(d, weight)) : static_cast<double>(found),
          values[start],
          hn::GetLane(hn::SumOfLanes(d, first)),
          hn::GetLane(hn::SumOfLanes(d, second)),
          hn::GetLane(hn::MinOfLanes(d, low)),
          hn::GetLane(hn::MaxOfLanes(d, high))};
}

template <class T>
kernel::Moments moments(const T* values, const double* weights, int count) {
  return weights != nullptr ? sum_moments<true>(values, weights, count)
                            : sum_moments<false>(values, weights, count);
}

template <class T>
int store(const T* values, const float* conditions, int count, T* HWY_RESTRICT out) {
  int found = 0;
  for (int i = 0; i < count; ++i) {
    const T value = values[i];
    const T kept = conditions == nullptr || conditions[i] == 1 ? value : kernel::missing<T>();
    out[i] = kept;
    found += kernel::present(kept) ? 1 : 0;
  }
  return found;
}

template <class T, std::size_t... ops>
Simd<T> loops(std::index_sequence<ops...> /*all*/) {
  return {{elementwise<kernel::Op(ops), T>...}, cast<T>,    inside<T>, within<T>, pack<T>,
          bin<kernel::BinScale<T>, T>,          moments<T>, store<T>};
}

}  // namespace

SimdTable make_table() {
  constexpr auto kOps = std::make_index_sequence<kernel::kOpCount>();
  return {loops<float>(kOps), loops<double>(kOps), count_true, pack_bins,
          HWY_TARGET == HWY_AVX3 ? "AVX-512" : hwy::TargetName(HWY_TARGET)};
}

}  // namespace sounder::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sounder::cpu {

HWY_EXPORT(make_table);

const SimdTable& simd() {
  static const SimdTable table = HWY_DYNAMIC_DISPATCH(make_table)();
  return table;
}

}  // namespace sounder::cpu
#endif
