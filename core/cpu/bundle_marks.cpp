#include "core/cpu/bundle_marks.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>

#include "core/cpu/simd.h"
#include "core/cpu/tile_sort.h"

namespace sounder::cpu {
namespace {

using kernel::Mark;
using kernel::U32;
using kernel::U64;

static_assert(std::endian::native == std::endian::little);
constexpr U64 kLowBits = 0x0101010101010101;

/// The lowest bits of eight bytes, as one byte.
U64 gather_bits(U64 bytes) { return (bytes & kLowBits) * 0x0102040810204080 >> 56; }

/// The reverse of `gather_bits`.
U64 spread_bits(U64 byte) {
  return ((byte * kLowBits & 0x8040201008040201) + 0x7f * kLowBits) >> 7 & kLowBits;
}

/// A bit for each of 64 cells that was gained or lost.
U64 changed_among(const Mark* marks) {
  U64 changed = 0;
  for (int i = 0; i < 64; i += 8) {
    const U64 eight = eight_bytes(marks + i);
    changed |= gather_bits(eight ^ eight >> 1) << i;
  }
  return changed;
}

using BinNumbers = std::array<std::int32_t, 64>;

void find_bins(const kernel::GatheredAxis& axis, Index first, BinNumbers& out) {
  const auto find = [&]<class T>(const kernel::BinScale<T>& scale) {
    simd().of<T>().bin(scale, static_cast<const T*>(axis.values.data) + first, out.size(),
                       out.data());
  };
  if (axis.values.data != nullptr) axis.values.wide ? find(axis.wide) : find(axis.narrow);
}

/// A bundle's cells fall into a few bins, so one thread sums them here before it adds them to the
/// bins that all threads share.
class PendingBins {
 public:
  using Digits = std::array<long long, kernel::ExactBins::kMostDigits>;

  explicit PendingBins(const kernel::ExactBins& bins) : bins_(bins) {}

  Digits& of(int bin) {
    Slot& slot = slots_[static_cast<U32>(bin) * 2654435761U >> (32 - kLog2Slots)];
    if (slot.bin != bin) {
      hand_over(slot);
      slot = {{}, bin};
    }
    return slot.digits;
  }

  void finish(long long count) {
    for (const Slot& slot : slots_) hand_over(slot);
    add(bins_.size() - 1, count);
  }

 private:
  static constexpr int kLog2Slots = 8;

  struct Slot {
    Digits digits;
    int bin;
  };

  void add(Index at, long long amount) const {
    if (amount != 0) std::atomic_ref(bins_.sums[at]).fetch_add(amount, std::memory_order_relaxed);
  }
  void hand_over(const Slot& slot) const {
    for (int d = 0; d < bins_.digits; ++d) add(Index{slot.bin} * bins_.digits + d, slot.digits[d]);
  }

  kernel::ExactBins bins_;
  std::array<Slot, 1 << kLog2Slots> slots_{};
};

}  // namespace

void mark_bundle(const float* condition, U32 real, U32* held, Mark* marks) {
  std::array<std::uint8_t, kBundleLength> is;  // NOLINT(*-member-init)
  for (U32 i = 0; i < kBundleLength; ++i) is[i] = condition[i] == 1 ? 1 : 0;
  std::fill(is.begin() + real, is.end(), 0);
  auto* bits = reinterpret_cast<std::uint8_t*>(held);
  for (U32 i = 0; i < kBundleLength; i += 8) {
    const U64 now = eight_bytes(&is[i]);
    const U64 both = spread_bits(bits[i / 8]) | now << 1;
    std::memcpy(marks + i, &both, sizeof(both));
    bits[i / 8] = static_cast<std::uint8_t>(gather_bits(now));
  }
}

void move_exact_bins(const kernel::ExactBins& bins, const Mark* marks, Range cells,
                     const kernel::GatheredAxis& x, const kernel::GatheredAxis& y,
                     const double* weights) {
  PendingBins pending(bins);
  long long count = 0;
  BinNumbers columns{};
  BinNumbers rows{};
  for (Index first = cells.begin; first < cells.end(); first += 64) {
    U64 changed = changed_among(marks + first);
    if (changed == 0) continue;
    find_bins(x, first, columns);
    find_bins(y, first, rows);
    for (; changed != 0; changed &= changed - 1) {
      const int i = std::countr_zero(changed);
      if ((columns[i] | rows[i]) < 0) continue;
      if (weights != nullptr && !kernel::present(weights[first + i])) continue;
      const int sign = kernel::sign_of(marks[first + i]);
      count += sign;
      PendingBins::Digits& sums = pending.of(rows[i] * bins.columns + columns[i]);
      if (weights == nullptr) {
        sums[0] += sign;
        continue;
      }
      double rest = weights[first + i] * bins.scale;
      for (int d = 0; d < bins.digits; ++d) sums[d] += sign * bins.next_digit(rest);
    }
  }
  pending.finish(count);
}

}  // namespace sounder::cpu
