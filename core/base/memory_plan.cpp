#include "core/base/memory_plan.h"

#include <algorithm>
#include <atomic>
#include <cstdint>

namespace sounder {
namespace {

constexpr std::size_t kMostResults = 64 << 20;
constexpr std::size_t kMostWork = 1 << 30;
constexpr std::size_t kMostReaders = 384 << 20;
constexpr std::size_t kFloor = 24 << 20;

std::atomic<std::size_t> reader_bytes{kMostReaders};

}  // namespace

MemoryPlan MemoryPlan::within(std::size_t limit) {
  const std::size_t results = std::min(limit / 8, kMostResults);
  const std::size_t work = std::min(limit / 4, kMostWork);
  const std::size_t readers = std::min(limit / 8, kMostReaders);
  return {limit - results - work - readers, results, std::max(work, std::min(limit, kFloor)),
          std::max(readers, kFloor), limit};
}

std::size_t MemoryPlan::most_at_once() const {
  return limit == 0 ? SIZE_MAX : limit / 4 * 3 + 2 * kFloor;
}

MemoryPlan MemoryPlan::beside(std::size_t fields) {
  return {fields, std::min(fields / 32, kMostResults), fields / 12, kMostReaders};
}

void limit_reader_caches(std::size_t memory_limit) {
  if (memory_limit == 0) return;
  reader_bytes = MemoryPlan::within(memory_limit).readers;
}

std::size_t reader_cache_bytes() { return reader_bytes; }

}  // namespace sounder
