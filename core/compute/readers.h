#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <set>
#include <thread>

#include "core/compute/block_store.h"
#include "core/compute/disk_cache.h"

namespace sounder {

/// Threads that fill boxes while the engine computes, each box a piece at a time. Different fields
/// are read in parallel. Boxes of the same field are read in parallel only if it has chunks, since
/// a compressed stream is slow to read out of order. Reading a box stops when only the cache holds
/// it. The methods are for the engine's thread.
class Readers {
 public:
  explicit Readers(Backend& backend) : backend_(backend) {}
  /// Waits for the pieces that are under way.
  ~Readers();
  Readers(const Readers&) = delete;
  Readers& operator=(const Readers&) = delete;

  /// Returns whether the box is fully read, and queues it if not. `spent` is the time that the
  /// caller has had so far: the caller with the least is served first. Throws a read's error once;
  /// the next call tries again.
  bool require(const std::shared_ptr<Resident>& resident, std::chrono::nanoseconds spent);
  /// Queues the box to be read when no required box is waiting.
  void read_ahead(const std::shared_ptr<Resident>& resident);

  /// Holds computed boxes that can be read back instead of being computed again.
  DiskCache& disk_cache() { return disk_cache_; }

  /// Counts the readings that have ended.
  std::uint64_t ended() const { return ended_; }
  /// Returns when `ended()` passes `seen`, or after a millisecond; at once if nothing is being
  /// read.
  void wait(std::uint64_t seen);

 private:
  struct Order {
    std::weak_ptr<Resident> resident;
    std::uint64_t field;
    Index cells;
    /// None while it is only read ahead.
    std::optional<std::chrono::nanoseconds> spent;
    /// How many boxes of the field may be read at once.
    std::size_t readers;
    bool busy = false;
  };
  using Orders = std::list<Order>;

  // With the lock held.
  void enqueue(const std::shared_ptr<Resident>& resident,
               std::optional<std::chrono::nanoseconds> spent);
  Orders::iterator most_urgent();
  void end(Orders::iterator order, Resident* resident);

  void work();

  Backend& backend_;
  DiskCache disk_cache_;
  std::mutex mutex_;
  std::condition_variable ordered_;
  std::condition_variable ending_;
  Orders orders_;  // oldest first
  std::multiset<std::uint64_t> busy_fields_;
  std::atomic<std::uint64_t> ended_{0};
  bool quitting_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace sounder
